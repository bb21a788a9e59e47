#include "core/tuning/vocabulary.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace core::tuning {
namespace {

/// Digits that a number would not give back: 0011, or more than a double holds.
bool isDigitCode(std::string_view text) {
    return text.find_first_not_of("0123456789") == text.npos &&
           (text.size() > 15 || (text.size() > 1 && text[0] == '0'));
}

std::optional<double> finiteNumber(std::string text, bool hasDecimalComma) {
    if (hasDecimalComma) std::ranges::replace(text, ',', '.');
    const std::optional<double> number = parsePlainNumber(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<double> truthValue(std::string_view text) {
    if (equalIgnoringCase(text, "true")) return 1;
    return equalIgnoringCase(text, "false") ? std::optional(0.0) : std::nullopt;
}

bool marksMissing(const std::string& text, const Strings& ownWords) {
    constexpr std::array<std::string_view, 14> markers{"",     "none", "null", "na", "n/a", "#n/a", "<na>",
                                                       "n.a.", "nan",  "?",    "-",  "--",  "–",    "—"};
    const std::optional<double> number = parsePlainNumber(text);
    return std::ranges::count(markers, caseKey(text)) > 0 ||
           std::ranges::any_of(ownWords, [&](const std::string& word) {
               return word == text || (number && parsePlainNumber(word) == number);
           });
}

/// Without spaces, with Python's tuples as JSON's lists, and in one letter case unless it is a single letter.
std::string looseSpelling(std::string text) {
    std::erase(text, ' ');
    if (text.size() > 1 && text.starts_with('(') && text.ends_with(')'))
        text = '[' + text.substr(1, text.size() - (text.ends_with(",)") ? 3 : 2)) + ']';
    return text.size() > 1 ? caseKey(text) : text;
}

/// 4 KB is not 4 MB, though a reader takes each for 4 in a column of its own.
bool endsInUnit(std::string_view text) {
    return !text.empty() && std::string_view("0123456789.%").find(text.back()) == std::string_view::npos;
}

} // namespace

struct Vocabulary::Written {
    KnobValue value;
    std::vector<Cell> keys; ///< It is like any value that shares one.
    bool isPlainNumber = false;
};

Vocabulary::Written Vocabulary::read(const Trials& source, double cell) const {
    if (std::isnan(cell)) return {KnobValue{"", "", ""}, {""}};
    const Column& column = *source.find(m_column);
    const std::string text = column.spell(cell + 0.0); // -0 + 0 is +0.
    const std::optional<double> number = finiteNumber(text, source.hasDecimalComma);
    Written written{KnobValue{text, text, text}};
    if (marksMissing(text, source.missingWords) && !source.isText(m_column)) return {KnobValue{"", text, text}, {""}};
    if (source.isText(m_column)) {
        if (number && formatNumber(*number) == text) written.value = {*number, *number, text};
        return written;
    }
    const bool isNumberColumn = column.type == ColumnType::Number;
    const std::optional<double> truth = truthValue(text);
    written.isPlainNumber = truth || (number && !isDigitCode(text));
    if (!written.isPlainNumber) written.keys.emplace_back(looseSpelling(text));
    if (!isNumberColumn && !number && !truth) return written;

    const double meaning = isNumberColumn ? cell : truth ? *truth : *number;
    written.value.meaning = meaning;
    if (truth || !endsInUnit(text)) written.keys.emplace_back(meaning);
    if (written.isPlainNumber && (isNumberColumn || !truth)) written.value.typed = meaning;
    return written;
}

std::optional<std::size_t> Vocabulary::findAlike(const Written& written) const {
    for (const Cell& key : written.keys)
        if (const auto found = m_byKey.find(key); found != m_byKey.end()) return found->second;
    return std::nullopt;
}

Cell Vocabulary::unusedMeaning(const Written& written) const {
    if (!m_byMeaning.contains(written.value.meaning)) return written.value.meaning;
    std::string word = written.value.spelling;
    while (m_byMeaning.contains(word)) word += '\'';
    return word;
}

void Vocabulary::add(const Trials& source) {
    const Column* column = source.find(m_column);
    Numbers cells = column ? *distinctValues(column->values, SIZE_MAX) : Numbers{};
    if (source.size() > 0 && (!column || column->missing() > 0)) cells.insert(cells.begin(), undefined);

    std::set<std::size_t> used; // By this source.
    std::vector<Written> unknown;
    for (const double cell : cells) {
        Written written = read(source, cell);
        if (const auto same = m_bySpelling.find(written.value.spelling); same != m_bySpelling.end())
            used.insert(same->second);
        else
            unknown.push_back(std::move(written));
    }
    for (Written& written : unknown) {
        std::optional<std::size_t> index = findAlike(written);
        if (!index || (used.contains(*index) && !(written.isPlainNumber && m_arePlainNumbers[*index]))) {
            index = m_values.size();
            written.value.meaning = unusedMeaning(written);
            m_byMeaning.emplace(written.value.meaning, *index);
            for (const Cell& key : written.keys) m_byKey.emplace(key, *index);
            m_values.push_back(written.value);
            m_arePlainNumbers.push_back(written.isPlainNumber);
        }
        used.insert(*index);
        m_bySpelling.emplace(written.value.spelling, *index);
    }
}

void Vocabulary::declare(const KnobValue& value) {
    const bool isNumber = std::holds_alternative<double>(value.meaning);
    m_byMeaning.emplace(value.meaning, m_values.size());
    m_bySpelling.emplace(value.spelling, m_values.size());
    m_byKey.emplace(isNumber ? value.meaning : Cell(looseSpelling(value.spelling)), m_values.size());
    m_arePlainNumbers.push_back(isNumber);
    m_values.push_back(value);
}

Cell Vocabulary::meaningOf(const Trials& source, double cell) const {
    const Written written = read(source, cell);
    const auto same = m_bySpelling.find(written.value.spelling);
    const std::optional<std::size_t> index = same != m_bySpelling.end() ? same->second : findAlike(written);
    return index ? m_values[*index].meaning : unusedMeaning(written);
}

} // namespace core::tuning
