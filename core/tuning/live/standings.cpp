#include "core/tuning/live/standings.h"

#include "core/tuning/live/evaluator.h"
#include "core/tuning/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

constexpr std::size_t mostLeaders = 5;
/// Every leader is repeated so often, and one that may still win up to the second number.
constexpr std::size_t fewestRepeats = 3;
constexpr std::size_t mostRepeats = 10;

double signOf(Direction direction) {
    return direction == Direction::Maximize ? -1 : 1;
}

double standardError(const Numbers& values) {
    return spread(values) / std::sqrt(double(values.size() - 1));
}

/// A contender while the log is being read.
struct Tally {
    Contender contender;
    Numbers allRuns; ///< Of the first goal.
    std::map<std::string, Numbers> repeated;

    void add(const LoggedTrial& trial, const std::string& goal) {
        contender.isErratic = contender.isErratic || !trial.failure.empty();
        if (!trial.failure.empty()) return;
        append(allRuns, trial.measurements.at(goal));
        contender.isExact = allRuns.size() > 1 && allEqual(allRuns);
        for (const auto& [name, runs] : trial.measurements) {
            if (trial.isRepeat) repeated[name].push_back(mean(runs));
            contender.measurements[name] = trial.isRepeat ? mean(repeated[name]) : mean(runs);
        }
        if (contender.isExact) contender.measurements[goal] = allRuns.front();
        contender.repeats = repeated[goal];
    }
};

void rank(Standings& standings, std::vector<Contender> contenders, const std::vector<Goal>& goals) {
    const double sign = signOf(goals.front().direction);
    std::erase_if(contenders, [](const Contender& each) { return each.isErratic; });
    std::ranges::stable_sort(contenders, {}, [&](const Contender& each) { return sign * each.first.front(); });
    if (goals.size() > 1) {
        std::vector<Numbers> results(contenders.size());
        std::ranges::transform(contenders, results.begin(), &Contender::first);
        standings.front = gather(contenders, paretoFront(results, directionsOf(goals)));
        return;
    }
    contenders.resize(std::min(contenders.size(), mostLeaders));
    standings.leaders = contenders;
    if (contenders.empty()) return;
    // Once the first leader's result is in doubt and has been repeated, repeats decide.
    if (contenders.front().repeats.size() >= fewestRepeats)
        std::erase_if(contenders, [](const Contender& each) { return each.repeats.size() < fewestRepeats; });
    else
        contenders.resize(1);
    standings.front = {*std::ranges::min_element(
        contenders, {}, [&](const Contender& each) { return sign * each.measurements.at(goals.front().name); })};
}

} // namespace

Interval Contender::interval() const {
    if (repeats.size() < 2) return {};
    const double reach = studentCritical(double(repeats.size() - 1)) * standardError(repeats);
    return {mean(repeats) - reach, mean(repeats) + reach};
}

Standings Standings::of(const SpaceFile& file, std::vector<LoggedTrial> log, const std::string& logPath) {
    failSilentTrials(log);
    Standings standings;
    std::vector<Tally> tallies;
    std::map<Configuration, std::size_t> places;
    const std::string commands = commandsHash(file);
    std::size_t foreign = 0;
    for (const LoggedTrial& trial : log) {
        const bool failed = !trial.failure.empty();
        const std::optional<Configuration> configuration = parseConfigJson(file.space, trial.config);
        Numbers values;
        for (const Goal& goal : file.goals)
            if (!failed && trial.measurements.contains(goal.name))
                values.push_back(mean(trial.measurements.at(goal.name)));
        const bool fits = configuration && (failed || values.size() == file.goals.size());
        if (!trial.isRepeat) {
            ++standings.trials;
            standings.failed += failed ? 1 : 0;
            standings.unfit += fits ? 0 : 1;
            foreign += fits && !failed && trial.commands != commands ? 1 : 0;
            if (failed) standings.lastFailure = trial;
            // What failed under other commands deserves another try.
            if (fits && (!failed || trial.commands == commands)) standings.results.emplace_back(*configuration, values);
            if (fits && !failed && places.try_emplace(*configuration, tallies.size()).second)
                tallies.push_back({{.configuration = *configuration, .config = trial.config, .first = values}});
        }
        if (fits && places.contains(*configuration))
            tallies[places[*configuration]].add(trial, file.goals.front().name);
        if (fits && !failed) standings.inSeconds = trial.isWallTime;
    }
    std::vector<Contender> contenders(tallies.size());
    std::ranges::transform(tallies, contenders.begin(), &Tally::contender);
    const auto warn = [&](std::size_t count, std::string_view rest) {
        if (count > 0)
            standings.warnings.push_back(
                Location{logPath}.describe(fmt::format("{} {}", counted(count, "trial"), rest)));
    };
    warn(standings.unfit, "cannot be used in the space as it is now. They still count towards the budget (⟦budget⟧).");
    warn(foreign, "ran with other commands. If that changes their results, start another log (⟦log⟧).");
    warn(std::ranges::count_if(contenders, &Contender::isErratic), "failed when measured again, and cannot win.");
    rank(standings, std::move(contenders), file.goals);
    return standings;
}

const Contender* Standings::nextRepeat(Direction direction) const {
    if (leaders.empty() || leaders.front().isExact) return nullptr;
    const auto repeatsOf = [](const Contender& each) { return each.repeats.size(); };
    // Taking turns spreads a drift in the machine's speed over them all.
    const Contender* next = &*std::ranges::min_element(leaders, {}, repeatsOf);
    if (next->repeats.size() < fewestRepeats) return next;
    const Contender& winner = front.front();
    next = nullptr;
    for (const Contender& each : leaders) {
        const double behind = signOf(direction) * (mean(each.repeats) - mean(winner.repeats));
        const bool mayWin = behind <= 2 * std::hypot(standardError(each.repeats), standardError(winner.repeats));
        if (mayWin && each.repeats.size() < (next ? next->repeats.size() : mostRepeats)) next = &each;
    }
    return next;
}

std::vector<Direction> directionsOf(const std::vector<Goal>& goals) {
    std::vector<Direction> directions(goals.size());
    std::ranges::transform(goals, directions.begin(), &Goal::direction);
    return directions;
}

std::string spellConfiguration(const Space& space, const Configuration& configuration) {
    Strings parts;
    for (const auto& [name, value] : valuesInUse(space, configuration))
        parts.push_back(fmt::format("{} = {}", name, value.spelling.empty() ? "\"\"" : value.spelling));
    return joined(parts, ", ");
}

std::string summaryOf(const SpaceFile& file, const Standings& standings) {
    const std::string spent = counted(standings.trials, "trial") +
                              (standings.failed > 0 ? fmt::format(", of which {} failed", standings.failed) : "");
    if (standings.front.empty()) return fmt::format("There is no result after {}.", spent);
    if (file.goals.size() > 1)
        return fmt::format("The trade-off front has {} after {}.", counted(standings.front.size(), "configuration"),
                           spent);
    const auto rounded = [&](double cost) {
        return standings.inSeconds ? formatSeconds(cost) : formatRounded(cost, 4);
    };
    const Contender& best = standings.front.front();
    const std::string& goal = file.goals.front().name;
    std::string certainty;
    if (best.isExact)
        certainty = " It repeats exactly.";
    else if (const Interval range = best.interval(); !std::isnan(range.low))
        certainty =
            fmt::format(" That is the mean of {}, with a 95% interval of {} to {}.",
                        counted(best.repeats.size(), "fresh measurement"), rounded(range.low), rounded(range.high));
    return fmt::format("The best has {} = {}, after {}.{}", standings.inSeconds ? "wall time" : goal,
                       rounded(best.measurements.at(goal)), spent, certainty);
}

Sheet frontSheet(const SpaceFile& file, const Standings& standings) {
    Strings header;
    for (const Goal& goal : file.goals) header.push_back(goal.name);
    append(header, file.space.columnNames());
    makeNamesUnique(header);
    std::vector<std::vector<Cell>> rows;
    for (const Contender& member : standings.front) {
        std::vector<Cell>& row = rows.emplace_back();
        for (const Goal& goal : file.goals) row.emplace_back(member.measurements.at(goal.name));
        for (std::size_t axis = 0; axis < file.space.axes.size(); ++axis)
            row.emplace_back(file.space.axes[axis].valuesAt(member.configuration[axis]).front().spelling);
    }
    return Sheet::fromRows(std::move(header), std::move(rows));
}

std::string describeTrial(const LoggedTrial& trial) {
    if (!trial.failure.empty()) return fmt::format("The trial {} failed: {}", trial.config, describeFailure(trial));
    Strings results;
    for (const auto& [name, runs] : trial.measurements)
        results.push_back(trial.isWallTime ? "no result, so its cost is its wall time of " + formatSeconds(mean(runs))
                                           : fmt::format("{} = {}", name, formatRounded(mean(runs), 4)));
    return fmt::format("The trial {} gave {}.", trial.config, joined(results, ", "));
}

std::string describeFailure(const LoggedTrial& trial) {
    const std::string_view output = trimmed(trial.output);
    return fmt::format("{}.{}{}", trial.failure, output.empty() ? "" : " Its output ends:\n", output);
}

} // namespace core::tuning
