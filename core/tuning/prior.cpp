#include "core/tuning/prior.h"

#include "core/data/speeds.h"
#include "core/tuning/surrogate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

constexpr std::size_t favouriteCount = 64;

/// Numbers are compared by their ratio, more or less. Different words are infinitely far apart.
double distance(const Setting& a, const Setting& b) {
    double sum = 0;
    for (std::size_t at = 0; at < a.size(); ++at) {
        if (a[at] == b[at]) continue;
        const double* first = std::get_if<double>(&a[at]);
        const double* second = std::get_if<double>(&b[at]);
        if (!first || !second) return infinity;
        sum += std::abs(std::asinh(*first) - std::asinh(*second));
    }
    return sum;
}

/// How well another log's value, or a whole trial, fits the space. Worse fits come later.
enum class Fit { Exact, Near, None };

std::pair<std::uint32_t, Fit> nearest(const Axis& axis, const Setting& setting) {
    if (const std::optional<std::uint32_t> same = axis.find(setting)) return {*same, Fit::Exact};
    if (const double* number = std::get_if<double>(&setting.front()); axis.range)
        return number ? std::pair(axis.range->nearest(*number), Fit::Near) : std::pair(0U, Fit::None);
    const auto found =
        std::ranges::min_element(axis.settings, {}, [&](const Setting& own) { return distance(own, setting); });
    return {std::uint32_t(found - axis.settings.begin()), distance(*found, setting) < infinity ? Fit::Near : Fit::None};
}

/// A log's trials as configurations of the space.
struct Translation {
    Configurations configurations;
    std::vector<Fit> fits;
    Indices lacking;
    Strings lackingNames;
    std::size_t sharedKnobs = 0;

    Translation(const Trials& log, const Space& space)
        : configurations(log.size(), Configuration(space.axes.size())), fits(log.size(), Fit::Exact) {
        for (std::size_t index = 0; index < space.axes.size(); ++index) {
            const Axis& axis = space.axes[index];
            // A knob with one value, such as a filter's width, may well have another at another size.
            const bool matters = axis.size() > 1 && !axis.knob.isFingerprint;
            if (matters && std::ranges::any_of(axis.knob.columns, [&](auto& name) { return log.find(name); })) {
                addAxis(index, axis, useOf(axis, log));
                continue;
            }
            lacking.push_back(index);
            if (matters) lackingNames.push_back(axis.knob.name);
        }
    }

    void addAxis(std::size_t index, const Axis& axis, const KnobUse& use) {
        ++sharedKnobs;
        std::vector<std::pair<std::uint32_t, Fit>> matches;
        matches.reserve(use.settings.size());
        for (const Setting& setting : use.settings) matches.push_back(nearest(axis, setting));
        for (std::size_t trial = 0; trial < fits.size(); ++trial) {
            const auto [setting, fit] = matches[use.ofTrial[trial]];
            configurations[trial][index] = setting;
            fits[trial] = std::max(fits[trial], fit);
        }
    }

    /// Where several trials become one configuration, the fastest counts: it shows what the other knobs can make of it.
    [[nodiscard]] std::map<Configuration, double> speedsOf(NumberSpan speeds, Fit fit) const {
        std::map<Configuration, double> best;
        for (std::size_t trial = 0; trial < fits.size(); ++trial) {
            if (fits[trial] != fit) continue;
            double& speed = best[configurations[trial]];
            speed = std::max(speed, speeds[trial]);
        }
        return best;
    }
};

} // namespace

std::optional<Prior> Prior::from(const Trials& log, const Space& space, const Embedding& embedding,
                                 const Configurations& candidates, Strings& warnings, const Control& control) {
    const auto leaveOut = [&](const std::string& cause) {
        warnings.push_back(log.source.describe("this prior is left out, since " + cause));
        return std::nullopt;
    };
    const Translation translation(log, space);
    if (translation.sharedKnobs == 0)
        return leaveOut(fmt::format("it has none of the knobs that are tuned ({}). Give a log of the same kernel.",
                                    listed(translation.lackingNames, 5)));

    Prior prior;
    const auto [relative, areRatios] = searchMerits(log.costs, log.direction, log.areRunTimes);
    prior.m_hasRatios = areRatios;
    prior.m_name = std::filesystem::path(log.source.file).filename();
    prior.m_lacking = translation.lacking;
    prior.m_measured = translation.speedsOf(relative, Fit::Exact);
    std::map<Configuration, double> known = prior.m_measured;
    known.merge(translation.speedsOf(relative, Fit::Near));
    Configurations configurations;
    Numbers speeds;
    for (const auto& [configuration, speed] : known) {
        configurations.push_back(configuration);
        speeds.push_back(speed);
    }
    if (speeds.empty() || std::ranges::min(speeds) == std::ranges::max(speeds))
        return leaveOut("it tells no two of these configurations apart.");
    if (!translation.lackingNames.empty())
        warnings.push_back(log.source.describe(fmt::format("this prior lacks {}, so only its other knobs are used.",
                                                           listed(translation.lackingNames, 5))));

    prior.m_favourites = gather(configurations, largestOf(speeds, favouriteCount));
    const auto isMeasured = [&](Configuration candidate) {
        prior.forgetLackingKnobs(candidate);
        return prior.m_measured.contains(candidate);
    };
    if (candidates.empty() || !std::ranges::all_of(candidates, isMeasured)) {
        Random random(0);
        prior.m_model = fitSurrogate(embedding.encode(configurations), speeds, expectedCovariance(embedding.weights()),
                                     Keep::BestAndRandom, random, control);
    }
    return prior;
}

void Prior::forgetLackingKnobs(Configuration& configuration) const {
    for (const std::size_t axis : m_lacking) configuration[axis] = 0;
}

Numbers Prior::speeds(Configurations configurations, const Embedding& embedding, const Control& control) const {
    Numbers result;
    Indices gaps;
    for (Configuration& configuration : configurations) {
        forgetLackingKnobs(configuration);
        const auto found = m_measured.find(configuration);
        if (found == m_measured.end()) gaps.push_back(result.size());
        result.push_back(found == m_measured.end() ? 0 : found->second);
    }
    if (!m_model) return result;
    const Numbers estimates = m_model->means(embedding.encode(gather(configurations, gaps)), control);
    for (std::size_t at = 0; at < gaps.size(); ++at) result[gaps[at]] = std::clamp(estimates[at], 0.0, 1.0);
    return result;
}

Configurations Prior::favourites(const Space& space, Random& random) const {
    Configurations result = m_favourites;
    for (Configuration& configuration : result)
        for (const std::size_t axis : m_lacking)
            configuration[axis] = std::uint32_t(random.below(space.axes[axis].size()));
    Configurations valid;
    for (Configuration& configuration : result)
        if (space.repair(configuration, random, 0)) valid.push_back(std::move(configuration));
    return valid;
}

} // namespace core::tuning
