#include "core/validation/verdict.h"

#include "core/validation/decision_notes.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

/// How far `value` is on the good side of `other`.
double lead(Metric metric, double value, double other) {
    return infoOf(metric).lowerIsBetter ? other - value : value - other;
}

Verdict::Standing standingOf(const Run& run) {
    const Metric metric = run.headline();
    const double baseline = valueOf(run.baseline, metric);
    if (lead(metric, valueOf(run.scores, metric), baseline) <= 0) return Verdict::Standing::NoBetter;
    const auto interval = run.intervals.find(metric);
    const bool overlaps =
        interval != run.intervals.end() && interval->second.low <= baseline && baseline <= interval->second.high;
    return overlaps ? Verdict::Standing::Unclear : Verdict::Standing::Better;
}

std::string comparisonOf(const Run& run, Verdict::Standing standing) {
    const Metric metric = run.headline();
    const char* relation = standing == Verdict::Standing::Better    ? "beats"
                           : standing == Verdict::Standing::Unclear ? "cannot be told from"
                                                                    : "is no better than";
    return fmt::format("{}{} {} {}: {} {} against {}{}.", run.isComplete() ? "" : "So far, ", run.modelName(), relation,
                       baselinePhrase(run), phraseOf(metric, run.experiment.model.at),
                       formatScore(metric, valueOf(run.scores, metric)),
                       formatScore(metric, valueOf(run.baseline, metric)),
                       run.experiment.judgesGiven() ? "" : ", on " + run.describeSplit());
}

/// Right votes can hide probabilities that are worse than none.
std::string logLossCaveat(const Run& run) {
    const double own = valueOf(run.scores, Metric::LogLoss);
    const double baseline = valueOf(run.baseline, Metric::LogLoss);
    if (run.headline() == Metric::LogLoss || !(own > baseline + 0.001)) return {};
    const auto isCertain = [](double probability) { return probability == 0 || probability == 1; };
    if (run.experiment.judgesGiven() && std::ranges::all_of(run.folds.front()->predictions.values, isCertain))
        return {}; // Labels make no claim to be probabilities.
    return fmt::format(" Its log loss is worse than the baseline's, {} against {}, so do not trust its probabilities.",
                       formatScore(Metric::LogLoss, own), formatScore(Metric::LogLoss, baseline));
}

std::size_t sumOverTasks(const Run& run, std::size_t TaskResult::* count) {
    std::size_t sum = 0;
    for (const TaskResult& task : run.tasks) sum += task.*count;
    return sum;
}

std::string whyNoScore(const Run& run) {
    const Dataset& data = *run.data;
    const Metric metric = run.headline();
    if (run.tasks.empty() || sumOverTasks(run, &TaskResult::scoredFolds) > 0)
        return fmt::format("There is no {}: {}. Choose another metric.", phraseOf(metric, run.experiment.model.at),
                           metric == Metric::Mape ? "some true values are 0" : "it is undefined on the held-out rows");
    if (sumOverTasks(run, &TaskResult::failed) == data.size())
        return fmt::format("There is no score: all {} failed.", counted(data.size(), "trial"));
    if (allEqual(data.targets))
        return fmt::format("There is no score: {} is the same in every row.", inQuotes(data.targetName()));
    return "There is no score: no task has enough held-out rows that differ. Add rows, or use fewer folds.";
}

std::string picksNote(const Run& run) {
    const double first = valueOf(run.scores, Metric::Top1Slowdown);
    if (std::isnan(first) || !run.data->isTrialLog()) return {};
    return fmt::format("Its first pick is {} slower than the best held-out trial, and the best of its first five {}. "
                       "Five random picks leave {}.",
                       formatScore(Metric::Top1Slowdown, first),
                       formatScore(Metric::Top5Slowdown, valueOf(run.scores, Metric::Top5Slowdown)),
                       formatScore(Metric::Top5Slowdown, valueOf(run.baseline, Metric::Top5Slowdown)));
}

std::string gapMeaning(const Run& run) {
    const Split strict = *run.experiment.split;
    if (followsTime(strict) && !run.data->isTrialLog())
        return fmt::format("Shuffling lets the model learn from the rows just before and after each held-out one. On "
                           "rows that are yet to come, expect the {} figure.",
                           splitNames(strict));
    if (followsTime(strict))
        return "Shuffling puts near neighbours of each held-out trial in training. A tuner has to rank trials that "
               "come after those it has seen, so the later figure is the one to expect.";
    return fmt::format("Shuffling lets the model recognise each {}. On new ones, expect the {} figure.",
                       strict == Split::Grouped ? "group" : "task", splitNames(strict));
}

std::string testFileNote(const Run& run) {
    if (!run.shift) return {};
    const Metric metric = run.headline();
    Strings sentences;
    if (run.counterpart)
        sentences.push_back(fmt::format(
            "{} is {} on the test file and {} on {} of the training rows.", titleOf(metric, run.experiment.model.at),
            formatScore(metric, valueOf(run.scores, metric)),
            formatScore(metric, valueOf(run.counterpart->scores, metric)), run.counterpart->describeSplit()));
    if (run.shift->shiftedNames(*run.data->table).empty())
        sentences.emplace_back("No column has measurably shifted between the two files.");
    if (run.shift->sharedRows.empty()) sentences.emplace_back("No row occurs in both files.");
    return joined(sentences, " ");
}

std::string splitsNote(const Run& run) {
    if (!run.counterpart || run.shift) return {};
    const bool isShuffled = run.experiment.split == Split::Shuffled;
    const Run& shuffled = isShuffled ? run : *run.counterpart;
    const Run& strict = isShuffled ? *run.counterpart : run;
    const Metric metric = run.headline();
    const double easy = valueOf(shuffled.scores, metric);
    const double hard = valueOf(strict.scores, metric);
    if (std::isnan(easy + hard)) return {};
    const Interval interval = strict.intervals.contains(metric) ? strict.intervals.at(metric) : Interval{hard, hard};
    const bool flatters = lead(metric, easy, interval.low) > 0 && lead(metric, easy, interval.high) > 0;
    const char* otherwise =
        strict.experiment.split == Split::Rolling && lead(metric, easy, hard) > 0
            ? "The gap could be chance, but on rows that are yet to come, expect the rolling figure."
            : "Shuffling does not measurably flatter the model here.";
    return fmt::format("{} is {} on shuffled folds and {} on {}. {}", titleOf(metric, run.experiment.model.at),
                       formatScore(metric, easy), formatScore(metric, hard), strict.describeSplit(),
                       flatters ? gapMeaning(strict) : otherwise);
}

std::string noiseNote(const Run& run) {
    if (run.ceiling.empty()) return {};
    std::size_t tied = 0;
    for (const TaskResult& task : run.tasks) tied += task.tiedWithBest.size();
    return fmt::format(
        "Timing noise would hold even a perfect model to Spearman {} and {} {}. {} be told from the best{}",
        formatScore(Metric::Spearman, valueOf(run.ceiling, Metric::Spearman)),
        titleOf(Metric::ARecall, run.experiment.model.at),
        formatScore(Metric::ARecall, valueOf(run.ceiling, Metric::ARecall)),
        tied == 0 ? "Every other trial can" : counted(tied, "other trial") + " cannot",
        run.tasks.size() > 1 ? " of the same task." : ".");
}

} // namespace

std::string baselineName(const Run& run) {
    return std::string(run.experiment.decision.costs() ? "cheaper class" : kindInfo(run.data->kind).baseline);
}

std::string baselinePhrase(const Run& run) {
    return std::string(run.experiment.decision.costs() ? "guessing the cheaper class" : kindInfo(run.data->kind).guess);
}

std::string formatScore(Metric metric, double value) {
    if (std::isnan(value)) return "undefined";
    const ScoreFormat format = infoOf(metric).format;
    if (format == ScoreFormat::Percentage) return formatFixed(100 * value, 1) + '%';
    return format == ScoreFormat::InTargetUnit || std::abs(value) >= 100 ? formatRounded(value, 4)
                                                                         : formatFixed(value, 3);
}

std::string formatInterval(Metric metric, const Intervals& intervals) {
    const auto found = intervals.find(metric);
    if (found == intervals.end()) return {};
    return fmt::format("{} to {}", formatScore(metric, found->second.low), formatScore(metric, found->second.high));
}

Verdict verdictOf(const Run& run) {
    const Run& judged = run.inPractice();
    if (std::isnan(valueOf(judged.scores, judged.headline()))) return {.sentence = whyNoScore(judged)};
    const std::size_t constant = sumOverTasks(judged, &TaskResult::constantFolds);
    Verdict verdict{standingOf(judged),
                    {},
                    {decisionNote(judged), splitsNote(run), testFileNote(run), picksNote(judged), noiseNote(judged)}};
    verdict.sentence = constant > 0 && constant == sumOverTasks(judged, &TaskResult::scoredFolds)
                           ? fmt::format("{} gives every row of a task the same score{}, so it ranks nothing.",
                                         run.modelName(), run.counterpart ? " on " + judged.describeSplit() : "")
                           : comparisonOf(judged, verdict.standing) + logLossCaveat(judged);
    std::erase(verdict.notes, "");
    return verdict;
}

} // namespace core
