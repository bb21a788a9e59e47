#pragma once

#include "core/data/dataset.h"

/// What was measured of a log's trials. A measurement is a column of numbers that can be the cost, and is no feature.
namespace core {

/// Which way a measurement of this name is better, for the names that tuners agree on.
[[nodiscard]] Direction directionOf(std::string_view measurement);

/// Of a trial log: its cost, then the other measurements in the order of their columns. Directions and units are those
/// of the first task.
[[nodiscard]] std::vector<Measurement> measurementsOf(const Dataset& data);

/// What a tuner's log says of this column in this row's task, if it is the log's cost or one of its measurements.
[[nodiscard]] std::optional<Measurement> declaredMeasurement(const Table& table, const std::string& column,
                                                             std::size_t row);

[[nodiscard]] bool costInSeconds(const Dataset& data, std::size_t sample);

/// Puts a measurement after a log's other columns. It gives way to one that has its name.
void appendMeasurement(Table& log, Measurement measurement, Numbers values);

} // namespace core
