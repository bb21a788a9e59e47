#include "core/tuning/analysis/portability.h"

#include "core/tuning/knob_values.h"
#include "core/tuning/search.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

constexpr std::size_t largestPortfolio = 3;
constexpr double mostComparisons = 2e7;
/// The logarithm of the slowdown of a configuration that a task cannot run. No real one comes near it.
constexpr double unusableLoss = 1e6;

/// The tasks' trials, without the knobs that only tell the tasks apart, such as a size.
std::vector<Trials> comparableTrials(const TunedLog& log, Strings& warnings) {
    std::vector<Trials> tasks;
    std::map<std::string, Strings> constants;
    Strings tuned;
    for (const TunedTask& task : log.tasks)
        for (const KnobLayout& knob : tasks.emplace_back(task.trials).knobs)
            if (isConstant(task.trials, knob))
                constants[knob.name].push_back(spellKnob(task.trials, knob, 0));
            else
                tuned.push_back(knob.name);
    Strings dropped;
    for (const auto& [name, values] : constants)
        if (!tuned.empty() && std::ranges::count(tuned, name) == 0 &&
            std::ranges::count(values, values.front()) < std::ssize(tasks))
            dropped.push_back(name);
    for (Trials& trials : tasks)
        std::erase_if(trials.knobs, [&](const KnobLayout& knob) { return std::ranges::count(dropped, knob.name) > 0; });
    if (!dropped.empty())
        warnings.push_back(
            fmt::format("Configurations are matched without {}, which no task varies.", listed(dropped)));
    return tasks;
}

Space spaceOfAll(const std::vector<Trials>& tasks) {
    std::vector<KnobLayout> knobs;
    std::vector<const Trials*> sources;
    for (const Trials& trials : tasks) {
        sources.push_back(&trials);
        for (const KnobLayout& knob : trials.knobs)
            if (const auto same = std::ranges::find(knobs, knob.name, &KnobLayout::name); same == knobs.end())
                knobs.push_back(knob);
            else if (same->columns.size() < knob.columns.size())
                *same = knob;
    }
    return Space::over(knobs, sources);
}

/// Every configuration of any task.
struct JoinedTasks {
    std::vector<Trials> tasks;
    std::vector<std::pair<std::size_t, std::size_t>> firstSeen; ///< Per configuration: a task and a trial.
    std::vector<Numbers> slowdowns;                             ///< Per configuration and task.
    Indices winners;                                            ///< Per task.

    JoinedTasks(const TunedLog& log, Strings& warnings, const Control& control)
        : tasks(comparableTrials(log, warnings)), winners(tasks.size()) {
        const Space space = spaceOfAll(tasks);
        std::map<Configuration, std::size_t> places;
        for (std::size_t index = 0; index < tasks.size(); ++index) {
            control.check();
            const TunedTask& task = log.tasks[index];
            const Configurations configurations = space.configurationsOf(tasks[index]);
            for (std::size_t trial = 0; trial < configurations.size(); ++trial) {
                const auto [place, isNew] = places.try_emplace(configurations[trial], places.size());
                if (isNew) {
                    firstSeen.emplace_back(index, trial);
                    slowdowns.emplace_back(tasks.size(), undefined);
                }
                double& slowdown = slowdowns[place->second][index];
                const double own = task.slowdown(task.trials.costs[trial], task.best());
                slowdown = std::fmin(slowdown, std::isnan(own) ? infinity : own);
                if (task.hasWinner() && trial == task.ranking.front()) winners[index] = place->second;
            }
        }
    }

    [[nodiscard]] Portable describe(std::size_t configuration) const {
        const auto [task, trial] = firstSeen[configuration];
        return {describeKnobs(tasks[task], trial), knobsJson(tasks[task], trial).dump(), slowdowns[configuration]};
    }
};

/// Finds the rows of a matrix of losses whose least loss in each column is best on the whole.
class SetSearch {
public:
    SetSearch(std::vector<Numbers> losses, Numbers weights, Compromise criterion, const Control& control)
        : m_losses(std::move(losses)), m_weights(std::move(weights)), m_criterion(criterion), m_control(control) {}

    /// Adds a member to the best set so far, and improves that. Returns whether it is then the best of its size.
    bool grow() {
        m_best.push_back(0);
        m_score = scoreOf(m_best);
        while (exchange()) m_control.check();
        double comparisons = double(m_weights.size());
        for (std::size_t member = 1; member <= m_best.size(); ++member)
            comparisons *= double(m_losses.size()) / double(member);
        if (comparisons > mostComparisons) return m_best.size() == 1;
        Indices set(m_best.size());
        tryAll(set, 0);
        return true;
    }

    [[nodiscard]] const Indices& best() const { return m_best; }

private:
    /// Whether a task is left without a member, then the criterion, then the other one.
    using Score = std::tuple<bool, double, double>;

    [[nodiscard]] Score scoreOf(const Indices& set) const {
        double sum = 0;
        double worst = 0;
        for (std::size_t task = 0; task < m_weights.size(); ++task) {
            double least = unusableLoss;
            for (const std::size_t member : set) least = std::min(least, m_losses[member][task]);
            sum += m_weights[task] * least;
            worst = std::max(worst, least);
        }
        const bool leavesOut = worst == unusableLoss;
        return m_criterion == Compromise::Mean ? Score{leavesOut, sum, worst} : Score{leavesOut, worst, sum};
    }

    bool offer(const Indices& set) {
        const Score score = scoreOf(set);
        if (score >= m_score) return false;
        m_score = score;
        m_best = set;
        return true;
    }

    bool exchange() {
        bool hasImproved = false;
        for (std::size_t place = m_best.size(); place-- > 0;) {
            Indices set = m_best;
            for (set[place] = 0; set[place] < m_losses.size(); ++set[place]) hasImproved = offer(set) || hasImproved;
        }
        return hasImproved;
    }

    void tryAll(Indices& set, std::size_t place) {
        m_control.check();
        for (set[place] = place == 0 ? 0 : set[place - 1] + 1; set[place] < m_losses.size(); ++set[place])
            if (place + 1 < set.size())
                tryAll(set, place + 1);
            else
                offer(set);
    }

    std::vector<Numbers> m_losses;
    Numbers m_weights;
    Compromise m_criterion;
    const Control& m_control;
    Indices m_best;
    Score m_score;
};

/// Nothing if a task can run no member, or no task needs one of them.
std::optional<Portfolio> portfolioOf(const JoinedTasks& all, const Indices& set, const Indices& judged,
                                     const Numbers& weights) {
    Portfolio portfolio{.choices = Indices(all.tasks.size()), .slowdowns = Numbers(all.tasks.size(), undefined)};
    for (const std::size_t member : set) portfolio.members.push_back(all.describe(member));
    const double allWeights = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (std::size_t at = 0; at < judged.size(); ++at) {
        const std::size_t task = judged[at];
        double least = infinity;
        for (std::size_t member = 0; member < set.size(); ++member)
            if (const double slowdown = all.slowdowns[set[member]][task]; slowdown < least)
                std::tie(least, portfolio.choices[task]) = std::pair(slowdown, member);
        if (least == infinity) return std::nullopt;
        portfolio.slowdowns[task] = least;
        portfolio.mean *= std::pow(least, weights[at] / allWeights);
        portfolio.worst = std::max(portfolio.worst, least);
    }
    if (positionsByKey(gather(portfolio.choices, judged)).size() < set.size()) return std::nullopt;
    return portfolio;
}

/// The tasks that have a best to lose against.
Indices judgedTasks(const TunedLog& log, Strings& warnings) {
    Indices judged;
    for (const TunedTask& task : log.tasks)
        if (!task.hasWinner())
            warnings.push_back(fmt::format("The task {} has no success, and is left out.", inQuotes(task.name())));
        else if (task.best() > 0)
            judged.push_back(&task - log.tasks.data());
        else
            throw InputError(log.table().location(task.trials.costName),
                             "a slowdown needs costs above 0. Choose another cost (⟦cost⟧).");
    if (judged.size() < 2)
        throw InputError(log.table().location(),
                         "this needs two or more tasks with a success. Open the logs of several "
                         "devices or sizes together, or name the column that tells them apart (⟦task-column⟧).");
    return judged;
}

} // namespace

Portability portabilityOf(const TunedLog& log, Compromise criterion, NumberSpan weights, const Control& control) {
    Portability result{.criterion = criterion};
    const Indices judged = judgedTasks(log, result.warnings);
    const JoinedTasks all(log, result.warnings, control);
    std::vector<Numbers> losses;
    bool isAnyShared = false;
    for (const Numbers& slowdowns : all.slowdowns) {
        Numbers& row = losses.emplace_back(gather(slowdowns, judged));
        isAnyShared = isAnyShared || std::ranges::count_if(row, [](double each) { return !std::isnan(each); }) > 1;
        for (double& loss : row) loss = std::fmin(std::log(loss), unusableLoss);
        if (std::ranges::count(row, unusableLoss) == 0) ++result.common;
    }
    if (!isAnyShared)
        throw InputError(log.table().location(), "no configuration was measured on more than one task. Open logs of "
                                                 "one kernel and one search space.");
    for (std::size_t task = 0; task < log.tasks.size(); ++task)
        result.winners.push_back(log.tasks[task].hasWinner() ? all.describe(all.winners[task]) : Portable{});

    Numbers shares = weights.empty() ? Numbers(judged.size()) : gather(Numbers(weights.begin(), weights.end()), judged);
    if (std::ranges::max(shares) == 0) std::ranges::fill(shares, 1);
    // A configuration that another beats on every task is in no best set.
    const Indices front = paretoFront(losses, std::vector(judged.size(), Direction::Minimize));
    SetSearch search(gather(losses, front), shares, criterion, control);
    for (std::size_t size = 1; size <= largestPortfolio; ++size) {
        control.report(double(size) / (largestPortfolio + 1));
        const bool isExact = search.grow();
        if (std::optional<Portfolio> portfolio = portfolioOf(all, gather(front, search.best()), judged, shares))
            result.portfolios.emplace_back(std::move(*portfolio)).isExact = isExact;
    }
    const std::size_t fewest =
        log.tasks[std::ranges::min(judged, {}, [&](std::size_t task) { return log.tasks[task].ranking.size(); })]
            .ranking.size();
    if (2 * result.common < fewest)
        result.warnings.push_back(fmt::format("Only {} succeeded on every task, so a better compromise may never have "
                                              "been measured on all. Measure each task's winners on the others.",
                                              counted(result.common, "configuration")));
    return result;
}

} // namespace core::tuning
