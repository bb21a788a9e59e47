#include "core/base/text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <memory>

namespace core {
namespace {

template <class... Format> std::string toChars(double value, Format... format) {
    std::array<char, 400> buffer; // The largest double has 309 digits before its point.
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format...).ptr};
}

std::size_t editDistance(std::string_view a, std::string_view b) {
    Indices row = allIndices(b.size() + 1);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

std::string withRemainder(const Strings& shown, std::size_t total) {
    return joined(shown, ", ") + (total > shown.size() ? fmt::format(" and {} more", total - shown.size()) : "");
}

/// Of a number that no double can hold: whether it is too small for one, and not too large.
bool isTiny(std::string_view number) {
    const std::string_view digits = number.substr(0, number.find_first_of("eE"));
    const double exponent = digits == number ? 0 : parsePlainNumber(number.substr(digits.size() + 1)).value_or(0);
    const std::size_t point = std::min(digits.find('.'), digits.size());
    return double(point) - double(digits.find_first_of("123456789")) + exponent < 0;
}

} // namespace

std::string formatNumber(double value) {
    const bool whole = std::abs(value) < 1e15 && value == std::trunc(value);
    return whole ? toChars(value, std::chars_format::fixed) : toChars(value);
}

std::string formatFixed(double value, int decimals) {
    return toChars(value, std::chars_format::fixed, decimals);
}

std::string formatRounded(double value, int digits) {
    if (std::isnan(value)) return "undefined";
    const double size = std::abs(value);
    if (size >= std::pow(10.0, digits - 1) && size < 1e9) return formatFixed(value, 0);
    return toChars(value == 0 ? 0.0 : value, std::chars_format::general, digits);
}

std::string formatSeconds(double seconds) {
    for (const char* unit : {" s", " ms", " µs"}) {
        if (std::abs(seconds) >= 1) return formatRounded(seconds) + unit;
        seconds *= 1000;
    }
    return formatRounded(seconds) + " ns";
}

std::optional<double> parsePlainNumber(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (stop != end || error == std::errc::invalid_argument) return std::nullopt;
    if (error == std::errc::result_out_of_range)
        return std::copysign(isTiny(text) ? 0.0 : infinity, text.starts_with('-') ? -1.0 : 1.0);
    return value;
}

std::string counted(std::size_t count, std::string_view singular, std::string_view plural) {
    std::string digits = std::to_string(count);
    for (std::size_t end = digits.size(); end > 3;) digits.insert(end -= 3, 1, ',');
    if (count == 1) return fmt::format("{} {}", digits, singular);
    return plural.empty() ? fmt::format("{} {}s", digits, singular) : fmt::format("{} {}", digits, plural);
}

std::string inQuotes(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 80);
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length; // Inside a character.
    std::string shown(text.substr(0, length));
    std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' '; }, ' ');
    return fmt::format(R"("{}{})", shown, length < text.size() ? "…\"" : "\"");
}

std::string listed(const Strings& items, std::size_t most) {
    return withRemainder(gather(items, allIndices(std::min(most, items.size()))), items.size());
}

std::string listed(IndexSpan numbers, std::size_t most) {
    Strings shown;
    for (const std::size_t number : numbers.first(std::min(most, numbers.size())))
        shown.push_back(fmt::format("{}", number));
    return withRemainder(shown, numbers.size());
}

std::string joined(const Strings& items, std::string_view separator) {
    std::string text;
    for (const std::string& item : items) {
        if (&item != items.data()) text += separator;
        text += item;
    }
    return text;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view noBreakSpace = "\xC2\xA0";
    const auto isSpace = [](char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); };
    while (!text.empty()) {
        if (isSpace(text.front()))
            text.remove_prefix(1);
        else if (isSpace(text.back()))
            text.remove_suffix(1);
        else if (text.starts_with(noBreakSpace))
            text.remove_prefix(noBreakSpace.size());
        else if (text.ends_with(noBreakSpace))
            text.remove_suffix(noBreakSpace.size());
        else
            break;
    }
    return text;
}

std::string caseKey(std::string_view text) {
    if (std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; })) {
        std::string key(text);
        for (char& letter : key) letter = letter >= 'A' && letter <= 'Z' ? char(letter | 0x20) : letter;
        return key;
    }
    utf8proc_uint8_t* folded = nullptr;
    const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &folded,
                                   UTF8PROC_CASEFOLD);
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(folded, std::free);
    return size < 0 ? std::string(text) : std::string(reinterpret_cast<const char*>(folded), size);
}

bool equalIgnoringCase(std::string_view a, std::string_view b) {
    return a == b || caseKey(a) == caseKey(b);
}

std::string didYouMean(std::string_view word, const Strings& candidates) {
    const std::string key = caseKey(word);
    std::size_t least = key.size() / 3 + 2;
    const std::string* nearest = nullptr;
    for (const std::string& candidate : candidates) {
        if (candidate.size() > 2 * word.size() + 2) continue;
        const std::size_t distance = editDistance(key, caseKey(candidate));
        if (distance >= std::min(least, key.size())) continue;
        least = distance;
        nearest = &candidate;
    }
    return nearest ? fmt::format(" Did you mean {}?", inQuotes(*nearest)) : "";
}

} // namespace core
