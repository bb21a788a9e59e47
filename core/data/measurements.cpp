#include "core/data/measurements.h"

#include <algorithm>

namespace core {

Direction directionOf(std::string_view measurement) {
    const std::string name = caseKey(measurement);
    const auto endsInOneOf = [&](std::initializer_list<std::string_view> ends) {
        return std::ranges::any_of(
            ends, [&](std::string_view end) { return name == end || name.ends_with('_' + std::string(end)); });
    };
    if (endsInOneOf({"time", "latency", "energy", "power", "loss"}) || name == "cost") return Direction::Minimize;
    if (endsInOneOf({"fitness", "per_second", "gflops", "tflops", "gflop/s", "tflop/s", "gb/s", "tb/s", "gflops/w",
                     "tflops/w", "gflop/j", "tflop/j"}))
        return Direction::Maximize;
    return Direction::Unknown;
}

std::optional<Measurement> declaredMeasurement(const Table& table, const std::string& column, std::size_t row) {
    if (const Task* task = table.taskOf(row); task && column == table.impliedRoles.cost)
        return Measurement{column, task->direction, task->inSeconds};
    const auto found = std::ranges::find(table.measurements, column, &Measurement::name);
    return found == table.measurements.end() ? std::nullopt : std::optional(*found);
}

bool costInSeconds(const Dataset& data, std::size_t sample) {
    const std::optional<Measurement> cost = declaredMeasurement(*data.table, data.roles.cost, data.firstRow(sample));
    return cost && cost->inSeconds;
}

std::vector<Measurement> measurementsOf(const Dataset& data) {
    if (!data.isTrialLog()) return {};
    std::vector<Measurement> all{{data.roles.cost, data.directions.front(), costInSeconds(data, 0)}};
    for (const Column& column : data.table->columns)
        if (column.type == ColumnType::Number && std::ranges::count(data.roles.measurements, column.name) > 0)
            all.push_back(declaredMeasurement(*data.table, column.name, data.firstRow(0))
                              .value_or(Measurement{column.name, directionOf(column.name)}));
    return all;
}

void appendMeasurement(Table& log, Measurement measurement, Numbers values) {
    while (std::ranges::find(log.columns, measurement.name, &Column::name) != log.columns.end())
        measurement.name += "_measured";
    values.resize(log.rows(), undefined);
    log.columns.push_back({measurement.name, ColumnType::Number, std::move(values)});
    log.impliedRoles.ignore.push_back(measurement.name);
    log.measurements.push_back(std::move(measurement));
}

} // namespace core
