#include "core/io/related.h"

#include "core/data/role_names.h"
#include "core/io/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace core {
namespace {

Strings namesWithin(const Table& table, Strings names) {
    std::erase_if(names, [&](const std::string& name) { return !table.find(name); });
    return names;
}

Roles rolesWithin(const Table& table, Roles roles) {
    for (const ColumnRole& role : columnRoles)
        if (!table.find(roles.*role.column)) (roles.*role.column).clear();
    for (Strings* names : {&roles.ignore, &roles.keep, &roles.measurements, &roles.knobs})
        *names = namesWithin(table, *names);
    roles.onlyTask.clear();
    return roles;
}

ReadOptions withLayoutDetected(ReadOptions options) {
    options.format.clear();
    options.separator.reset();
    options.decimalMark.reset();
    options.header.reset();
    options.skipLines.reset();
    return options;
}

bool hasCommasBetween(const Table& table) {
    return std::ranges::count(table.detected, "separated by \",\"") > 0;
}

/// 16 and 16.0 are one value. 11 and 0011 are two, and so are the lists 1,2 and 1,20.
bool spellOneNumber(const std::string& a, const std::string& b) {
    const auto isPlain = [](const std::string& text) {
        return parsePlainNumber(text) && (text.size() == 1 || text[0] != '0' || text[1] == '.');
    };
    return a == b || (isPlain(a) && isPlain(b));
}

/// Whether all of a column's missing cells have one word, such as "None".
bool hasOneMissingMarker(const Column& column, const Column& written) {
    std::set<std::string> markers;
    for (std::size_t row = 0; row < column.values.size(); ++row)
        if (std::isnan(column.values[row]) && !column.strayAt(row)) markers.insert(written.text(row));
    return markers.size() == 1 && !markers.begin()->empty();
}

/// Gives each value the text that it first has in `written`, the same column read as text.
void restoreSpellings(Column& column, const Column& written, bool hasDecimalComma) {
    std::map<double, std::string> spellings;
    for (std::size_t row = 0; row < column.values.size(); ++row) {
        if (std::isnan(column.values[row])) continue;
        const std::string cell = written.text(row);
        const std::string& first = spellings.try_emplace(column.values[row], cell).first->second;
        if (column.type != ColumnType::Number || hasDecimalComma || spellOneNumber(first, cell)) continue;
        column = written;
        return;
    }
    if (column.type == ColumnType::Text) {
        for (auto& [level, text] : spellings) column.levels[std::size_t(level)] = std::move(text);
    } else {
        column.type = ColumnType::Number;
        column.spellings = std::move(spellings);
    }
    if (!hasOneMissingMarker(column, written)) return;
    // As strays, they are spelt and still no numbers.
    column.strays.clear();
    for (std::size_t row = 0; row < column.values.size(); ++row)
        if (std::isnan(column.values[row])) column.strays.push_back({row, written.text(row)});
}

class RelatedReader {
public:
    RelatedReader(const std::string& path, ReadOptions options, const Control& control)
        : m_path(path), m_options(std::move(options)), m_control(control) {
        m_options.textColumns.clear(); // The file may lack them.
    }

    /// A pipe gives its bytes only once.
    [[nodiscard]] bool canReadAgain() const {
        std::error_code unreadable;
        return std::filesystem::is_regular_file(m_path, unreadable) ||
               std::filesystem::is_directory(m_path, unreadable);
    }

    /// With the given layout or the detected one, whichever finds more of the log's columns.
    Table readInBestLayout(const Strings& logColumns) {
        const ReadOptions given = m_options;
        const ReadOptions detected = withLayoutDetected(given);
        if (given == detected || !canReadAgain()) return read();
        std::optional<Table> other;
        try {
            other = readTable({m_path}, detected, m_control);
        } catch (const InputError&) {
            return read();
        }
        // Commas between the cells rule out the log's decimal comma.
        if (hasCommasBetween(*other) && !logColumns.empty()) m_options.decimalMark.reset();
        try {
            Table table = read();
            const auto fit = [&](const Table& one) { return namesWithin(one, logColumns).size(); };
            if (fit(table) >= fit(*other)) return table;
        } catch (const InputError&) {
            if (logColumns.empty()) throw;
        }
        m_options = detected;
        return std::move(*other);
    }

    void readAsText(Table& table, const Strings& columns) {
        m_options.textColumns = namesWithin(table, columns);
        if (m_options.textColumns.empty() || !canReadAgain()) return;
        table = read();
    }

    void keepKnobSpellings(Table& table, const Roles& roles) {
        if (table.log || table.sparse || !canReadAgain()) return;
        // Where commas also separate the cells, "1,2" and "1,20" may well be two lists.
        const bool hasDecimalComma =
            std::ranges::count(table.detected, "decimal comma") > 0 && !hasCommasBetween(table);
        ReadOptions verbatim = m_options;
        verbatim.textColumns = table.columnNames();
        verbatim.missingWords.clear();
        const Table written = readTable({m_path}, verbatim, m_control);
        if (written.lines != table.lines || written.columnNames() != table.columnNames()) return;
        for (std::size_t index = 0; index < table.columns.size(); ++index) {
            Column& column = table.columns[index];
            if (roleOf(roles, column.name) == "feature" && table.find(roles.cost) != index)
                restoreSpellings(column, written.columns[index], hasDecimalComma);
        }
    }

private:
    [[nodiscard]] Table read() const { return readTable({m_path}, m_options, m_control); }

    const std::string& m_path;
    ReadOptions m_options;
    const Control& m_control;
};

RelatedFile readWithObjective(const std::string& path, const ReadOptions& options, const Roles& roles,
                              const Control& control, const Strings& logColumns) {
    RelatedReader reader(path, options, control);
    Table table = reader.readInBestLayout(logColumns);
    reader.readAsText(table, options.textColumns);
    RelatedFile file{.roles = rolesWithin(table, roles), .warnings = table.warnings};
    reader.keepKnobSpellings(table, file.roles);
    file.table = std::make_shared<const Table>(std::move(table));
    return file;
}

} // namespace

RelatedFile readRelated(const std::string& path, const ReadOptions& options, const Roles& roles, const Control& control,
                        const Strings& logColumns) {
    ReadOptions own = options;
    own.objective = roles.cost;
    try {
        return readWithObjective(path, own, roles, control, logColumns);
    } catch (const InputError&) {
        // A tuner need not call its cost what the user's own table does. Any other fault is met again.
        if (own.objective.empty()) throw;
    }
    own.objective.clear();
    RelatedFile file = readWithObjective(path, own, roles, control, logColumns);
    file.warnings.push_back(file.table->location().describe(fmt::format(
        "it has no {}, so its cost is {}.", inQuotes(roles.cost), inQuotes(file.table->impliedRoles.cost))));
    return file;
}

} // namespace core
