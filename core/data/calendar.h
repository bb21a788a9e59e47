#pragma once

#include "core/base/json.h"
#include "core/data/column.h"

namespace core {

/// The features that stand in for a column of times. Each depends on its own row's time alone, so new rows get them
/// just as the training rows did.
struct Calendar {
    enum class Part { Weekday, Month, DayOfYear, Hour, Trend };
    /// What the column's values are.
    enum class Unit {
        Days,         ///< Since 1970, as in a column of dates or of clock times.
        Seconds,      ///< Since 1970.
        Milliseconds, ///< Since 1970.
        Digits,       ///< 20240131.
        Unknown,      ///< Such as a year or a step's number. They give only the trend.
    };

    std::string column;
    Unit unit = Unit::Unknown;
    std::vector<Part> parts;

    /// With the parts that tell these times apart: monthly data has no weekday, and daily data no hour.
    [[nodiscard]] static Calendar of(const Column& times);

    /// Such as "weekday(date)".
    [[nodiscard]] std::string nameOf(Part part) const;
    /// A column for each part, in which only these rows are filled in. The weekday, month and hour are categories.
    [[nodiscard]] std::vector<Column> columnsFor(const Column& times, IndexSpan rows) const;
    /// Days since 1970 or, if the unit is unknown, the value itself.
    [[nodiscard]] double daysOf(double value) const;

    [[nodiscard]] JsonValue toJson() const;
    /// Throws a std::exception if it is not what toJson gives.
    [[nodiscard]] static Calendar fromJson(const JsonValue& json);
};

/// Whether `name` is that of a calendar part of this column.
[[nodiscard]] bool isCalendarPartOf(const std::string& name, const std::string& column);

} // namespace core
