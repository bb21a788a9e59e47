#include "core/io/cells.h"

#include <algorithm>
#include <chrono>

namespace core {
namespace {

using Marks = std::initializer_list<std::string_view>;

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// Removes the first of `marks` that `text` starts with.
bool skip(std::string_view& text, Marks marks) {
    const auto* found = std::ranges::find_if(marks, [&](std::string_view mark) { return text.starts_with(mark); });
    if (found != marks.end()) text.remove_prefix(found->size());
    return found != marks.end();
}

bool skipAtEnd(std::string_view& text, Marks marks) {
    const auto* found = std::ranges::find_if(marks, [&](std::string_view mark) { return text.ends_with(mark); });
    if (found != marks.end()) text = trimmed(text.substr(0, text.size() - found->size()));
    return found != marks.end();
}

std::string_view takeDigits(std::string_view& text) {
    const std::string_view digits(text.begin(), std::ranges::find_if_not(text, isDigit));
    text.remove_prefix(digits.size());
    return digits;
}

/// Appends the digits before the decimal mark. Groups have three digits, or two as in India, and the last has three.
bool takeWholePart(std::string_view& text, char decimalMark, std::string& plain) {
    std::string_view group = takeDigits(text);
    plain += group;
    if (group.empty() || group.size() > 3 || group.starts_with('0')) return true;
    bool grouped = false;
    while (skip(text, {decimalMark == '.' ? "," : ".", " ", "'", "’", "\u00A0", "\u202F"})) {
        grouped = true;
        group = takeDigits(text);
        if (group.size() != 2 && group.size() != 3) return false;
        plain += group;
    }
    return !grouped || group.size() == 3;
}

/// A number of at most four digits, or a month by its English name.
struct DatePart {
    int value = 0;
    std::size_t digits = 0; ///< 0 for a month's name.
};

std::optional<DatePart> takeDatePart(std::string_view& text) {
    if (const std::string_view digits = takeDigits(text); !digits.empty()) {
        if (digits.size() > 4) return std::nullopt;
        skip(text, {"st", "nd", "rd", "th"});
        return DatePart{static_cast<int>(*parsePlainNumber(digits)), digits.size()};
    }
    constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};
    std::string word;
    for (; !text.empty() && (text.front() | 0x20) >= 'a' && (text.front() | 0x20) <= 'z'; text.remove_prefix(1))
        word += static_cast<char>(text.front() | 0x20);
    const auto* month = std::ranges::find_if(months, [&](std::string_view name) { return name.starts_with(word); });
    if (word.size() < 3 || month == months.end()) return std::nullopt;
    return DatePart{static_cast<int>(month - months.begin()) + 1, 0};
}

std::optional<std::chrono::year_month_day> takeCalendarDay(std::string_view& text, DateOrder order) {
    const bool dotted = std::ranges::count(text, '.') == 2;
    std::array<DatePart, 3> parts;
    for (DatePart& part : parts) {
        if (&part != parts.data() && !skip(text, {", ", ". ", "-", "/", ".", " "})) return std::nullopt;
        const std::optional<DatePart> taken = takeDatePart(text);
        if (!taken) return std::nullopt;
        part = *taken;
    }
    auto [day, month, year] = parts;
    const bool allDigits = day.digits != 0 && month.digits != 0;
    if (day.digits == 4)
        std::swap(day, year);
    else if (day.digits == 0 || (allDigits && order == DateOrder::MonthFirst))
        std::swap(day, month);
    // 1.2.10 is a version, not a date.
    const bool shortYear = year.digits == 2 && (!dotted || day.digits + month.digits == 4);
    if ((year.digits != 4 && !shortYear) || day.digits == 0 || day.digits > 2 || month.digits > 2) return std::nullopt;
    if (shortYear) year.value += year.value < 69 ? 2000 : 1900;
    const std::chrono::year_month_day date = std::chrono::year(year.value) / month.value / day.value;
    return date.ok() ? std::optional(date) : std::nullopt;
}

/// "13:05", "1:05:30.5 PM" or "13:05:30+01:00", in seconds after midnight UTC.
std::optional<double> parseTimeOfDay(std::string_view text) {
    const auto number = [&](std::size_t most) {
        const std::string_view digits = text.substr(0, std::min(most, text.find_first_not_of("0123456789.")));
        text.remove_prefix(digits.size());
        return parsePlainNumber(digits).value_or(undefined);
    };
    double hours = number(2);
    const double minutes = skip(text, {":"}) ? number(2) : undefined;
    double seconds = skip(text, {":"}) ? number(12) : 0;
    skip(text, {" "});
    if (skip(text, {"PM", "pm"}))
        hours += hours == 12 ? 0 : 12;
    else if (skip(text, {"AM", "am"}) && hours == 12)
        hours = 0;
    if (const bool east = text.starts_with('+'); skip(text, {"+", "-"})) {
        double offset = 3600 * number(2);
        skip(text, {":"});
        if (!text.empty()) offset += 60 * number(2);
        seconds += east ? -offset : offset;
    }
    skip(text, {"Z", "UTC", "GMT"});
    const bool valid = text.empty() && hours < 24 && minutes < 60 && seconds < 86400;
    return valid ? std::optional(3600 * hours + 60 * minutes + seconds) : std::nullopt;
}

/// The short cut for 2024-01-31 and 2024-01-31 13:05:30, as programs write them.
std::optional<double> parseIsoDate(std::string_view cell) {
    constexpr std::string_view shape = "0000-00-00T00:00:00";
    if (cell.size() != 10 && cell.size() != shape.size()) return std::nullopt;
    for (std::size_t at = 0; at < cell.size(); ++at)
        if (shape[at] == '0' ? !isDigit(cell[at]) : cell[at] != shape[at] && (cell[at] != ' ' || shape[at] != 'T'))
            return std::nullopt;
    const auto pair = [&](std::size_t at) { return at < cell.size() ? 10 * (cell[at] - '0') + cell[at + 1] - '0' : 0; };
    const std::chrono::year_month_day date = std::chrono::year(100 * pair(0) + pair(2)) / pair(5) / pair(8);
    if (!date.ok() || pair(11) > 23 || pair(14) > 59) return std::nullopt;
    return double(std::chrono::sys_days(date).time_since_epoch().count()) +
           double(3600 * pair(11) + 60 * pair(14) + pair(17)) / 86400;
}

} // namespace

bool isMissingWord(std::string_view cell, const Strings& ownWords) {
    // Spelt out, since a match in any letter case would swallow sodium, Na.
    static constexpr std::array<std::string_view, 18> words{"",     "N.A.", "NaT",  "NA",   "na",   "N/A",
                                                            "n/a",  "N/a",  "#N/A", "<NA>", "n.a.", "null",
                                                            "NULL", "Null", "?",    "NaN",  "nan",  "NAN"};
    const auto isSame = [&](std::string_view word) {
        return word.size() == cell.size() && (cell.empty() || word.front() == cell.front()) && word == cell;
    };
    return (cell.size() <= 4 && std::ranges::any_of(words, isSame)) ||
           (!ownWords.empty() && MissingWords(ownWords).contains(cell));
}

bool isMissingNumber(std::string_view cell) {
    static constexpr std::array<std::string_view, 7> words{"None", "none", "NONE", "-", "--", "–", "—"};
    return cell.size() <= 4 && std::ranges::count(words, cell) > 0;
}

std::optional<double> parseNumber(std::string_view cell, char decimalMark) {
    if (cell.size() > 4 && cell[4] == '-' && std::ranges::all_of(cell.substr(0, 4), isDigit))
        return std::nullopt; // A date.
    // The only words that are numbers are inf and nan.
    if (const int first = cell.empty() ? 0 : cell.front() | 0x20; first >= 'a' && first <= 'z')
        if (first != 'i' && first != 'n') return std::nullopt;
    if (decimalMark == '.' || cell.find_first_of(".,") == std::string_view::npos)
        if (const std::optional<double> plain = parsePlainNumber(cell)) return plain;

    const Marks currencies{"$", "€", "£", "¥"};
    bool negative = cell.starts_with('(') && cell.ends_with(')');
    if (negative) cell = cell.substr(1, cell.size() - 2);
    const bool percent = skipAtEnd(cell, {"%"});
    skipAtEnd(cell, currencies);
    if (skip(cell, currencies)) cell = trimmed(cell);
    if (skip(cell, {"-", "−"}))
        negative = true;
    else
        skip(cell, {"+"});
    if (skip(cell, currencies)) cell = trimmed(cell);

    std::string plain = negative ? "-" : "";
    if (!takeWholePart(cell, decimalMark, plain)) return std::nullopt;
    if (skip(cell, {std::string_view(&decimalMark, 1)})) {
        const std::string_view fraction = takeDigits(cell);
        if (fraction.empty() && decimalMark == ',') return std::nullopt; // "(64,)" is a tuple.
        (plain += '.') += fraction;
    }
    if (!cell.empty() && (percent || (cell.front() | 0x20) != 'e')) return std::nullopt;
    // Moving the point in the text, where dividing by 100 would round twice.
    return parsePlainNumber(plain.append(percent ? "e-2" : cell));
}

std::optional<double> parseDate(std::string_view cell, DateOrder order) {
    if (const std::optional<double> days = parseIsoDate(cell)) return days;
    const std::size_t colon = cell.find(':');
    const std::size_t end = colon == std::string_view::npos ? cell.size() : cell.find_last_of(" T", colon);
    if (end == std::string_view::npos) return std::nullopt;
    std::string_view day = cell.substr(0, end);
    skipAtEnd(day, {","});
    const std::optional<std::chrono::year_month_day> date = takeCalendarDay(day, order);
    if (!date || !day.empty()) return std::nullopt;
    const std::optional<double> seconds = end == cell.size() ? 0 : parseTimeOfDay(cell.substr(end + 1));
    if (!seconds) return std::nullopt;
    return double(std::chrono::sys_days(*date).time_since_epoch().count()) + *seconds / 86400;
}

std::optional<double> parseYearFirst(std::string_view cell) {
    const bool startsWithYear = cell.size() > 4 && std::ranges::all_of(cell.substr(0, 4), isDigit);
    return startsWithYear ? parseDate(cell, DateOrder::DayFirst) : std::nullopt;
}

std::optional<double> parseMonth(std::string_view cell) {
    std::optional<DatePart> year = takeDatePart(cell);
    if (!year || !skip(cell, {"-", "/", ", ", " ", "M"})) return std::nullopt;
    std::optional<DatePart> month = takeDatePart(cell);
    if (!month || !cell.empty()) return std::nullopt;
    if (year->digits != 4) std::swap(year, month);
    const std::chrono::year_month_day first = std::chrono::year(year->value) / month->value / 1;
    // A code such as 1234-05 is no month.
    if (year->value < 1700 || year->value > 2199 || month->digits > 2 || month->value > 12 || !first.ok())
        return std::nullopt;
    return double(std::chrono::sys_days(first).time_since_epoch().count());
}

std::optional<double> parseClock(std::string_view cell) {
    // Two digits follow each colon, or it is a ratio such as 16:9, or a shape such as 1:1:4.
    std::string_view rest = cell;
    if (takeDigits(rest).empty()) return std::nullopt;
    while (skip(rest, {":"}))
        if (std::string_view digits = takeDigits(rest); digits.size() != 2 || digits > "59") return std::nullopt;
    const std::optional<double> seconds = parseTimeOfDay(cell);
    if (!seconds || rest.find_first_of("+-") != std::string_view::npos) return std::nullopt; // 10:00-11:00 is a slot.
    return *seconds / 86400;
}

MissingWords::MissingWords(const Strings& words) {
    for (const std::string& word : words) {
        m_keys.push_back(caseKey(trimmed(word)));
        std::optional<double> number = parseNumber(trimmed(word), '.');
        if (!number) number = parseNumber(trimmed(word), ',');
        if (number) m_numbers.push_back(*number);
    }
}

bool MissingWords::contains(double number) const {
    return std::ranges::count(m_numbers, number) > 0;
}

bool MissingWords::contains(std::string_view cell, char decimalMark) const {
    if (m_keys.empty()) return false;
    if (!m_numbers.empty() && contains(parseNumber(cell, decimalMark).value_or(undefined))) return true;
    return std::ranges::count(m_keys, caseKey(cell)) > 0;
}

} // namespace core
