#include "core/report/tables.h"

#include "core/base/parallel.h"
#include "core/base/sheet_columns.h"
#include "core/report/decision_tables.h"
#include "core/validation/verdict.h"

#include <cmath>

namespace core {
namespace {

using Line = std::vector<Cell>;

/// Per row of the table, the value of its sample. `values` has one for each of `samples`.
Numbers byRow(const Dataset& data, IndexSpan samples, NumberSpan values) {
    Numbers cells(data.table->rows(), undefined);
    for (std::size_t at = 0; at < samples.size(); ++at)
        for (const std::size_t row : data.rowsOf(samples[at])) cells[row] = values[at];
    return cells;
}

/// Class indices become the labels that the user wrote.
SheetColumn labelColumn(const SharedDataset& data, std::string name, Numbers values) {
    SheetColumn column = SheetColumn::of(std::move(name), std::move(values));
    if (!hasClasses(data->kind)) return column;
    return {column.name, [data, index = column.cell](std::size_t row) {
                const double value = std::get<double>(index(row));
                return std::isnan(value) ? std::string() : data->classes[std::size_t(value)];
            }};
}

/// The columns that tell a row from the others: its id, block, task and cost, and its line in the file.
void addContext(std::vector<SheetColumn>& columns, const Dataset& data) {
    const SharedTable& table = data.table;
    const auto copy = [&](const std::string& title, const std::string& name) {
        if (name.empty()) return;
        columns.push_back({title, [table, index = table->require(name)](std::size_t row) {
                               return table->columns[index].text(row);
                           }});
    };
    copy("id", data.roles.id);
    copy("time", data.roles.time);
    copy("block", data.roles.block);
    if (data.tasks.names.size() > 1) copy("task", data.roles.task);
    if (data.isTrialLog())
        columns.push_back(SheetColumn::of("cost", byRow(data, allIndices(data.size()), data.targets)));
    columns.push_back({"line", [table](std::size_t row) { return double(table->lines[row]); }});
}

/// The part of rowsSheet that is of the test file, if there is one, with its rows numbered from 0.
Sheet judgedFileSheet(const SharedRun& run) {
    const Sheet all = rowsSheet(run);
    const std::size_t first = run->data->table->firstTestRow();
    return {all.header, all.rows - first, [all, first](std::size_t row, std::size_t column) {
                return column == 0 ? Cell(double(row)) : all.cell(first + row, column);
            }};
}

/// The positions in `run.tested`, whose samples may be in the order of time.
Indices inFileOrder(const Run& run) {
    Indices positions = allIndices(run.tested.size());
    std::ranges::sort(positions, {}, [&](std::size_t at) { return run.data->firstRow(run.tested[at]); });
    return positions;
}

/// Per tested sample, the mean threshold of the folds that tested it.
Numbers testedThresholds(const Run& run) {
    Numbers sums(run.data->size());
    Numbers counts(sums.size());
    for (const SharedFold& fold : run.folds)
        for (const std::size_t sample : fold->samples) {
            sums[sample] += fold->predictions.threshold.value;
            ++counts[sample];
        }
    for (const std::size_t sample : run.tested) sums[sample] /= counts[sample];
    return gather(sums, run.tested);
}

} // namespace

Sheet rowsSheet(const SharedRun& run) {
    const Dataset& data = *run->data;
    const Aggregate& rows = run->rows;
    std::vector<SheetColumn> columns{
        {"row", [](std::size_t row) { return double(row); }},
        labelColumn(run->data, "truth", byRow(data, allIndices(data.size()), truthOf(data))),
        labelColumn(run->data, "prediction",
                    byRow(data, run->tested, hasClasses(data.kind) ? rows.votes : rows.means))};
    if (!rows.low.empty()) {
        columns.push_back(SheetColumn::of("low", byRow(data, run->tested, rows.low)));
        columns.push_back(SheetColumn::of("high", byRow(data, run->tested, rows.high)));
    }
    columns.push_back(SheetColumn::of("spread", byRow(data, run->tested, rows.spreads)));
    Numbers positions(run->tested.size());
    std::iota(positions.begin(), positions.end(), 0.0);
    const auto shared = std::make_shared<const Numbers>(byRow(data, run->tested, positions));
    for (std::size_t index = 0; index < data.classes.size(); ++index)
        columns.push_back({"p_" + data.classes[index], [run, shared, index](std::size_t row) {
                               const double position = (*shared)[row];
                               return std::isnan(position)
                                          ? undefined
                                          : run->rows.probabilities.probability(std::size_t(position), index);
                           }});
    if (run->experiment.decision.costs())
        columns.push_back(SheetColumn::of("threshold", byRow(data, run->tested, testedThresholds(*run))));
    columns.push_back(SheetColumn::of("error", byRow(data, run->tested, sampleErrors(*run))));
    addContext(columns, data);
    return sheetOfColumns(data.table->rows(), std::move(columns));
}

Sheet foldsSheet(const Run& run) {
    Strings header{"repeat", "fold", "train_rows", "test_rows", "rounds"};
    for (const auto& [metric, value] : run.scores) header.push_back(metricNames(metric));
    const bool hasThreshold = run.experiment.decision.setsThreshold();
    if (hasThreshold) header.emplace_back("threshold");
    std::vector<Line> lines;
    for (std::size_t index = 0; index < run.folds.size(); ++index) {
        const FoldResult& fold = *run.folds[index];
        const auto tested = double(run.data->rowsOf(fold.samples).size());
        Line line{double(fold.repeat), double(fold.fold),
                  fold.model ? double(run.data->rowsOf(fold.trained(*run.data)).size()) : undefined, tested,
                  fold.model && fold.model->card().roundsKept > 0 ? double(fold.model->card().roundsKept) : undefined};
        for (const auto& [metric, value] : run.scores) line.emplace_back(valueOf(run.foldScores[index], metric));
        if (hasThreshold) line.emplace_back(fold.predictions.threshold.value);
        lines.push_back(std::move(line));
    }
    return Sheet::fromRows(header, std::move(lines));
}

Sheet tasksSheet(const Run& run) {
    Strings header{"task", "trials", "failed", "skipped_folds", "tied_with_best"};
    for (const auto& [metric, value] : run.scores)
        for (const char* suffix : {"", "_low", "_high", "_random", "_ceiling"})
            header.push_back(metricNames(metric) + suffix);
    std::vector<Line> lines;
    for (std::size_t index = 0; index < run.tasks.size(); ++index) {
        const TaskResult& task = run.tasks[index];
        Line line{run.data->tasks.names[index], double(task.samples), double(task.failed), double(task.skippedFolds),
                  task.ceiling.empty() ? undefined : double(task.tiedWithBest.size())};
        for (const auto& [metric, value] : run.scores) {
            const Interval interval = task.intervals.contains(metric) ? task.intervals.at(metric) : Interval{};
            line.insert(line.end(), {valueOf(task.scores, metric), interval.low, interval.high,
                                     valueOf(task.baseline, metric), valueOf(task.ceiling, metric)});
        }
        lines.push_back(std::move(line));
    }
    return Sheet::fromRows(header, std::move(lines));
}

Sheet summarySheet(const Run& run) {
    Strings header{"metric", run.describeSplit(), "95% interval"};
    std::vector<const Scores*> others;
    const auto compareWith = [&](const std::string& title, const Scores& scores) {
        header.push_back(title);
        others.push_back(&scores);
    };
    if (run.counterpart) compareWith(run.counterpart->describeSplit(), run.counterpart->scores);
    compareWith(baselineName(run), run.baseline);
    if (!run.ceiling.empty()) compareWith("noise ceiling", run.ceiling);
    std::vector<Line> lines;
    for (const auto& [metric, value] : run.scores) {
        Line line{titleOf(metric, run.experiment.model.at), formatScore(metric, value),
                  formatInterval(metric, run.intervals)};
        for (const Scores* scores : others) line.emplace_back(formatScore(metric, valueOf(*scores, metric)));
        lines.push_back(std::move(line));
    }
    return Sheet::fromRows(header, std::move(lines));
}

Sheet taskSummarySheet(const Run& run) {
    const auto hasInterval = [&](Metric metric) { return metric == Metric::ARecall || metric == run.headline(); };
    Strings header{"task", "trials", "failed"};
    for (const auto& [metric, value] : run.scores) {
        header.push_back(titleOf(metric, run.experiment.model.at));
        if (hasInterval(metric)) header.emplace_back("95% interval");
        if (metric == Metric::ARecall) header.emplace_back("random");
    }
    std::vector<Line> lines;
    for (std::size_t index = 0; index < run.tasks.size(); ++index) {
        const TaskResult& task = run.tasks[index];
        Line line{run.data->tasks.names[index], double(task.samples), double(task.failed)};
        for (const auto& [metric, value] : run.scores) {
            line.emplace_back(valueOf(task.scores, metric));
            if (hasInterval(metric)) line.emplace_back(formatInterval(metric, task.intervals));
            if (metric == Metric::ARecall) line.emplace_back(valueOf(task.baseline, metric));
        }
        lines.push_back(std::move(line));
    }
    return Sheet::fromRows(header, std::move(lines));
}

Strings writeRunTables(const SharedRun& run, const std::filesystem::path& folder, const Control& control) {
    Strings paths{folder / "rows.csv", folder / "predictions.csv", folder / "folds.csv"};
    if (!run->tasks.empty()) paths.push_back(folder / "tasks.csv");
    parallelFor(paths.size(), control, [&](std::size_t index, const Control& own) {
        if (index == 1)
            run->rows.save(folder, inFileOrder(*run));
        else
            writeCsv(paths[index],
                     index == 0   ? judgedFileSheet(run)
                     : index == 2 ? foldsSheet(*run)
                                  : tasksSheet(*run),
                     own);
    });
    if (run->experiment.decision.interval)
        writeCsv(paths.emplace_back(folder / "coverage.csv"), coverageSheet(coverageBySlice(*run, control)),
                 control.quiet());
    return paths;
}

} // namespace core
