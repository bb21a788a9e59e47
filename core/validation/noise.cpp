#include "core/validation/noise.h"

#include "core/base/random.h"

namespace core {
namespace {

constexpr std::size_t simulatedMeasurements = 8;

} // namespace

TimingNoise::TimingNoise(const Dataset& data) : m_data(data), m_errors(data.size(), undefined), m_counts(data.size()) {
    const Table& table = *data.table;
    if (!table.log || data.roles.cost != table.impliedRoles.cost) return;
    for (std::size_t sample = 0; sample < data.size(); ++sample) {
        const Numbers& timings = table.log->timings[data.firstRow(sample)];
        if (timings.size() < 2 || std::isnan(data.targets[sample])) continue;
        m_counts[sample] = double(timings.size());
        m_errors[sample] = spread(timings) / std::sqrt(m_counts[sample] - 1);
    }
}

Scores TimingNoise::ceiling(const RankedGroup& group, const Run& run) const {
    const Numbers costs = gather(m_data.targets, group.samples);
    const Numbers errors = gather(m_errors, group.samples);
    if (!group.speeds.areRatios || 2 * definedValues(errors).size() < definedValues(costs).size()) return {};
    Random random(run.experiment.seed, {group.samples.front()});
    std::vector<Scores> draws;
    for (std::size_t draw = 0; draw < simulatedMeasurements; ++draw) {
        Numbers measured = costs;
        // Log-normal noise keeps a cost positive.
        for (std::size_t at = 0; at < costs.size(); ++at)
            if (errors[at] > 0 && costs[at] > 0)
                measured[at] *= std::exp(random.normal() * std::min(1.0, errors[at] / costs[at]));
        const Speeds speeds = relativeSpeeds(measured, m_data.directions[group.task]);
        draws.push_back(
            rankingScores(group.speeds.values, speeds.values, run.experiment.model.at, run.recallRule(), true));
    }
    return meanScores(draws);
}

Indices TimingNoise::tiedWithBest(IndexSpan samples) const {
    const Numbers speeds = speedsWithinTasks(m_data, samples);
    const std::size_t best = samples[std::ranges::max_element(speeds) - speeds.begin()];
    const auto varianceOf = [&](std::size_t sample) { return m_errors[sample] * m_errors[sample]; };
    const auto shareOf = [&](std::size_t sample) { return std::pow(varianceOf(sample), 2) / (m_counts[sample] - 1); };
    Indices tied;
    for (const std::size_t sample : samples) {
        const double variance = varianceOf(best) + varianceOf(sample);
        if (sample == best || std::isnan(variance)) continue;
        const double degrees = variance > 0 ? variance * variance / (shareOf(best) + shareOf(sample)) : infinity;
        if (std::abs(m_data.targets[sample] - m_data.targets[best]) <= studentCritical(degrees) * std::sqrt(variance))
            tied.push_back(sample);
    }
    return tied;
}

} // namespace core
