#include "core/io/logs/csv_log.h"

#include "core/io/cells.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

struct HeaderPlace {
    std::size_t offset = 0;
    char separator = ',';
};

bool matchesSign(std::string_view name, std::string_view sign) {
    return sign.ends_with('*') ? name.starts_with(sign.substr(0, sign.size() - 1)) : name == sign;
}

std::optional<HeaderPlace> findHeaderWith(std::string_view text, HeaderSigns signs) {
    const std::string_view rarest = signs.front().substr(0, signs.front().find('*'));
    for (std::size_t at = text.find(rarest); at != text.npos; at = text.find(rarest, text.find('\n', at))) {
        const std::size_t start = text.rfind('\n', at) + 1;
        const std::string_view line = text.substr(start, text.find('\n', at) - start);
        for (const char separator : {',', ';', '\t'}) {
            CellSplitter splitter(separator);
            const auto cells = splitter.split(line);
            const auto isThere = [&](std::string_view sign) {
                return std::ranges::any_of(cells, [&](std::string_view cell) { return matchesSign(cell, sign); });
            };
            if (std::ranges::all_of(signs, isThere)) return HeaderPlace{start, separator};
        }
    }
    return std::nullopt;
}

} // namespace

bool hasHeaderWith(std::string_view text, HeaderSigns signs) {
    return findHeaderWith(text, signs).has_value();
}

CsvLog::CsvLog(Input& input, const ReadOptions& options, const std::string& tool, HeaderSigns signs)
    : log(input, tool), m_control(input.remainingWork()), m_missingWords(options.missingWords) {
    const std::string_view whole = input.lines();
    const std::optional<HeaderPlace> place = findHeaderWith(whole, signs);
    if (!place)
        throw InputError(input.at(0), fmt::format("it lacks the header that {} writes, with {}. Restore that line.",
                                                  tool, listed(Strings(signs.begin(), signs.end()))));
    m_separator = place->separator;
    m_endsInMidLine = input.endsInMidLine();
    RecordScanner scanner({whole}, m_separator, input.path());
    scanner.skipLines(std::ranges::count(whole.substr(0, place->offset), '\n'));
    const std::optional<Record> header = scanner.next();
    if (!header) return;
    CellSplitter splitter(m_separator);
    for (const std::string_view name : splitter.split(header->text)) m_names.emplace_back(name);
    while (const std::optional<Record> record = scanner.next())
        if (record->text != header->text) m_records.push_back(*record);
}

void CsvLog::takeSubheader() {
    if (m_records.empty()) return;
    CellSplitter splitter(m_separator);
    const auto cells = splitter.split(m_records.front().text);
    for (std::size_t column = 0; column < std::min(cells.size(), m_names.size()); ++column)
        if (!cells[column].empty()) m_names[column] += fmt::format("_{}", cells[column]);
    m_records.erase(m_records.begin());
}

void CsvLog::forEachRow(const std::function<void()>& visit, std::optional<std::size_t> fewestCells) {
    for (std::size_t column = 0; column < m_names.size(); ++column) m_columns.emplace(m_names[column], column);
    CellSplitter splitter(m_separator);
    for (const Record& record : m_records) {
        m_control.report(double(&record - m_records.data()) / double(m_records.size()));
        m_cells = splitter.split(record.text);
        m_line = record.line;
        const bool isShort = m_cells.size() < fewestCells.value_or(m_names.size());
        if (isShort && m_endsInMidLine && &record == &m_records.back()) {
            log.warn(m_line, "dropped the last line, which is half written.");
            m_records.pop_back();
            m_endsInMidLine = false;
            break;
        }
        log.readRecord(m_line, [&] {
            if (isShort || m_cells.size() > m_names.size())
                throw RecordError(
                    fmt::format("the row has {} and its header {}", counted(m_cells.size(), "cell"), m_names.size()));
            visit();
        });
    }
    m_cells = {};
}

Strings CsvLog::namesStartingWith(std::string_view start) const {
    Strings found = m_names;
    std::erase_if(found, [&](const std::string& name) { return !name.starts_with(start); });
    return found;
}

std::string_view CsvLog::text(std::string_view column) const {
    const auto found = m_columns.find(column);
    return found == m_columns.end() || found->second >= m_cells.size() ? "" : m_cells[found->second];
}

/// No tool writes a decimal comma, but a spreadsheet does, and then separates the cells otherwise.
std::string CsvLog::withDecimalPoint(std::string_view cell) const {
    std::string plain(cell);
    if (m_separator != ',') std::ranges::replace(plain, ',', '.');
    return plain;
}

double CsvLog::number(std::string_view column) const {
    const std::string_view cell = text(column);
    if (!m_missingWords.empty() && isMissingWord(cell, m_missingWords)) return undefined;
    return parsePlainNumber(withDecimalPoint(cell)).value_or(undefined);
}

double CsvLog::cost(std::string_view column) const {
    const std::string_view cell = text(column);
    if (isMissingWord(cell, m_missingWords) || isMissingNumber(cell)) return undefined;
    if (!parsePlainNumber(withDecimalPoint(cell)))
        throw RecordError(fmt::format("{} in the column {} is not a number", inQuotes(cell), inQuotes(column)));
    return number(column);
}

void CsvLog::addKnob(const std::string& column, std::size_t prefix) {
    const std::string_view cell = text(column);
    const std::string plain = withDecimalPoint(cell);
    log.writtenKnob(column.substr(prefix), parsePlainNumber(plain) ? std::string_view(plain) : cell);
}

} // namespace core
