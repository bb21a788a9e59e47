#include "core/validation/verdict.h"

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
    const std::string rival =
        run.data->kind == Kind::Ranking ? "a random order" : "guessing the " + baselineName(run.data->kind);
    const char* relation = standing == Verdict::Standing::Better    ? " beats "
                           : standing == Verdict::Standing::Unclear ? " cannot be told from "
                                                                    : " is no better than ";
    return fmt::format("{}{}{}{}: {} {} against {}{}.", run.isComplete() ? "" : "So far, ", run.modelName(), relation,
                       rival, metric == Metric::Accuracy ? "accuracy" : titleOf(metric, 0),
                       formatScore(metric, valueOf(run.scores, metric)),
                       formatScore(metric, valueOf(run.baseline, metric)),
                       run.experiment.judgesGiven() ? "" : ", on " + run.describeSplit());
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

std::string gapMeaning(Split strict) {
    if (strict == Split::Later)
        return "Shuffling puts near neighbours of each held-out trial in training. A tuner has to rank trials that "
               "come "
               "after those it has seen, so the later figure is the one to expect.";
    return fmt::format("Shuffling lets the model recognise each {}. On new ones, expect the {} figure.",
                       strict == Split::Grouped ? "group" : "task", splitNames(strict));
}

std::string splitsNote(const Run& run) {
    if (!run.counterpart) return {};
    const bool isShuffled = run.experiment.split == Split::Shuffled;
    const Run& shuffled = isShuffled ? run : *run.counterpart;
    const Run& strict = isShuffled ? *run.counterpart : run;
    const Metric metric = run.headline();
    const double easy = valueOf(shuffled.scores, metric);
    const double hard = valueOf(strict.scores, metric);
    if (std::isnan(easy + hard)) return {};
    const Interval interval = strict.intervals.contains(metric) ? strict.intervals.at(metric) : Interval{hard, hard};
    const bool flatters = lead(metric, easy, interval.low) > 0 && lead(metric, easy, interval.high) > 0;
    return fmt::format("{} is {} on shuffled folds and {} on {}. {}", titleOf(metric, 0), formatScore(metric, easy),
                       formatScore(metric, hard), strict.describeSplit(),
                       flatters ? gapMeaning(*strict.experiment.split)
                                : "Shuffling does not measurably flatter the model here.");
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

std::string baselineName(Kind kind) {
    return hasClasses(kind) ? "majority class" : kind == Kind::Regression ? "mean" : "random order";
}

std::string formatScore(Metric metric, double value) {
    if (std::isnan(value)) return "undefined";
    if (metric == Metric::Accuracy || metric == Metric::Top1Slowdown || metric == Metric::Top5Slowdown)
        return formatFixed(100 * value, 1) + '%';
    const bool hasUnit = metric == Metric::Rmse || metric == Metric::Mae;
    return hasUnit || std::abs(value) >= 100 ? formatRounded(value, 4) : formatFixed(value, 3);
}

std::string formatInterval(Metric metric, const Intervals& intervals) {
    const auto found = intervals.find(metric);
    if (found == intervals.end()) return {};
    return fmt::format("{} to {}", formatScore(metric, found->second.low), formatScore(metric, found->second.high));
}

Verdict verdictOf(const Run& run) {
    if (std::isnan(valueOf(run.scores, run.headline())))
        return {.sentence = run.baseline.empty()
                                ? "There is no score: no task has enough held-out rows that differ."
                                : fmt::format("{} gives every row of a task the same score, so it ranks nothing.",
                                              run.modelName())};
    const Verdict::Standing standing = standingOf(run);
    Verdict verdict{standing, comparisonOf(run, standing), {splitsNote(run), picksNote(run), noiseNote(run)}};
    std::erase(verdict.notes, "");
    return verdict;
}

} // namespace core
