#include "core/search/leaderboard.h"

#include "core/search/model_comparison.h"
#include "core/validation/decision.h"
#include "core/validation/verdict.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

using Outcome = Difference::Outcome;

bool isPercentage(Metric metric) {
    return infoOf(metric).format == ScoreFormat::Percentage;
}

/// Small differences are the ones in question, so they keep more digits than a score does.
std::string formatGap(Metric metric, double gap) {
    if (std::isnan(gap)) return {};
    return fmt::format("{}{}", gap > 0 ? "+" : "", formatRounded(isPercentage(metric) ? 100 * gap : gap, 3));
}

std::string formatGaps(Metric metric, const Interval& interval) {
    if (std::isnan(interval.low)) return {};
    return fmt::format("{} to {}", formatGap(metric, interval.low), formatGap(metric, interval.high));
}

const char* standingOf(Outcome outcome) {
    switch (outcome) {
    case Outcome::FirstIsBetter: return "worse";
    case Outcome::SecondIsBetter: return "better";
    case Outcome::Unclear: return "too close to call";
    case Outcome::Equal: return "the same";
    default: return "cannot be paired";
    }
}

/// Such as "RMSE 54.1 against 58.3, a difference of -4.2 (95% interval -7 to -1.4)".
std::string evidenceOf(const Leaderboard& board, const Difference& difference, bool fromFirst) {
    const Metric metric = board.metric;
    const auto [low, high] = difference.interval;
    const std::string interval = formatGaps(metric, fromFirst ? Interval{-high, -low} : difference.interval);
    return fmt::format("{} {} against {}{}", phraseOf(metric, board.reference.run->experiment.model.at),
                       formatScore(metric, fromFirst ? difference.first : difference.second),
                       formatScore(metric, fromFirst ? difference.second : difference.first),
                       interval.empty()
                           ? ", with too few scored folds for an interval"
                           : fmt::format(", a difference of {}{} (95% interval {})",
                                         formatGap(metric, fromFirst ? -difference.value : difference.value),
                                         isPercentage(metric) ? " points" : "", interval));
}

/// "a", "a and b", or "a, b and c".
std::string inProse(Strings items, std::string_view beforeLast) {
    if (items.size() < 2) return joined(items, "");
    const std::string last = std::move(items.back());
    items.pop_back();
    return fmt::format("{}{}{}", joined(items, ", "), beforeLast, last);
}

/// As many of their names as make a short phrase, and a count of the others.
std::string namesOf(std::span<const Leaderboard::Rival* const> rivals, std::string_view beforeLast) {
    constexpr std::size_t mostLetters = 50;
    Strings names;
    for (const Leaderboard::Rival* rival : rivals) {
        if (!names.empty() && joined(names, "").size() + rival->name.size() > mostLetters) break;
        names.push_back(inQuotes(rival->caption()));
    }
    if (names.size() < rivals.size()) names.push_back(counted(rivals.size() - names.size(), "other"));
    return inProse(names, beforeLast);
}

/// Those that are simpler than the reference come first, and are said to be.
std::string namesOfTooClose(const Run& reference, std::vector<const Leaderboard::Rival*> rivals) {
    const auto others = std::ranges::stable_partition(rivals, [&](const Leaderboard::Rival* rival) {
        return isSimpler(rival->run->experiment.model.learner, reference.experiment.model.learner);
    });
    const auto simpler = std::span(rivals).first(rivals.size() - others.size());
    if (simpler.empty()) return namesOf(others, " or ");
    return fmt::format("{}, which {} simpler{}", namesOf(simpler, " or "), simpler.size() == 1 ? "is" : "are",
                       others.empty() ? "" : ", or from " + namesOf(others, " or "));
}

/// A sentence, unless the reference beats the baseline.
std::string doubtAboutBaseline(const Leaderboard& board) {
    const Outcome outcome = board.baseline.outcome;
    if (outcome == Outcome::FirstIsBetter || std::isnan(board.baseline.interval.low)) return {};
    return fmt::format(" It {} {}.", outcome == Outcome::SecondIsBetter ? "is worse than" : "cannot be told from",
                       baselinePhrase(*board.reference.run));
}

double lossOf(Metric metric, double score) {
    return infoOf(metric).lowerIsBetter ? score : -score;
}

} // namespace

std::vector<const Leaderboard::Rival*> Leaderboard::ranked() const {
    std::vector<const Rival*> paired;
    for (const Rival& rival : rivals)
        if (rival.difference.outcome != Outcome::Unpaired) paired.push_back(&rival);
    std::ranges::stable_sort(paired, {}, [&](const Rival* rival) { return lossOf(metric, rival->difference.second); });
    return paired;
}

std::string Leaderboard::metricTitle() const {
    return titleOf(metric, reference.run->experiment.model.at);
}

std::string Leaderboard::verdictOn(const Rival& rival) const {
    const Difference& difference = rival.difference;
    const std::string first = inQuotes(reference.caption());
    const std::string second = inQuotes(rival.caption());
    switch (difference.outcome) {
    case Outcome::FirstIsBetter:
        return fmt::format("{} is better than {}: {}.", first, second, evidenceOf(*this, difference, true));
    case Outcome::SecondIsBetter:
        return fmt::format("{} is better than {}: {}.", second, first, evidenceOf(*this, difference, false));
    case Outcome::Unclear:
        return fmt::format("{} cannot be told from {}: {}.", second, first, evidenceOf(*this, difference, false));
    case Outcome::Equal: return fmt::format("{} and {} have the same {} in every test.", second, first, metricTitle());
    default: return fmt::format("{} and {} cannot be paired: {}.", second, first, difference.obstacle);
    }
}

std::string Leaderboard::verdict() const {
    if (rivals.empty()) return "There is no other run to compare with.";
    if (rivals.size() == 1) return verdictOn(rivals.front());
    std::vector<const Rival*> all = ranked();
    for (const Rival& rival : rivals)
        if (rival.difference.outcome == Outcome::Unpaired) all.push_back(&rival);
    Strings parts;
    const auto tell = [&](Outcome outcome, const char* relation) {
        std::vector<const Rival*> own = all;
        std::erase_if(own, [&](const Rival* rival) { return rival->difference.outcome != outcome; });
        if (own.empty()) return;
        parts.push_back(relation + (outcome == Outcome::Unclear
                                        ? namesOfTooClose(*reference.run, own)
                                        : namesOf(own, outcome == Outcome::Unpaired ? " or " : " and ")));
    };
    tell(Outcome::SecondIsBetter, "is worse than ");
    tell(Outcome::FirstIsBetter, "is better than ");
    tell(Outcome::Equal, "equals ");
    tell(Outcome::Unclear, "cannot be told from ");
    tell(Outcome::Unpaired, "cannot be paired with ");
    return fmt::format("With {} {}, {} {}.{}", phraseOf(metric, reference.run->experiment.model.at),
                       formatScore(metric, valueOf(reference.run->scores, metric)), inQuotes(reference.caption()),
                       inProse(parts, ", and "), doubtAboutBaseline(*this));
}

std::string Leaderboard::caveat() const {
    if (ranked().empty()) return "Only runs on the same rows and folds are ranked together.";
    return fmt::format(
        "{}{}",
        reference.run->folds.size() == 1
            ? "There is one test, so the intervals come from resampling its rows, the same for both runs."
            : "Runs are paired fold by fold, and the intervals allow for the folds' shared training rows.",
        rivals.size() > 1 ? " Each is for one pair: among many runs, the best score is partly luck." : "");
}

Metric chooseMetric(const Run& run, std::optional<Metric> metric) {
    if (metric) requireMetric(run.data->kind, run.experiment.decision, *metric);
    return metric.value_or(run.headline());
}

Indices pairedRuns(const std::vector<StudyRun>& runs, Metric metric, const Run* like) {
    std::vector<Indices> groups;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        if (std::isnan(valueOf(runs[index].run->scores, metric))) continue;
        const auto own = std::ranges::find_if(groups, [&](const Indices& group) {
            return obstacleTo(*runs[group.front()].run, *runs[index].run, metric).empty();
        });
        (own == groups.end() ? groups.emplace_back() : *own).push_back(index);
    }
    if (groups.empty()) return {runs.size() - 1};
    return std::ranges::max(groups, {}, [&](const Indices& group) {
        const bool holdsLike = std::ranges::any_of(group, [&](std::size_t at) { return runs[at].run.get() == like; });
        return std::tuple(group.size() > 1, holdsLike, group.size(), group.back());
    });
}

std::size_t bestRun(const std::vector<StudyRun>& runs, Metric metric, const Run* like) {
    return std::ranges::min(pairedRuns(runs, metric, like), {},
                            [&](std::size_t at) { return lossOf(metric, valueOf(runs[at].run->scores, metric)); });
}

Leaderboard compareRuns(const std::vector<StudyRun>& runs, std::size_t reference, Metric metric,
                        const Control& control) {
    Leaderboard board{metric, runs.at(reference)};
    board.baseline = differenceToBaseline(*board.reference.run, metric);
    for (std::size_t index = 0; index < runs.size(); ++index) {
        control.report(double(index) / double(runs.size()));
        if (index != reference)
            board.rivals.push_back(
                {runs[index], pairedDifference(*board.reference.run, *runs[index].run, metric, control.quiet())});
    }
    return board;
}

std::string verdictAmong(std::vector<StudyRun> runs, const SharedRun& run, const Control& control) {
    const Metric metric = run->headline();
    std::erase_if(runs, [&](const StudyRun& entry) {
        return std::isnan(valueOf(entry.run->scores, metric)) || !obstacleTo(*run, *entry.run, metric).empty();
    });
    const std::size_t own = std::ranges::find(runs, run, &StudyRun::run) - runs.begin();
    if (runs.size() < 2 || own == runs.size()) return {};
    Leaderboard board = compareRuns(runs, own, metric, control);
    board.baseline = {}; // The run's own verdict speaks of that.
    return board.verdict();
}

Sheet differencesSheet(const Leaderboard& board) {
    std::vector<std::vector<Cell>> lines;
    for (const Leaderboard::Rival& rival : board.rivals) {
        const Difference& gap = rival.difference;
        lines.push_back({metricNames(board.metric), board.reference.name, rival.name, gap.first, gap.second, gap.value,
                         gap.interval.low, gap.interval.high, outcomeNames(gap.outcome)});
    }
    return Sheet::fromRows(
        {"metric", "first", "second", "first_score", "second_score", "difference", "low", "high", "better"},
        std::move(lines));
}

Sheet leaderboardSheet(const Leaderboard& board) {
    struct Line {
        std::string name;
        Difference gap;
        std::string verdict;
    };
    const Metric metric = board.metric;
    const Run& reference = *board.reference.run;
    std::vector<Line> entries{{board.reference.caption(), {.second = valueOf(reference.scores, metric)}, "reference"}};
    for (const Leaderboard::Rival* rival : board.ranked())
        entries.push_back({rival->caption(), rival->difference, standingOf(rival->difference.outcome)});
    if (board.baseline.outcome != Outcome::Unpaired)
        entries.push_back({fmt::format("baseline ({})", baselineName(reference)), board.baseline,
                           standingOf(board.baseline.outcome)});
    std::ranges::stable_sort(entries, {}, [&](const Line& entry) { return lossOf(metric, entry.gap.second); });

    std::vector<std::vector<Cell>> lines;
    for (const auto& [name, gap, verdict] : entries) {
        const bool ties = !lines.empty() && gap.second == entries[lines.size() - 1].gap.second;
        lines.push_back({ties ? lines.back().front() : Cell(double(lines.size() + 1)), name,
                         formatScore(metric, gap.second), formatGap(metric, gap.value),
                         formatGaps(metric, gap.interval), verdict});
    }
    for (const Leaderboard::Rival& rival : board.rivals)
        if (const Difference& gap = rival.difference; gap.outcome == Outcome::Unpaired)
            lines.push_back({undefined, rival.caption(), formatScore(metric, gap.second), "", "",
                             "not ranked: " + gap.obstacle.substr(0, gap.obstacle.find('.'))});
    return Sheet::fromRows({"rank", "run", board.metricTitle(),
                            isPercentage(metric) ? "difference, points" : "difference", "95% interval", "verdict"},
                           std::move(lines));
}

} // namespace core
