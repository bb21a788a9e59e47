// A table as JSON objects, one for each row: on a line each, or in an array.

#include "core/base/strict_json.h"
#include "core/io/logs/json.h"
#include "core/io/tables/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <unordered_map>
#include <utility>

namespace core {
namespace {

/// Calls `visit(name, value)` for each member. Those of an inner object are named "outer.inner".
template <class Visit> void forEachLeaf(Json object, std::string& name, const Visit& visit) {
    const std::size_t prefix = name.size();
    for (const auto [key, value] : membersOf(object)) {
        name += key;
        if (value.is_object())
            forEachLeaf(value, name += '.', visit);
        else
            visit(name, value);
        name.resize(prefix);
    }
}

class RecordsReader {
public:
    RecordsReader(const std::vector<JsonPiece>& records, CellGrid& grid, const Control& control)
        : m_records(records), m_grid(grid), m_control(control) {}

    void read() {
        findColumns();
        std::vector<std::optional<Json>> values;
        forEachRecord(0.5, [&](Json record, std::size_t line) {
            values.assign(m_names.size(), std::nullopt);
            std::size_t next = 0; // Most records have their keys in one order, which saves looking them up.
            forEachLeaf(record, m_name, [&](const std::string& name, Json value) {
                if (next == m_names.size() || m_names[next] != name) {
                    const auto column = m_columns.find(name);
                    if (column == m_columns.end()) return;
                    next = column->second;
                }
                if (std::exchange(values[next++], value))
                    throw InputError(m_grid.at(line, name), "the record has this key twice. Remove or rename one.");
            });
            for (const std::optional<Json>& value : values) add(value);
            m_grid.endRow(line);
        });
    }

private:
    template <class Visit> void forEachRecord(double progress, const Visit& visit) {
        for (std::size_t index = 0; index < m_records.size(); ++index) {
            if (index % 4096 == 0) m_control.report(progress + 0.5 * double(index) / double(m_records.size()));
            const JsonPiece& piece = m_records[index];
            std::optional<Json> record = m_parser.tryParse(piece.text);
            if (!record) record = m_parser.tryParse(withOddNumbersQuoted(piece.text));
            if (!record) record = m_parser.parse(piece.text, {m_grid.at(0).file, piece.line});
            const std::size_t line = m_grid.table.sources.front().countsRows ? index + 1 : piece.line;
            if (!record->is_object())
                throw InputError(m_grid.at(line),
                                 fmt::format("{} is no record, unlike those before. Remove it.", inQuotes(piece.text)));
            visit(*record, line);
        }
    }

    /// A key that earlier records leave out takes its place among theirs, so that the last column stays the last.
    void findColumns() {
        struct Key {
            std::string name;
            bool hasValue = false;
        };
        std::list<Key> order;
        std::map<std::string, std::list<Key>::iterator> keys;
        forEachRecord(0, [&](Json record, std::size_t) {
            auto next = order.begin();
            forEachLeaf(record, m_name, [&](const std::string& name, Json value) {
                if (next == order.end() || next->name != name) {
                    const auto [key, isNew] = keys.try_emplace(name);
                    if (isNew) key->second = order.insert(next, {name});
                    next = key->second;
                }
                next->hasValue = next->hasValue || !value.is_null();
                ++next;
            });
            m_grid.requireRoom(m_records.size(), keys.size());
        });
        for (const auto& [name, hasValue] : order) {
            const auto inner = keys.lower_bound(name + '.');
            const bool isAbsentObject = !hasValue && inner != keys.end() && inner->first.starts_with(name + '.');
            if (isAbsentObject) continue;
            m_columns.emplace(name, m_names.size());
            m_names.push_back(name);
        }
        m_grid.setNames(m_names);
    }

    void add(const std::optional<Json>& value) {
        if (!value || value->is_null())
            m_grid.addText("");
        else if (value->is_string())
            m_grid.addText(textOf(*value));
        else if (value->type() == simdjson::dom::element_type::DOUBLE)
            m_grid.addNumber(numberOf(*value));
        else if (value->is_int64())
            m_grid.addNumber(std::to_string(value->get_int64().value_unsafe()));
        else
            m_grid.addText(simdjson::minify(*value));
    }

    const std::vector<JsonPiece>& m_records;
    CellGrid& m_grid;
    const Control& m_control;
    JsonParser m_parser;
    Strings m_names;
    std::unordered_map<std::string, std::size_t> m_columns;
    std::string m_name; ///< Of the member at hand.
};

Table readRecords(const std::string& format, const std::vector<JsonPiece>& records, const GridRequest& request) {
    return readGrid(format, request,
                    [&](CellGrid& grid, const Control& control) { RecordsReader(records, grid, control).read(); });
}

/// One object alone is a document of some other kind, unless it is flat.
bool isJsonLines(std::string_view head) {
    head = afterComments(head);
    const std::string_view first = trimmed(takeLine(head));
    if (!first.starts_with('{') || !first.ends_with('}')) return false;
    if (!firstMember(first, "op_code").empty()) return false; // Optuna's journal, whose lines are events.
    if (!afterComments(head).empty()) return true;
    return JsonParser().tryParse(strictJson(first)) &&
           std::ranges::none_of(outlineJson(first, {}).pieces, [](const JsonPiece& piece) {
               return piece.text.starts_with('{') || piece.text.starts_with('[');
           });
}

Table readJsonLinesTable(Input& input, const ReadOptions& options, const Schema& known) {
    std::vector<JsonPiece> records;
    std::string_view text = input.lines();
    for (std::size_t number = 1; !text.empty(); ++number)
        if (const std::string_view line = trimmed(takeLine(text)); !line.empty() && !isComment(line))
            records.push_back({.text = line, .line = number});
    Strings warnings;
    if (records.size() > 1 && input.endsInMidLine() && records.back().text.starts_with('{') &&
        !outlineJson(records.back().text, input.at(records.back().line)).isClosed) {
        warnings.push_back(input.at(records.back().line).describe("dropped the last line, which is half written."));
        records.pop_back();
    }
    Table table = readRecords("jsonl", records, requestFor(input, options, known));
    append(table.warnings, warnings);
    return table;
}

bool isJsonArray(std::string_view head) {
    head = afterComments(head);
    return head.starts_with('[') && trimmed(head.substr(1)).starts_with('{');
}

Table readJsonArray(Input& input, const ReadOptions& options, const Schema& known) {
    const std::string_view whole = input.document();
    const std::string_view text = afterComments(whole);
    const JsonOutline outline = outlineJson(text, input.at(1 + std::count(whole.data(), text.data(), '\n')));
    if (!text.starts_with('[') || !outline.isClosed)
        throw InputError(input.at(0),
                         "the array of records is not closed. Copy the file again, or check its brackets.");
    if (!afterComments(outline.after.text).empty())
        throw InputError(input.at(outline.after.line), "text follows the array of records. Check its brackets.");
    GridRequest request = requestFor(input, options, known);
    request.source.countsRows =
        std::ranges::adjacent_find(outline.pieces, {}, &JsonPiece::line) != outline.pieces.end();
    return readRecords("json", outline.pieces, request);
}

} // namespace

extern const Format jsonLinesFormat{.name = "jsonl", .recognises = isJsonLines, .readAs = readJsonLinesTable};
extern const Format jsonArrayFormat{.name = "json", .recognises = isJsonArray, .readAs = readJsonArray};

} // namespace core
