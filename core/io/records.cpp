#include "core/io/records.h"

#include "core/base/limits.h"
#include "core/base/sheet.h"
#include "core/base/text.h"
#include "core/io/input.h"

#include <csv.h>

#include <utility>

namespace core {
namespace {

bool hasTidyQuotes(std::string_view line, char separator) {
    constexpr std::size_t none = std::string_view::npos;
    if (separator == '"' || line.find('\n') != none || line.find('\r') != none) return false;
    for (std::size_t at = 0; (at = line.find('"', at)) != none;) {
        if (at > 0 && line[at - 1] != separator) return false;
        do {
            at = line.find('"', at + 1);
            if (at == none) return false;
            if (++at == line.size()) return true;
        } while (line[at] == '"');
        if (line[at] != separator) return false;
    }
    return true;
}

[[gnu::always_inline]] inline std::string_view bareCell(std::string_view cell) {
    const auto isBare = [](char byte) { return static_cast<signed char>(byte) > '\''; };
    return cell.empty() || (isBare(cell.front()) && isBare(cell.back())) ? cell : withoutFormulaGuard(trimmed(cell));
}

} // namespace

/// libcsv, fed one line at a time.
class QuotedParser {
public:
    QuotedParser(char separator, unsigned char options) {
        csv_init(&m_parser, options);
        csv_set_delim(&m_parser, separator);
        csv_set_blk_size(&m_parser, std::size_t{1} << 16U);
    }
    QuotedParser(const QuotedParser&) = delete;
    QuotedParser& operator=(const QuotedParser&) = delete;
    ~QuotedParser() { csv_free(&m_parser); }

    /// Whether the line ends a record. In strict mode, a misplaced quote ends none.
    bool feedLine(std::string_view line) {
        if (std::exchange(m_ended, false)) m_cells.clear();
        for (const std::string_view bytes : {line, std::string_view("\n")})
            if (csv_parse(&m_parser, bytes.data(), bytes.size(), onCell, onRecordEnd, this) != bytes.size())
                return false;
        return m_ended;
    }

    [[nodiscard]] const Strings& cells() const { return m_cells; }

private:
    static void onCell(void* bytes, std::size_t size, void* self) {
        Strings& cells = static_cast<QuotedParser*>(self)->m_cells;
        if (cells.size() <= limits::columns) cells.emplace_back(static_cast<const char*>(bytes), size);
    }
    static void onRecordEnd(int /*terminator*/, void* self) { static_cast<QuotedParser*>(self)->m_ended = true; }

    csv_parser m_parser{};
    Strings m_cells;
    bool m_ended = false;
};

CellSplitter::CellSplitter(char separator)
    : m_separator(separator), m_quoted(std::make_unique<QuotedParser>(separator, 0)) {}

CellSplitter::~CellSplitter() = default;

std::span<const std::string_view> CellSplitter::split(std::string_view record, bool isTidy) {
    m_cells.clear();
    if (!isTidy && record.find('"') != std::string_view::npos && !hasTidyQuotes(record, m_separator)) {
        m_quoted->feedLine(record);
        for (const std::string& cell : m_quoted->cells()) m_cells.push_back(bareCell(cell));
        return m_cells;
    }
    m_unescaped.clear();
    m_unescaped.reserve(record.size());
    while (m_cells.size() <= limits::columns) {
        std::string_view cell;
        if (record.starts_with('"')) {
            cell = takeQuoted(record);
        } else {
            cell = record.substr(0, record.find(m_separator));
            record.remove_prefix(cell.size());
        }
        cell = bareCell(cell);
        m_cells.emplace_back(cell.data(), cell.size());
        if (record.empty()) break;
        record.remove_prefix(1);
    }
    return m_cells;
}

std::string_view CellSplitter::takeQuoted(std::string_view& rest) {
    const std::size_t start = m_unescaped.size();
    for (;;) {
        const std::string_view part = rest.substr(1, rest.find('"', 1) - 1);
        rest.remove_prefix(part.size() + 2);
        const bool goesOn = rest.starts_with('"');
        if (!goesOn && m_unescaped.size() == start) return part;
        m_unescaped.append(part.data(), part.size() + (goesOn ? 1 : 0));
        if (!goesOn) return std::string_view(m_unescaped).substr(start);
    }
}

RecordScanner::RecordScanner(DelimitedText text, char separator, std::string path)
    : m_rest(text.text),
      m_lines(text.lines),
      m_separator(separator),
      m_path(std::move(path)),
      m_lax(std::make_unique<QuotedParser>(separator, 0)),
      m_strict(std::make_unique<QuotedParser>(separator, CSV_STRICT)) {}

RecordScanner::~RecordScanner() = default;

void RecordScanner::skipLines(std::size_t count) {
    if (!m_lines.empty()) {
        while (count > 0 && !m_lines.empty() && m_lines.front() <= count) take();
        return;
    }
    for (; count > 0 && !m_rest.empty(); --count, ++m_linesTaken) takeLine(m_rest);
}

std::optional<Record> RecordScanner::next() {
    const std::array<char, 4> filler{m_separator, ' ', '\t', '"'};
    while (!m_rest.empty()) {
        const Record record = take();
        if (record.text.find_first_not_of(filler.data(), 0, filler.size()) != std::string_view::npos) return record;
    }
    return std::nullopt;
}

Record RecordScanner::take() {
    Record record = takeText();
    if (m_lines.empty()) return record;
    record.line = m_lines.front();
    m_lines = m_lines.subspan(1);
    return record;
}

Record RecordScanner::takeText() {
    Record record{takeLine(m_rest), ++m_linesTaken};
    record.isTidy = record.text.find('"') == std::string_view::npos || hasTidyQuotes(record.text, m_separator);
    if (record.isTidy || m_lax->feedLine(record.text)) return record;
    bool closed = false;
    while (!closed && !m_rest.empty() && record.text.size() <= limits::lineBytes) {
        const std::string_view line = takeLine(m_rest);
        ++m_linesTaken;
        record.text = {record.text.data(), line.data() + line.size()};
        closed = m_lax->feedLine(line);
    }
    // Lax reading accepts `5" disk`, but would let a forgotten quote swallow rows up to the next quote.
    if (closed && m_strict->feedLine(record.text)) return record;
    throw InputError({m_path, record.line}, "a quote opens here and is not closed. Close it, or remove it.");
}

} // namespace core
