#include "core/search/leaderboard.h"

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
    constexpr std::array words{"worse", "better", "too close to call", "the same", "cannot be paired"};
    return words.at(std::size_t(outcome));
}

/// Such as "RMSE 54.1 against 58.3, a difference of -4.2 (95% interval -7 to -1.4)".
std::string evidenceOf(const Leaderboard& board, const Difference& difference, bool fromFirst) {
    const Metric metric = board.metric;
    const auto [low, high] = difference.interval;
    const std::string interval = formatGaps(metric, fromFirst ? Interval{-high, -low} : difference.interval);
    return fmt::format("{} {} against {}{}", metric == Metric::Accuracy ? "accuracy" : board.metricTitle(),
                       formatScore(metric, fromFirst ? difference.first : difference.second),
                       formatScore(metric, fromFirst ? difference.second : difference.first),
                       interval.empty()
                           ? ", with too few scored folds for an interval"
                           : fmt::format(", a difference of {}{} (95% interval {})",
                                         formatGap(metric, fromFirst ? -difference.value : difference.value),
                                         isPercentage(metric) ? " points" : "", interval));
}

} // namespace

std::string Leaderboard::metricTitle() const {
    return titleOf(metric, reference.run->experiment.model.at);
}

std::string Leaderboard::verdictOn(const Rival& rival) const {
    const Difference& difference = rival.difference;
    const std::string first = inQuotes(reference.name);
    const std::string second = inQuotes(rival.name);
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
    Strings parts;
    const auto tell = [&](Outcome outcome, const char* relation) {
        const std::size_t count =
            std::ranges::count_if(rivals, [&](const Rival& rival) { return rival.difference.outcome == outcome; });
        if (count > 0) parts.push_back(fmt::format("{} {}", relation, counted(count, "run")));
    };
    tell(Outcome::FirstIsBetter, "is better than");
    tell(Outcome::SecondIsBetter, "is worse than");
    tell(Outcome::Unclear, "cannot be told from");
    tell(Outcome::Equal, "equals");
    tell(Outcome::Unpaired, "cannot be paired with");
    const std::string last = parts.back();
    parts.pop_back();
    return fmt::format("With {} {}, {} {}{}{}.", metric == Metric::Accuracy ? "accuracy" : metricTitle(),
                       formatScore(metric, valueOf(reference.run->scores, metric)), inQuotes(reference.name),
                       joined(parts, ", "), parts.empty() ? "" : " and ", last);
}

std::string Leaderboard::caveat() const {
    if (std::ranges::all_of(rivals, [](const Rival& rival) { return rival.difference.outcome == Outcome::Unpaired; }))
        return "Only runs on the same rows and folds get an interval and a verdict.";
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

std::size_t bestRun(const std::vector<StudyRun>& runs, Metric metric, const Run* like) {
    const Dataset& labels = *(like ? *like : *runs.back().run).data;
    std::size_t best = runs.size() - 1;
    double least = infinity;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const Run& run = *runs[index].run;
        const double loss = valueOf(run.scores, metric) * (infoOf(metric).lowerIsBetter ? 1 : -1);
        if (!(loss < least) || !haveSameLabels(*run.data, labels)) continue;
        best = index;
        least = loss;
    }
    return best;
}

Leaderboard compareRuns(const std::vector<StudyRun>& runs, std::size_t reference, Metric metric,
                        const Control& control) {
    Leaderboard board{metric, runs.at(reference)};
    for (std::size_t index = 0; index < runs.size(); ++index) {
        control.report(double(index) / double(runs.size()));
        if (index != reference)
            board.rivals.push_back(
                {runs[index], pairedDifference(*board.reference.run, *runs[index].run, metric, control.quiet())});
    }
    return board;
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
    const Metric metric = board.metric;
    std::vector<std::vector<Cell>> lines{
        {board.reference.name, formatScore(metric, valueOf(board.reference.run->scores, metric)), "", "", "reference"}};
    for (const Leaderboard::Rival& rival : board.rivals) {
        const Difference& gap = rival.difference;
        lines.push_back({rival.name, formatScore(metric, gap.second), formatGap(metric, gap.value),
                         formatGaps(metric, gap.interval), standingOf(gap.outcome)});
    }
    return Sheet::fromRows({"run", board.metricTitle(), isPercentage(metric) ? "difference, points" : "difference",
                            "95% interval", "verdict"},
                           std::move(lines));
}

} // namespace core
