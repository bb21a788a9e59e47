#include "core/data/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace core {

void MissingMarkers::add(const MissingMarkers& more) {
    for (const std::string& word : more.words)
        if (std::ranges::count(words, word) == 0) words.push_back(word);
    infinite = infinite || more.infinite;
}

Location Table::Source::at(std::size_t line, const std::string& column) const {
    Strings places;
    if (!part.kind.empty()) places.push_back(fmt::format("{} {}", part.kind, inQuotes(part.name)));
    const auto named = column.empty() ? sheetColumns.end() : std::ranges::find(sheetColumns, column);
    if (line != 0 && named != sheetColumns.end())
        places.push_back(fmt::format("cell {}{}", columnLetters(named - sheetColumns.begin()), line));
    else if (line != 0 && (countsRows || !places.empty()))
        places.push_back(fmt::format("{} {}", countsRows ? "row" : "line", line));
    return {path, line, column, joined(places, ", ")};
}

Strings Table::columnNames() const {
    Strings names;
    for (const Column& column : columns) names.push_back(column.name);
    return names;
}

std::optional<std::size_t> Table::find(std::string_view name) const {
    auto found = std::ranges::find(columns, name, &Column::name);
    if (found == columns.end())
        found = std::ranges::find(columns, caseKey(trimmed(name)), [](const Column& c) { return caseKey(c.name); });
    if (found == columns.end()) return std::nullopt;
    return found - columns.begin();
}

std::size_t Table::require(std::string_view name) const {
    if (const std::optional<std::size_t> index = find(name)) return *index;
    const Strings names = columnNames();
    throw InputError(location(), fmt::format("there is no column {}.{} The columns are: {}.", inQuotes(name),
                                             didYouMean(name, names), listed(names, 20)));
}

Location Table::location(const std::string& column) const {
    if (sources.size() == 1) return sources.front().at(0, column);
    Strings paths;
    for (const Source& source : sources) paths.push_back(source.path);
    return {listed(paths, 3), 0, column};
}

Location Table::locate(std::size_t row, const std::string& column) const {
    const auto after = std::ranges::upper_bound(sources, row, {}, &Source::firstRow);
    return after == sources.begin() ? Location{"", lines[row], column} : std::prev(after)->at(lines[row], column);
}

std::string Table::describeLines(IndexSpan rows) const {
    constexpr std::size_t most = 20;
    Strings places(rows.size());
    for (std::size_t index = 0; index < std::min(most, rows.size()); ++index) {
        const Location place = locate(rows[index]);
        places[index] =
            sources.size() > 1 ? fmt::format("{} of {}", place.line, place.file) : fmt::format("{}", place.line);
    }
    const bool countsRows = !sources.empty() && std::ranges::all_of(sources, &Source::countsRows);
    return fmt::format("{}{} {}", countsRows ? "row" : "line", rows.size() == 1 ? "" : "s", listed(places, most));
}

const Task* Table::taskOf(std::size_t row) const {
    return log ? &log->tasks[static_cast<std::size_t>(columns[TrialLog::taskColumn].values[row])] : nullptr;
}

Sheet previewSheet(const SharedTable& table) {
    Strings header{"line"};
    append(header, table->columnNames());
    if (table->sparse) header.emplace_back("entries");
    return {header, table->rows(), [table](std::size_t row, std::size_t index) -> Cell {
                if (index == 0) return double(table->lines[row]);
                if (index > table->columns.size()) {
                    const SparseBlock& block = *table->sparse;
                    Strings entries;
                    for (std::size_t at = block.rowStarts[row]; at < block.rowStarts[row + 1]; ++at)
                        entries.push_back(fmt::format("{}:{}", block.indices[at], formatRounded(block.values[at], 6)));
                    return joined(entries, " ");
                }
                const Column& column = table->columns[index - 1];
                if (column.type == ColumnType::Number && !column.strayAt(row)) return column.values[row];
                return column.text(row);
            }};
}

std::string columnLetters(std::size_t column) {
    return (column < 26 ? "" : columnLetters(column / 26 - 1)) + char('A' + column % 26);
}

Strings makeNamesUnique(Strings& names) {
    std::set<std::string> taken(names.begin(), names.end());
    std::map<std::string, std::size_t> uses;
    Strings repeated;
    for (std::size_t index = 0; index < names.size(); ++index) {
        std::string& name = names[index];
        if (name.empty()) {
            name = fmt::format("column_{}", index + 1);
            while (!taken.insert(name).second) name += '_';
        } else if (std::size_t& use = uses[name]; ++use > 1) {
            if (use == 2) repeated.push_back(name);
            while (!taken.insert(fmt::format("{}_{}", name, use)).second) ++use;
            name += fmt::format("_{}", use);
        }
    }
    return repeated;
}

} // namespace core
