#include "core/validation/result_checks.h"

#include "core/tensor/trace.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

constexpr std::size_t mostNamedLines = 5;

void pointAt(Finding& finding, const Table& table, std::size_t row) {
    finding.row = row;
    finding.location = table.locate(row);
}

[[noreturn]] void failIn(const FoldResult* fold, Stage stage, Finding finding) {
    finding.stage = stageNames(stage);
    if (fold) {
        finding.repeat = fold->repeat;
        finding.fold = fold->fold;
    }
    throw CheckFailure(std::move(finding));
}

std::optional<Finding> findingOf(Metric metric, double value) {
    constexpr double rounding = 1e-9;
    const MetricInfo& info = infoOf(metric);
    if (std::isinf(value)) return nonFiniteFinding("score", metricNames(metric), {1, 1, {}, value}, Origin::Produced);
    if (value < info.lowest - rounding || value > info.highest + rounding)
        return findingAbout("score", FindingKind::Value, metricNames(metric),
                            fmt::format("is {}, but must be from {} to {}", value, info.lowest, info.highest));
    return std::nullopt;
}

} // namespace

void checkPredictions(const Predictions& predictions, std::size_t width, const Table& table, IndexSpan rows) {
    try {
        Trace trace;
        trace.begin(Stage::Predictions, "predict");
        trace.expectShape("predictions", {rows.size(), width}, {predictions.rows(), predictions.width});
        trace.produced("predictions", predictions.values, {rows.size(), width});
    } catch (CheckFailure& failure) {
        Finding& finding = failure.finding;
        if (finding.values) pointAt(finding, table, rows[finding.values->position.front()]);
        throw;
    }
}

void checkPredictions(const Predictions& predictions, const Model& model, const Dataset& data, IndexSpan samples) {
    checkPredictions(predictions, model.card().width(), *data.table,
                     gather(data.rows, gather(data.rowStarts, samples)));
}

void reportRefusal(const RecorderError& error, const Run& run, const FoldResult* fold) {
    Finding finding{.kind = error.fault == RecorderFault::BadShape ? FindingKind::Shape : FindingKind::Value,
                    .operation = fold ? "record" : "aggregate",
                    .argument = error.fault == RecorderFault::BadShape || error.fault == RecorderFault::BadValue
                                    ? "predictions"
                                    : "rows"};
    std::string problem = error.what();
    if (!error.rows.empty() && error.fault != RecorderFault::BadRow) {
        // The recorder's numbers for the rows mean nothing to a user, who knows lines.
        Indices rows;
        for (const std::int64_t place : error.rows)
            if (rows.size() < mostNamedLines) rows.push_back(run.data->firstRow(run.tested.at(place)));
        problem = fmt::format("{}: {}{}", problem.substr(0, problem.find(':')), run.data->table->describeLines(rows),
                              rows.size() < error.rows.size() ? ", among others." : ".");
        pointAt(finding, *run.data->table, rows.front());
    }
    finding.message = fmt::format("{} ({}): {}", finding.operation, recorderFaultNames(error.fault), problem);
    failIn(fold, Stage::Recorder, std::move(finding));
}

void checkScores(const Run& run) {
    for (std::size_t index = 0; index < run.foldScores.size(); ++index)
        for (const auto& [metric, value] : run.foldScores[index])
            if (std::optional<Finding> finding = findingOf(metric, value))
                failIn(run.folds[index].get(), Stage::Metrics, *std::move(finding));
}

} // namespace core
