#pragma once

#include "core/data/measurements.h"
#include "core/tuning/analysis/tuned_log.h"

namespace core::tuning {

/// One task's trials in several measurements.
struct TradeOff {
    std::size_t task = 0;
    std::vector<Measurement> objectives; ///< Each has a direction.
    std::vector<Numbers> results;        ///< Per trial, one per objective; none if it failed or lacks one.
    Indices front;                       ///< The trials that no other beats in all, best in the first objective first.
    Strings warnings;
};

/// An objective as the user writes it: a measurement's name, with ":min" or ":max" after it to say which is better.
[[nodiscard]] Measurement parseObjective(const std::string& text);

/// The cost and, if there is one, another measurement: energy, or else the first.
[[nodiscard]] std::vector<Measurement> usualObjectives(const Dataset& data);

/// So that a table needs no other roles: its objectives are measurements, and the first is the cost if it has none.
[[nodiscard]] Roles rolesForObjectives(const Table& table, Roles roles, const std::vector<Measurement>& objectives);

/// An objective without a direction takes the log's or else, with a warning, is minimized. Throws InputError for one
/// that the log does not measure, or that is named twice.
[[nodiscard]] TradeOff tradeOffOf(const TunedLog& log, std::size_t task, const std::vector<Measurement>& objectives);

} // namespace core::tuning
