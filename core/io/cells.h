#pragma once

#include "core/io/read_options.h"

/// What one cell of a table means.
namespace core {

/// Empty, NA, null, ? and the like, or one of the user's own words, as MissingWords matches them.
[[nodiscard]] bool isMissingWord(std::string_view cell, const Strings& ownWords = {});
/// "None" and dashes: missing among numbers, but a category among words.
[[nodiscard]] bool isMissingNumber(std::string_view cell);

/// A number as people write it: with this decimal mark ('.' or ','), and perhaps thousands separators, an exponent,
/// a percent sign (12% is 0.12), a currency sign or an accountant's brackets.
[[nodiscard]] std::optional<double> parseNumber(std::string_view cell, char decimalMark);

/// Days since 1970 of a date with an optional time of day. `order` matters only for dates such as 01/02/2024.
[[nodiscard]] std::optional<double> parseDate(std::string_view cell, DateOrder order);
/// The same for a date that starts with its year, as programs write them, and so has only one order.
[[nodiscard]] std::optional<double> parseYearFirst(std::string_view cell);
/// The same for the first day of a month that is written as 2024-01, 2024M01, 01/2024 or Jan 2024.
[[nodiscard]] std::optional<double> parseMonth(std::string_view cell);
/// The share of the day that has passed at a time such as 13:05, 13:05:30.5 or 1:05 PM.
[[nodiscard]] std::optional<double> parseClock(std::string_view cell);

/// The user's own markers of a missing cell. They match by meaning: -999 is -999.0, and letter case does not count.
class MissingWords {
public:
    explicit MissingWords(const Strings& words);

    [[nodiscard]] bool contains(double number) const;
    [[nodiscard]] bool contains(std::string_view cell, char decimalMark = '.') const;

private:
    Strings m_keys;
    Numbers m_numbers;
};

} // namespace core
