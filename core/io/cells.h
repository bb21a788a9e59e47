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
