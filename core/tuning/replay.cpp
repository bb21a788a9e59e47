#include "core/tuning/replay.h"

#include "core/base/parallel.h"
#include "core/data/speeds.h"
#include "core/metrics/statistics.h"
#include "core/tuning/problem.h"
#include "core/tuning/random_search.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

constexpr std::size_t mostReplayedTrials = 50'000'000;

/// The log in the role of a device. Strategies are built in another file, and never see it.
class Device {
public:
    Device(const Space& space, const Trials& log) {
        const Configurations trials = space.configurationsOf(log);
        m_log = Measurements::merged(trials, log.costs);
        m_log.areRunTimes = log.areRunTimes;
        m_speeds = relativeSpeeds(m_log.costs, log.direction);
        for (std::size_t trial = 0; trial < trials.size(); ++trial)
            if (m_places.try_emplace(trials[trial], m_places.size()).second) m_rows.push_back(log.rows[trial]);
    }

    [[nodiscard]] const Measurements& log() const { return m_log; }
    [[nodiscard]] const Speeds& speeds() const { return m_speeds; }
    [[nodiscard]] const Indices& rows() const { return m_rows; }

    [[nodiscard]] ReplayRun run(const Strategy& strategy, const ReplaySettings& settings,
                                const Control& control) const {
        const std::size_t budget = settings.budget;
        Measurements spent{.areRunTimes = m_log.areRunTimes};
        Indices places;
        while (places.size() < budget) {
            control.report(double(places.size()) / double(budget));
            Configurations batch = strategy(spent, control.quiet());
            if (batch.empty()) throw std::logic_error("A strategy gave up with candidates left.");
            batch.resize(std::min(batch.size(), budget - places.size()));
            for (Configuration& configuration : batch) {
                spent.costs.push_back(m_log.costs[places.emplace_back(m_places.at(configuration))]);
                spent.configurations.push_back(std::move(configuration));
                if (settings.endsAtOptimum && m_speeds.values[places.back()] == 1) return places;
            }
        }
        return places;
    }

private:
    Measurements m_log;
    Speeds m_speeds;
    Indices m_rows;
    std::map<Configuration, std::size_t> m_places;
};

bool isWithin(double speed, int percent) {
    return speed * (100 + percent) >= 100 - 1e-9;
}

StrategyResult summarise(StrategyKind strategy, const std::vector<ReplayRun>& runs, std::size_t budget,
                         const Device& device) {
    StrategyResult result{.strategy = strategy};
    for (const Indices& places : runs) result.rows.push_back(gather(device.rows(), places));
    Numbers best(runs.size(), 0);
    for (std::size_t trial = 0; trial < budget; ++trial) {
        for (std::size_t run = 0; run < runs.size(); ++run)
            if (trial < runs[run].size()) best[run] = std::max(best[run], device.speeds().values[runs[run][trial]]);
        result.mean.push_back(mean(best));
        result.low.push_back(quantile(best, 0.1));
        result.high.push_back(quantile(best, 0.9));
        for (std::size_t at = 0; at < tolerancePercents.size(); ++at) {
            Arrival& arrival = result.arrivals[at];
            arrival.runs = std::ranges::count_if(best, [&](double s) { return isWithin(s, tolerancePercents[at]); });
            if (std::isnan(arrival.medianTrials) && 2 * arrival.runs >= runs.size())
                arrival.medianTrials = double(trial + 1);
        }
    }
    return result;
}

/// The facts of the log, and what to bear in mind about it.
Replay describe(const Trials& log, const Space& space, const Device& device, const ReplaySettings& settings) {
    Replay replay{.settings = settings, .configurations = device.log().size(), .warnings = log.warnings};
    const auto warn = [&](const std::string& message) { replay.warnings.push_back(log.source.describe(message)); };
    const Numbers& speeds = device.speeds().values;
    const bool maximize = log.direction == Direction::Maximize;
    replay.optimum = undefined;
    for (const double cost : device.log().costs)
        replay.optimum = maximize ? std::fmax(replay.optimum, cost) : std::fmin(replay.optimum, cost);
    replay.isExhaustive = !log.areSchedules() && double(replay.configurations) == space.combinations();
    if (log.areSchedules())
        warn("a log of schedules is not exhaustive, so the optimum is only the best recorded.");
    else if (!replay.isExhaustive)
        warn(fmt::format("it has {}% of the combinations of its knobs' values. Unless restrictions rule out the rest, "
                         "it is not exhaustive and the optimum is only the best recorded.",
                         formatRounded(100 * double(replay.configurations) / space.combinations(), 2)));
    if (!device.speeds().areRatios)
        warn("some costs are not positive, so a fraction runs from 0.1 for the worst to 1 for the best, and is no "
             "ratio.");
    if (settings.budget > replay.configurations) {
        replay.settings.budget = replay.configurations;
        warn(fmt::format("the budget is cut to its {}.", counted(replay.configurations, "distinct configuration")));
    }
    replay.randomExpectation = expectedBestOfRandom(speeds, replay.settings.budget);
    for (std::size_t at = 0; at < tolerancePercents.size(); ++at) {
        const auto good = std::ranges::count_if(speeds, [&](double s) { return isWithin(s, tolerancePercents[at]); });
        replay.randomMedianTrials[at] = medianDrawsToHit(std::max<std::size_t>(good, 1), speeds.size());
    }
    return replay;
}

void check(const Trials& log, const ReplaySettings& settings) {
    if (settings.budget == 0 || settings.batch == 0 || settings.runs == 0 || settings.strategies.empty())
        throw InputError("A replay needs a strategy, and a budget, a batch and runs of at least 1.");
    if (std::ranges::all_of(log.costs, [](double cost) { return std::isnan(cost); }))
        throw InputError(log.source, "no trial succeeded, so there is no optimum to find. Choose another log or task.");
    if (settings.runs > mostReplayedTrials / std::min(settings.budget, log.size()))
        throw InputError("Runs times budget pass the limit of 50 million trials. Ask for fewer (⟦runs⟧, ⟦budget⟧).");
}

} // namespace

struct Replayer::State {
    Device device;
    Problem problem;
    Replay facts; ///< All but the results.
};

Replayer::Replayer(const Trials& trials, const std::vector<Trials>& priors, const ReplaySettings& settings,
                   const Control& control) {
    const Trials log = trials.finished();
    check(log, settings);
    const Space space = Space::over(log.knobs, {&log});
    Device device(space, log);
    Replay facts = describe(log, space, device, settings);
    if (log.size() < trials.size())
        facts.warnings.push_back(log.source.describe(
            fmt::format("left out {}.", counted(trials.size() - log.size(), "pending or pruned trial"))));
    const bool usesPriors = std::ranges::count(settings.strategies, StrategyKind::Default) > 0;
    if (!usesPriors && !priors.empty()) facts.warnings.emplace_back("Only the default strategy uses priors.");
    const std::vector<Trials> none;
    Problem problem(space, device.log().configurations, log.direction, usesPriors ? priors : none, {}, control);
    append(facts.warnings, problem.warnings());
    m_state = std::make_shared<State>(State{std::move(device), std::move(problem), std::move(facts)});
}

std::size_t Replayer::runCount() const {
    return m_state->facts.settings.strategies.size() * m_state->facts.settings.runs;
}

// Strategies take turns, so that progress is even although their speeds differ.
ReplayRun Replayer::run(std::size_t index, const Control& control) const {
    const ReplaySettings& settings = m_state->facts.settings;
    const std::size_t kinds = settings.strategies.size();
    const std::uint64_t seed = index < kinds ? settings.seed : mixBits(settings.seed, index / kinds);
    const Strategy strategy =
        makeStrategy(settings.strategies[index % kinds], m_state->problem, std::min(settings.batch, settings.budget),
                     seed, m_state->device.log().configurations);
    return m_state->device.run(strategy, settings, control);
}

Replay Replayer::reduce(const std::vector<ReplayRun>& runs) const {
    Replay result = m_state->facts;
    const auto fits = [&](const ReplayRun& run) {
        return !run.empty() && run.size() <= result.settings.budget && std::ranges::max(run) < result.configurations;
    };
    if (runs.size() != runCount() || !std::ranges::all_of(runs, fits))
        throw std::invalid_argument("These are not the runs of this replay.");
    const std::size_t kinds = result.settings.strategies.size();
    for (std::size_t kind = 0; kind < kinds; ++kind) {
        std::vector<ReplayRun> own;
        for (std::size_t index = kind; index < runs.size(); index += kinds) own.push_back(runs[index]);
        result.results.push_back(
            summarise(result.settings.strategies[kind], own, result.settings.budget, m_state->device));
    }
    return result;
}

Replay replay(const Trials& log, const std::vector<Trials>& priors, const ReplaySettings& settings,
              const Control& control) {
    const Replayer replayer(log, priors, settings, control.quiet());
    std::vector<ReplayRun> runs(replayer.runCount());
    parallelFor(runs.size(), control,
                [&](std::size_t index, const Control& own) { runs[index] = replayer.run(index, own); });
    return replayer.reduce(runs);
}

std::string summaryOf(const Replay& replay) {
    const StrategyResult& first = replay.results.front();
    const std::string lead = fmt::format("The {} strategy ", strategyNames(first.strategy));
    const std::string best = replay.isExhaustive ? "the optimum" : "the best recorded";
    if (const double trials = first.arrivals.front().medianTrials; !std::isnan(trials))
        return fmt::format("{}typically comes within {}% of {} in {}; random search needs {}.", lead,
                           tolerancePercents.front(), best, counted(std::size_t(trials), "trial"),
                           replay.randomMedianTrials.front());
    return fmt::format("{}reaches {} of {} in {}; random search reaches {}.", lead, formatFixed(first.mean.back(), 3),
                       best, counted(replay.settings.budget, "trial"), formatFixed(replay.randomExpectation.back(), 3));
}

Sheet curvesSheet(const Replay& replay) {
    Strings header{"trial"};
    for (const StrategyResult& result : replay.results)
        for (const char* part : {"_mean", "_p10", "_p90"}) header.push_back(strategyNames(result.strategy) + part);
    header.emplace_back("random_expectation");
    std::vector<std::vector<Cell>> rows;
    for (std::size_t trial = 0; trial < replay.settings.budget; ++trial) {
        std::vector<Cell>& row = rows.emplace_back(1, double(trial + 1));
        for (const StrategyResult& result : replay.results)
            append(row, Numbers{result.mean[trial], result.low[trial], result.high[trial]});
        row.emplace_back(replay.randomExpectation[trial]);
    }
    return Sheet::fromRows(std::move(header), std::move(rows));
}

Sheet summarySheet(const Replay& replay) {
    const std::size_t budget = replay.settings.budget;
    Indices marks{20, 50, 100};
    std::erase_if(marks, [&](std::size_t mark) { return mark >= budget; });
    marks.push_back(budget);
    Strings header{"strategy"};
    for (const int percent : tolerancePercents) header.push_back(fmt::format("trials to {}%", percent));
    for (const std::size_t mark : marks) header.push_back(fmt::format("after {}", mark));

    std::vector<std::vector<Cell>> rows;
    const auto addMarks = [&](const Numbers& curve) {
        for (const std::size_t mark : marks) rows.back().emplace_back(formatFixed(curve[mark - 1], 3));
    };
    for (const StrategyResult& result : replay.results) {
        rows.push_back({strategyNames(result.strategy)});
        for (const Arrival& arrival : result.arrivals)
            rows.back().emplace_back(std::isnan(arrival.medianTrials) ? fmt::format("over {}", budget)
                                                                      : fmt::format("{}", arrival.medianTrials));
        addMarks(result.mean);
    }
    rows.push_back({"random, exact"});
    for (const std::size_t trials : replay.randomMedianTrials) rows.back().emplace_back(fmt::format("{}", trials));
    addMarks(replay.randomExpectation);
    return Sheet::fromRows(std::move(header), std::move(rows));
}

} // namespace core::tuning
