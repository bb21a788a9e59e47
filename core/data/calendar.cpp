#include "core/data/calendar.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace core {
namespace {

using CalendarPart = Calendar::Part;

constexpr Names<CalendarPart, 5> calendarPartNames{"calendar part",
                                                   {"weekday", "month", "day_of_year", "hour", "trend"}};
constexpr Names<Calendar::Unit, 5> timeUnitNames{"unit of time",
                                                 {"days", "seconds", "milliseconds", "digits", "unknown"}};
constexpr double secondsPerDay = 86400;

double daysOfDigits(double digits) {
    if (!(digits >= 1900'01'01 && digits <= 2199'12'31) || digits != std::trunc(digits)) return undefined;
    const auto whole = int(digits);
    const auto date = std::chrono::year(whole / 10'000) / (whole / 100 % 100) / (whole % 100);
    return date.ok() ? double(std::chrono::sys_days(date).time_since_epoch().count()) : undefined;
}

Calendar::Unit unitOfTimes(const Column& times) {
    using enum Calendar::Unit;
    if (times.type != ColumnType::Number) return Days;
    const auto all = [&](const auto& holds) {
        return std::ranges::all_of(times.values, [&](double value) { return std::isnan(value) || holds(value); });
    };
    const auto isUnixTime = [](double seconds) { return seconds >= 5e8 && seconds < 4e9; }; // 1985 to 2096.
    if (all([](double value) { return !std::isnan(daysOfDigits(value)); })) return Digits;
    if (all(isUnixTime)) return Seconds;
    return all([&](double value) { return isUnixTime(value / 1000); }) ? Milliseconds : Unknown;
}

/// Monday, January and midnight are 0, and the first day of the year is 1.
double partAt(CalendarPart part, double days) {
    using namespace std::chrono;
    if (part == CalendarPart::Trend) return days;
    if (!(std::abs(days) < 1e7)) return undefined; // Beyond the years that chrono counts.
    const sys_seconds moment{seconds(std::llround(days * secondsPerDay))};
    const sys_days midnight = floor<std::chrono::days>(moment);
    const year_month_day date(midnight);
    switch (part) {
    case CalendarPart::Weekday: return weekday(midnight).iso_encoding() - 1;
    case CalendarPart::Month: return unsigned(date.month()) - 1;
    case CalendarPart::DayOfYear: return double((midnight - sys_days(date.year() / January / 1)).count() + 1);
    default: return double(floor<hours>(moment - midnight).count());
    }
}

Strings levelsOfPart(CalendarPart part) {
    if (part == CalendarPart::Weekday)
        return {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
    if (part == CalendarPart::Month)
        return {"January", "February", "March",     "April",   "May",      "June",
                "July",    "August",   "September", "October", "November", "December"};
    Strings hours;
    for (int hour = 0; part == CalendarPart::Hour && hour < 24; ++hour) hours.push_back(fmt::format("{:02}:00", hour));
    return hours;
}

/// The least time between two different ones of the ascending days.
double shortestStep(NumberSpan days) {
    double step = infinity;
    for (std::size_t at = 1; at < days.size(); ++at)
        if (days[at] > days[at - 1]) step = std::min(step, days[at] - days[at - 1]);
    return step;
}

} // namespace

Calendar Calendar::of(const Column& times) {
    Calendar calendar{times.name, unitOfTimes(times)};
    if (calendar.unit != Unit::Unknown) {
        Numbers days;
        for (const double value : times.values)
            if (!std::isnan(value)) days.push_back(calendar.daysOf(value));
        std::ranges::sort(days);
        const double step = shortestStep(days);
        // A cycle that is sampled no more often than it turns shows only by accident.
        using enum Part;
        for (const auto& [part, longestStep] : {std::pair(Weekday, 6.5), {Month, 360}, {DayOfYear, 27}, {Hour, 0.9}})
            if (step < longestStep &&
                std::ranges::any_of(
                    days, [&days, own = part](double day) { return partAt(own, day) != partAt(own, days.front()); }))
                calendar.parts.push_back(part);
    }
    calendar.parts.push_back(Part::Trend);
    return calendar;
}

std::string Calendar::nameOf(Part part) const {
    return fmt::format("{}({})", calendarPartNames(part), column);
}

double Calendar::daysOf(double value) const {
    switch (unit) {
    case Unit::Seconds: return value / secondsPerDay;
    case Unit::Milliseconds: return value / (1000 * secondsPerDay);
    case Unit::Digits: return daysOfDigits(value);
    default: return value;
    }
}

std::vector<Column> Calendar::columnsFor(const Column& times, IndexSpan rows) const {
    std::vector<Column> columns;
    for (const Part part : parts) {
        Column& made = columns.emplace_back(Column{
            .name = nameOf(part), .values = Numbers(times.values.size(), undefined), .levels = levelsOfPart(part)});
        if (!made.levels.empty()) made.type = ColumnType::Text;
        if (part == Part::Trend && unit != Unit::Unknown)
            made.type = unit == Unit::Days ? times.type : ColumnType::Date;
        for (const std::size_t row : rows) made.values[row] = partAt(part, daysOf(times.values[row]));
    }
    return columns;
}

JsonValue Calendar::toJson() const {
    Strings names;
    for (const Part part : parts) names.push_back(calendarPartNames(part));
    return {{"column", column}, {"unit", timeUnitNames(unit)}, {"parts", names}};
}

Calendar Calendar::fromJson(const JsonValue& json) {
    Calendar calendar{json.at("column").get<std::string>(), timeUnitNames.parse(json.at("unit").get<std::string>())};
    for (const std::string& name : json.at("parts").get<Strings>())
        calendar.parts.push_back(calendarPartNames.parse(name));
    return calendar;
}

bool isCalendarPartOf(const std::string& name, const std::string& column) {
    return std::ranges::any_of(calendarPartNames.words,
                               [&](std::string_view part) { return name == fmt::format("{}({})", part, column); });
}

} // namespace core
