#include "core/metrics/statistics.h"
#include "core/report/answers/answers.h"
#include "core/report/report_chapters.h"
#include "core/tuning/analysis/task_weights.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>
#include <span>

namespace core {
namespace {

constexpr std::size_t mostSearchPlots = 4;
/// With more tasks, the names on a grid of them cannot be read.
constexpr std::size_t mostCrossedTasks = 16;

Sheet withoutColumn(const Sheet& sheet, std::string_view name) {
    const auto found = std::ranges::find(sheet.header, name);
    if (found == sheet.header.end()) return sheet;
    const std::ptrdiff_t place = found - sheet.header.begin();
    Sheet rest = sheet;
    rest.header.erase(rest.header.begin() + place);
    rest.cell = [cell = sheet.cell, place](std::size_t row, std::size_t column) {
        return cell(row, column < std::size_t(place) ? column : column + 1);
    };
    return rest;
}

std::string plainGain(const tuning::TunedLog& log, const tuning::Overview& overview) {
    if (std::isnan(log.leastBest())) return summaryOf(log, overview);
    Numbers gains;
    for (const tuning::TaskProgress& progress : overview.tasks)
        if (progress.gain > 0 && progress.verdict != tuning::Convergence::Sorted) gains.push_back(progress.gain);
    const double gain = gains.empty() ? undefined : quantile(gains, 0.5);
    const std::string against =
        gain >= 1.05 ? fmt::format("{} times better than the first trials", formatFixed(gain, 1)) : "";
    const tuning::TunedTask& task = log.tasks.front();
    if (log.tasks.size() == 1)
        return fmt::format("The best {} that tuning found is {}{}{}.",
                           task.trials.inSeconds ? "time" : task.trials.costName, task.spell(task.best()),
                           against.empty() ? "" : ", which is ", against);
    return fmt::format("Tuning found a working configuration for {} of {}.{}",
                       std::ranges::count_if(log.tasks, &tuning::TunedTask::hasWinner),
                       counted(log.tasks.size(), "task"),
                       against.empty() ? "" : fmt::format(" In a typical task it is {}.", against));
}

std::string plainOutlook(const tuning::TunedLog& log, const tuning::Overview& overview) {
    std::size_t trials = 0;
    std::size_t failed = 0;
    for (const tuning::TunedTask& task : log.tasks) {
        trials += task.profile.trials;
        failed += task.profile.failed;
    }
    std::string text = fmt::format("The log has {}{}.", counted(trials, "trial"),
                                   failed > 0 ? ", with " + counted(failed, "failure") : "");
    for (const auto& [verdict, state] :
         {std::pair(tuning::Convergence::Converged, "has levelled off"),
          {tuning::Convergence::Improving, "was still improving, so more trials may pay"},
          {tuning::Convergence::TooFew, "is too short to tell whether more trials would pay"}})
        if (const auto count = std::size_t(std::ranges::count(overview.tasks, verdict, &tuning::TaskProgress::verdict)))
            text +=
                fmt::format(" {} search {}.",
                            log.tasks.size() == 1 ? "The" : fmt::format("In {} the", counted(count, "task")), state);
    return text;
}

DataChapter winnersChapter(const tuning::TunedLog& log, const Numbers& weights) {
    const tuning::Overview overview = overviewOf(log, weights);
    DataChapter chapter{.heading = "Best configurations",
                        .findings = {plainGain(log, overview), plainOutlook(log, overview), overview.caution},
                        .warnings = overview.alerts};
    addText(chapter.passages, Passage::Role::Verdict, summaryOf(log, overview));
    addText(chapter.passages, Passage::Role::Note, overview.caution);
    addTable(chapter.passages, withoutColumn(overviewSheet(log, overview), "configuration"), SIZE_MAX);
    addText(
        chapter.passages, Passage::Role::Note,
        "The gain sets the best against the median of the first ten successes. The late gain is what the later half "
        "of the trials added, and under 1% counts as converged.");
    const Sheet winners = withoutColumn(winnersSheet(log, log.tasks.size() == 1 ? 5 : 1), "line");
    addTable(chapter.passages, withoutColumn(winners, log.tasks.size() == 1 ? "task" : "rank"), SIZE_MAX);
    if (const Strings constants = constantKnobs(log); !constants.empty())
        addText(chapter.passages, Passage::Role::Note, fmt::format("In every trial: {}.", joined(constants, "; ")));
    for (std::size_t task = 0; task < log.tasks.size() && chapter.figures.size() < mostSearchPlots; ++task) {
        Figure figure = searchFigure(log.tasks[task]);
        figure.name += fmt::format("_{}", task);
        chapter.add(std::move(figure));
    }
    return chapter;
}

/// Nothing if the tasks share no configuration.
std::optional<DataChapter> acrossChapter(const tuning::TunedLog& log, const Numbers& weights, const Control& control) {
    tuning::Portability across;
    try {
        across = portabilityOf(log, tuning::Compromise::Mean, weights, control);
    } catch (const InputError&) {
        return std::nullopt;
    }
    DataChapter chapter{.heading = "One configuration for all tasks", .warnings = across.warnings};
    if (across.common > 0)
        chapter.findings = {
            fmt::format("If all tasks must share one configuration, they lose {}% on average and {}% at worst.",
                        formatFixed(100 * (across.portfolios.front().mean - 1), 1),
                        formatFixed(100 * (across.portfolios.front().worst - 1), 1))};
    addText(chapter.passages, Passage::Role::Verdict, summaryOf(across));
    if (across.portfolios.empty()) return chapter;
    addTable(chapter.passages, portfoliosSheet(log, across));
    addTable(chapter.passages, lossesSheet(log, across), SIZE_MAX);
    addText(chapter.passages, Passage::Role::Note,
            "What each task loses against its own best, if it must choose from a set of that size.");
    if (log.tasks.size() <= mostCrossedTasks) chapter.add(transferFigure(log, across));
    return chapter;
}

DataChapter changesChapter(const tuning::TunedLog& log, const RelatedFile& earlier, const Control& control) {
    DataChapter chapter{.heading = "Before and after", .warnings = earlier.warnings};
    try {
        const auto before =
            tuning::TunedLog::of(std::make_shared<const Dataset>(makeDataset(earlier.table, earlier.roles)), control);
        const tuning::LogDiff diff = diffLogs(before, log);
        append(chapter.warnings, diff.warnings);
        chapter.findings = {"It was compared with an earlier log. " + summaryOf(diff)};
        addText(chapter.passages, Passage::Role::Verdict, summaryOf(diff));
        addTable(chapter.passages, diffSheet(log, diff), SIZE_MAX);
        addText(
            chapter.passages, Passage::Role::Note,
            fmt::format("The earlier log is {}. The ratio is after over before, and low and high are its 95% interval.",
                        std::filesystem::path(earlier.table->sources.front().path).filename().string()));
        // The tasks that have become slower come first.
        std::vector<tuning::TaskChange> shown = diff.tasks;
        std::ranges::stable_partition(shown, &tuning::TaskChange::failsCheck);
        for (const tuning::TaskChange& change : std::span(shown).first(std::min(shown.size(), mostSearchPlots))) {
            Figure figure = searchFigure(log.tasks[change.after], &before.tasks[change.before]);
            figure.name += fmt::format("_{}", change.after);
            chapter.add(std::move(figure));
        }
    } catch (const InputError& error) {
        chapter.findings = {"No comparison with the earlier log could be made."};
        chapter.warnings.push_back(fmt::format("The two logs do not match. {}", error.what()));
    }
    return chapter;
}

/// Nothing unless some trials have two measurements.
std::optional<DataChapter> tradeOffChapter(const tuning::TunedLog& log, const std::string& chosenTask) {
    const std::vector<Measurement> objectives = tuning::usualObjectives(*log.data);
    if (objectives.size() < 2) return std::nullopt;
    const auto chosen = std::ranges::find(log.tasks, chosenTask, &tuning::TunedTask::name);
    const std::size_t task = chosen == log.tasks.end() ? log.largestTask() : std::size_t(chosen - log.tasks.begin());
    const tuning::TradeOff front = tradeOffOf(log, task, objectives);
    if (front.front.empty()) return std::nullopt;
    DataChapter chapter{.heading = "Trade-off", .warnings = front.warnings};
    addText(chapter.passages, Passage::Role::Verdict, summaryOf(front));
    addText(chapter.passages, Passage::Role::Note,
            fmt::format("The front is the trials that no other beats in both.{}",
                        log.tasks.size() > 1 ? fmt::format(" It is of the task {}.", inQuotes(log.tasks[task].name()))
                                             : ""));
    addTable(chapter.passages, tradeOffSheet(log, front), 10);
    chapter.add(tradeOffFigure(log, front));
    return chapter;
}

} // namespace

std::vector<DataChapter> logChapters(const SharedDataset& data, const TuningChoices& choices, const Control& control) {
    if (!data || !data->isTrialLog()) return {};
    tuning::TunedLog log;
    try {
        log = tuning::TunedLog::of(data, control);
    } catch (const InputError&) {
        return {}; // Its trials are no configurations: they have no knobs, or are blocks of rows.
    }
    Strings warnings;
    const Numbers weights = choices.weights.empty() ? Numbers{} : taskWeights(log, choices.weights.front(), warnings);
    std::vector chapters{winnersChapter(log, weights)};
    append(chapters.front().warnings, warnings);
    if (!choices.baseline.empty()) chapters.push_back(changesChapter(log, choices.baseline.front(), control));
    // The weights are of the log's own tasks.
    const SharedDataset split = tuning::TunedLog::withFilesAsTasks(data);
    if (auto across = split == data ? acrossChapter(log, weights, control)
                                    : acrossChapter(tuning::TunedLog::of(split, control), {}, control))
        chapters.push_back(std::move(*across));
    if (auto front = tradeOffChapter(log, choices.task)) chapters.push_back(std::move(*front));
    return chapters;
}

} // namespace core
