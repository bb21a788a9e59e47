#include "core/data/checks.h"
#include "core/report/diagnosis.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

constexpr double largestFloat = std::numeric_limits<float>::max();
constexpr std::size_t windowRows = 9;
constexpr std::size_t windowColumns = 9;

/// A magnitude of 0 has no place on a logarithmic axis.
void addPoint(Series& series, double x, const ValueRange& range) {
    if (range.magnitude() == 0) return;
    series.x.push_back(x);
    series.y.push_back(range.magnitude());
}

Series bySteps(const Evidence& evidence) {
    Series series;
    for (const StepRange& entry : evidence.ranges) addPoint(series, double(entry.step), entry.range);
    return series;
}

/// The largest so far, since masks and labels in between would hide the trend. The failed operation is at 0.
Series byOperations(const Evidence& evidence) {
    Series series;
    ValueRange seen;
    for (auto x = -double(evidence.operations.size()); const TracedOperation& operation : evidence.operations) {
        for (const TracedArgument& argument : operation.arguments) seen.add(argument.range);
        addPoint(series, ++x, seen);
    }
    return series;
}

Axis axisFrom(std::string title, std::size_t first, std::size_t count, bool reversed) {
    Axis axis{.title = std::move(title), .reversed = reversed, .whole = true};
    for (std::size_t at = 0; first > 0 && at < count; ++at) axis.labels.push_back(fmt::format("{}", first + at));
    return axis;
}

void showTensor(Figure& figure, const Finding& finding) {
    const Snapshot& tensor = *finding.evidence->tensor;
    const bool isWhole = tensor.values.size() ==
                         std::reduce(tensor.shape.begin(), tensor.shape.end(), std::size_t{1}, std::multiplies());
    figure.title =
        fmt::format("{} of {}, {}", inQuotes(finding.argument), finding.operation, formatShape(tensor.shape));
    figure.caption = tensor.bad.empty() ? "Its values passed the checks." : "A cross marks each bad value.";
    if (!isWhole) figure.caption += fmt::format(" Shown: {} × {}.", tensor.rows, tensor.columns);
    figure.x = axisFrom(tensor.shape.size() > 2 ? "The other axes, flattened" : "Axis 1", tensor.firstColumn,
                        tensor.columns, false);
    figure.y = axisFrom("Axis 0", tensor.firstRow, tensor.rows, true);
    figure.grid = Grid{.title = "Value", .columns = tensor.columns, .values = tensor.values, .marked = tensor.bad};
    for (double& value : figure.grid->values)
        if (!std::isfinite(value)) value = undefined;
}

/// `length` or fewer of 0 to whole - 1, around `centre`.
Indices around(std::size_t centre, std::size_t length, std::size_t whole) {
    Indices window = allIndices(std::min(length, whole));
    const std::size_t first = std::min(centre - std::min(centre, length / 2), whole - window.size());
    for (std::size_t& index : window) index += first;
    return window;
}

void showCells(Figure& figure, const Table& table, std::size_t badRow, std::size_t badColumn) {
    const Indices columns = around(badColumn, windowColumns, table.columns.size());
    figure.title = "The cells around it";
    figure.caption = "A cross marks each bad cell. Text and missing cells are blank.";
    figure.x = {.title = "Column", .labels = gather(table.columnNames(), columns)};
    figure.y = {.title = "Line", .reversed = true};
    Grid& grid = figure.grid.emplace(Grid{.title = "Value", .columns = columns.size(), .printsValues = true});
    for (const std::size_t row : around(badRow, windowRows, table.rows())) {
        figure.y.labels.push_back(fmt::format("{}", table.lines[row]));
        for (const std::size_t index : columns) {
            const Column& column = table.columns[index];
            const double value = column.type == ColumnType::Text ? undefined : column.values[row];
            const bool overflows = !std::isnan(value) && !fitsFloat(value);
            if (overflows || column.strayAt(row) || (row == badRow && index == badColumn))
                grid.marked.push_back(grid.values.size());
            grid.values.push_back(overflows ? undefined : value);
        }
    }
}

} // namespace

Figure rangeFigure(const Finding& finding) {
    Figure figure{.name = "value_range",
                  .title = "Largest value by step",
                  .caption = "This check failed outside the steps of training.",
                  .x = {.title = finding.layer.empty() ? "Round" : "Step (one batch)", .whole = true},
                  .y = {.title = "Largest absolute value", .logarithmic = true}};
    if (!finding.evidence || finding.evidence->ranges.empty()) return figure;
    const Evidence& evidence = *finding.evidence;
    // A network that fails at once has too few steps to draw, but many operations.
    const bool isEarly = evidence.ranges.size() < 3 && !finding.layer.empty();
    const Series steps = isEarly ? byOperations(evidence) : bySteps(evidence);
    if (steps.x.empty()) return figure;
    if (isEarly) {
        figure.title = "Largest value so far, by operation";
        figure.x.title = "Operations from the failure";
    }

    const double failed = isEarly ? 0 : double(evidence.operations.back().step);
    const double peak = std::ranges::max(steps.y);
    const bool overflowed = finding.kind == FindingKind::NonFinite && peak > std::sqrt(std::sqrt(largestFloat));
    figure.caption = overflowed ? "The values grew until float32 could not hold them."
                                : "The values were of ordinary size until the check failed.";
    figure.series = {steps, {.style = Series::Style::Points, .x = steps.x, .y = steps.y}};
    if (overflowed)
        figure.series.push_back({"Limit of float32",
                                 Series::Style::Dashed,
                                 referenceColour,
                                 {steps.x.front(), failed},
                                 {largestFloat, largestFloat}});
    figure.series.push_back(
        {"Failure", Series::Style::Crosses, alertColour, {failed}, {overflowed ? largestFloat : steps.y.back()}});

    return figure;
}

Figure valuesFigure(const Finding& finding, const Table& table) {
    Figure figure{.name = "bad_values", .title = "Offending values", .caption = "This finding has no values to show."};
    const std::optional<std::size_t> column = table.find(finding.location.column);
    if (finding.evidence && finding.evidence->tensor && !finding.evidence->tensor->values.empty())
        showTensor(figure, finding);
    else if (finding.row && column)
        showCells(figure, table, *finding.row, *column);
    return figure;
}

} // namespace core
