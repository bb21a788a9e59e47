#pragma once

#include "core/base/types.h"

#include <optional>
#include <string_view>
#include <type_traits>

/// Text helpers. All text is UTF-8, and nothing here depends on the process's locale.
namespace core {

/// The shortest text that reads back as exactly `value`.
[[nodiscard]] std::string formatNumber(double value);
/// As C's "%.*f".
[[nodiscard]] std::string formatFixed(double value, int decimals);
/// For people: about `digits` significant digits, and "undefined" for NaN.
[[nodiscard]] std::string formatRounded(double value, int digits = 3);
/// A duration in the unit that suits it, such as "554 µs".
[[nodiscard]] std::string formatSeconds(double seconds);
/// The number that all of `text` spells in C's notation, with or without a plus sign.
[[nodiscard]] std::optional<double> parsePlainNumber(std::string_view text);

/// "1 row" or "2,000 rows". The plural is the singular with an s, unless it is given.
[[nodiscard]] std::string counted(std::size_t count, std::string_view singular, std::string_view plural = {});
/// `text` in double quotes for a message, cut short if it is long.
[[nodiscard]] std::string inQuotes(std::string_view text);
/// "a, b, c", or "a, b and 5 more" past `most` items.
[[nodiscard]] std::string listed(const Strings& items, std::size_t most = 10);
[[nodiscard]] std::string listed(IndexSpan numbers, std::size_t most = 10);
[[nodiscard]] std::string joined(const Strings& items, std::string_view separator);

/// Without leading and trailing white space, no-break spaces included.
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// A key under which texts that differ only in letter case are equal, in any script: Unicode's case folding,
/// which is mostly lower case. Text that is no UTF-8 is its own key.
[[nodiscard]] std::string caseKey(std::string_view text);
[[nodiscard]] bool equalIgnoringCase(std::string_view a, std::string_view b);
/// ` Did you mean "x"?` for the candidate nearest to `word`, or nothing if none is near.
[[nodiscard]] std::string didYouMean(std::string_view word, const Strings& candidates);

} // namespace core
