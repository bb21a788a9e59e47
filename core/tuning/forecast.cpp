#include "core/tuning/forecast.h"

#include "core/data/speeds.h"
#include "core/tuning/planner.h"
#include "core/tuning/surrogate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

constexpr std::size_t fewestSuccesses = 2;

/// The successful trials, on a scale where higher is better and errors are about even: the logarithm of a run time or a
/// rate, and of the Shortfall of any other cost.
struct Merits {
    Indices trials;
    Numbers values;
    double sign;
    std::optional<Shortfall> shortfall;
    double lowestCost = -infinity; ///< A loss that was never negative is not predicted to be.

    Merits(const Measurements& measurements, Direction direction)
        : trials(allIndices(measurements.size())), sign(direction == Direction::Maximize ? 1 : -1) {
        std::erase_if(trials, [&](std::size_t trial) { return std::isnan(measurements.costs[trial]); });
        values = gather(measurements.costs, trials);
        const bool arePositive = std::ranges::all_of(values, [](double cost) { return cost > 0; });
        if (!arePositive || (direction != Direction::Maximize && !measurements.areRunTimes))
            shortfall.emplace(values, direction, 1);
        if (std::ranges::all_of(values, [](double cost) { return cost >= 0; })) lowestCost = 0;
        for (double& value : values) value = shortfall ? -std::log(shortfall->of(value)) : sign * std::log(value);
    }

    [[nodiscard]] double costOf(double merit) const {
        return shortfall ? std::max(shortfall->costAt(std::exp(-merit)), lowestCost) : std::exp(sign * merit);
    }
    /// By how much the cost changes with the merit there.
    [[nodiscard]] double slopeAt(double merit) const {
        return shortfall ? shortfall->unit() * std::exp(-merit) : costOf(merit);
    }
    [[nodiscard]] bool differ() const { return !values.empty() && std::ranges::min(values) < std::ranges::max(values); }
    [[nodiscard]] std::size_t bestTrial() const { return trials[std::ranges::max_element(values) - values.begin()]; }
};

std::string spreadReason(const Measurements& measurements, const Merits& merits) {
    if (measurements.size() > 0 && merits.trials.empty()) return "Far from the trials so far, which all failed.";
    if (merits.trials.size() > 1 && !merits.differ()) return "Far from the trials so far, which all cost the same.";
    return "Spreads the first trials over the space.";
}

std::string priorReason(const Problem& problem, std::span<const float> features) {
    const std::span<const float> speeds = features.last(problem.priors().size());
    const auto best = std::ranges::max_element(speeds);
    const Prior& prior = problem.priors()[best - speeds.begin()];
    if (!prior.hasRatios()) return fmt::format("{} in {}.", *best == 1 ? "The best" : "Promising", prior.name());
    return fmt::format("About {}% of the best speed in {}.", std::lround(100 * *best), prior.name());
}

/// How it differs from the best trial, if that takes few words.
std::string changeFrom(const Configuration& best, const Configuration& configuration, const Space& space) {
    Strings changes;
    for (std::size_t index = 0; index < best.size(); ++index)
        if (const Axis& axis = space.axes[index]; best[index] != configuration[index] && !axis.knob.isFingerprint)
            changes.push_back(fmt::format("{} = {}", axis.knob.name, axis.spell(configuration[index])));
    if (changes.empty() || changes.size() > 2) return {};
    return fmt::format("Like the best, but with {}.", joined(changes, " and "));
}

/// `lead` is by how many deviations it is predicted to beat the best trial.
std::string improvementReason(const std::string& change, double lead) {
    if (lead > 0) return change.empty() ? "Predicted to beat the best trial." : change + " Predicted to beat it.";
    if (!change.empty()) return change;
    return lead > -1 ? "Could beat the best trial, within its uncertainty." : "Explores where the model is unsure.";
}

} // namespace

std::vector<Forecast> forecast(const Problem& problem, const Measurements& measurements, const std::vector<Pick>& picks,
                               std::uint64_t seed, const Control& control) {
    if (picks.empty()) return {};
    Random random(seed);
    Configurations configurations;
    for (const Pick& pick : picks) configurations.push_back(pick.configuration);
    const Matrix features = problem.encode(configurations, control);
    const Matrix measured = problem.encode(measurements.configurations, control);
    const Numbers risks = FailureModel(problem, measured, measurements, random, control).chances(features, control);
    std::vector<Forecast> forecasts(picks.size());
    Numbers leads(picks.size(), -infinity);

    const Merits merits(measurements, problem.direction());
    if (merits.trials.size() >= fewestSuccesses && merits.differ()) {
        const GaussianProcess model = fitSurrogate(rowsAt(measured, merits.trials), merits.values,
                                                   problem.covariance(true), Keep::BestAndRandom, random, control);
        const Posterior belief(model, features);
        for (std::size_t at = 0; at < picks.size(); ++at) {
            const double deviation = std::hypot(belief.deviation(at), model.noise());
            forecasts[at].cost = merits.costOf(belief.mean(at));
            forecasts[at].uncertainty = deviation * merits.slopeAt(belief.mean(at));
            const double better = merits.costOf(belief.mean(at) + deviation);
            const double worse = merits.costOf(belief.mean(at) - deviation);
            std::tie(forecasts[at].low, forecasts[at].high) = std::minmax(better, worse);
            leads[at] = (belief.mean(at) - std::ranges::max(merits.values)) / deviation;
        }
    } else if (merits.trials.size() >= fewestSuccesses) { // Equal costs give no scale for the uncertainty.
        for (Forecast& each : forecasts) each.cost = measurements.costs[merits.bestTrial()];
    }

    for (std::size_t at = 0; at < picks.size(); ++at) {
        forecasts[at].failureChance = risks[at];
        if (picks[at].reason == PickReason::Spread)
            forecasts[at].reason = spreadReason(measurements, merits);
        else if (picks[at].reason == PickReason::Front)
            forecasts[at].reason = "Aims at the trade-off front.";
        else if (picks[at].reason == PickReason::PriorWinner)
            forecasts[at].reason = priorReason(problem, features.row(at));
        else
            forecasts[at].reason = improvementReason(
                changeFrom(measurements.configurations[merits.bestTrial()], configurations[at], problem.space()),
                leads[at]);
    }
    return forecasts;
}

} // namespace core::tuning
