#include "core/data/merge.h"

#include "core/base/limits.h"
#include "core/data/measurements.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace core {
namespace {

[[noreturn]] void refuse(const Table& whole, const Table& part, const std::string& difference) {
    throw InputError(part.location(), fmt::format("it cannot be opened together with {}: {}. Open them one at a time.",
                                                  whole.sources.front().path, difference));
}

/// Starts each task's name with its file's.
void nameTasksByFile(std::vector<Table>& logs) {
    Strings files;
    for (const Table& log : logs) files.push_back(std::filesystem::path(log.sources.front().path).filename());
    if (Strings trial = files; !makeNamesUnique(trial).empty())
        std::ranges::transform(logs, files.begin(), [](const Table& log) { return log.sources.front().path; });
    makeNamesUnique(files);
    for (std::size_t index = 0; index < logs.size(); ++index) {
        Strings& names = logs[index].columns[TrialLog::taskColumn].levels;
        for (std::size_t at = 0; at < names.size(); ++at) {
            Task& task = logs[index].log->tasks[at];
            task.name = names[at] = fmt::format("{}: {}", files[index], names[at]);
            if (!task.formerName.empty()) task.formerName = fmt::format("{}: {}", files[index], task.formerName);
        }
    }
}

/// Gives two parts of a column one type. Beside numbers, a table's words are strays, whereas a knob may take both.
void reconcile(Column& whole, Column& part, bool isKnob) {
    if (part.missing() == part.values.size()) {
        part.type = whole.type;
    } else if (whole.missing() == whole.values.size()) {
        whole.type = part.type;
        whole.notation = part.notation;
    } else if (isKnob || whole.isDateOrClock() || part.isDateOrClock()) {
        whole = whole.asText();
        part = part.asText();
    } else {
        whole = whole.asNumbers();
        part = part.asNumbers();
        whole.strayAdvice = "is not a number, though another file has numbers in this column. Correct the cell, or "
                            "read the column as categories (⟦text⟧).";
    }
}

/// Spells the part's categories as the whole does, where they differ in letter case only, as one file's would be.
void matchLetterCases(const Column& whole, Column& part) {
    if (whole.notation.verbatim || part.notation.verbatim || part.levels.empty()) return;
    const std::set<std::string_view> exact(whole.levels.begin(), whole.levels.end());
    std::map<std::string, std::string> usual;
    for (const std::string& level : whole.levels) usual.emplace(categoryKey(level), level);
    for (std::string& level : part.levels)
        if (!exact.contains(level)) level = usual.emplace(categoryKey(level), level).first->second;
}

void appendColumn(Column& whole, LevelIndex& index, Column part, bool isKnob) {
    if (whole.type != part.type) {
        reconcile(whole, part, isKnob);
        index = {};
    }
    if (!isKnob) matchLetterCases(whole, part);
    if (whole.notation.unit.empty()) whole.notation.unit = part.notation.unit;
    if (!whole.notation.dayFirst) whole.notation.dayFirst = part.notation.dayFirst;
    if (whole.wordsTakenForMissing.empty()) whole.wordsTakenForMissing = part.wordsTakenForMissing;
    const std::size_t offset = whole.values.size();
    if (whole.type == ColumnType::Text)
        for (double& value : part.values)
            if (!std::isnan(value)) value = index.valueOf(part.spell(value), whole.levels);
    append(whole.values, part.values);
    for (const Column::Stray& stray : part.strays) whole.strays.push_back({stray.row + offset, stray.text});
    for (const std::size_t row : part.writtenNan) whole.writtenNan.push_back(row + offset);
    if (whole.strayAdvice.empty()) whole.strayAdvice = part.strayAdvice;
    whole.spellings.merge(part.spellings);
}

void appendSparse(SparseBlock& whole, const SparseBlock& part) {
    for (const std::size_t start : IndexSpan(part.rowStarts).subspan(1))
        whole.rowStarts.push_back(whole.indices.size() + start);
    append(whole.indices, part.indices);
    append(whole.values, part.values);
    whole.width = std::max(whole.width, part.width);
}

class Merger {
public:
    explicit Merger(Table first) : m_whole(std::move(first)), m_levels(m_whole.firstMeasurement()) {
        takeMeasurements(m_whole, 0);
        for (std::size_t index = ownColumns(); index < m_whole.columns.size(); ++index) enrol(index);
    }

    void add(Table part) {
        if (m_whole.log.has_value() != part.log.has_value() || m_whole.sparse.has_value() != part.sparse.has_value())
            refuse(m_whole, part, fmt::format("one is {} and the other {}", m_whole.format, part.format));
        if ((m_whole.impliedRoles.target == "column_1") != (part.impliedRoles.target == "column_1"))
            refuse(m_whole, part, "only one of them has a header");
        takeMeasurements(part, m_whole.rows());
        addColumns(part);
        for (const Table::Source& source : part.sources)
            m_whole.sources.emplace_back(source).firstRow += m_whole.rows();
        append(m_whole.lines, part.lines);
        append(m_whole.warnings, part.warnings);
        m_whole.missing.add(part.missing);
        if (m_whole.format.find(part.format) == std::string::npos) m_whole.format += " + " + part.format;
        if (m_whole.impliedRoles.weight.empty()) m_whole.impliedRoles.weight = part.impliedRoles.weight;
        if (m_whole.sparse) appendSparse(*m_whole.sparse, *part.sparse);
        if (!m_whole.log) return;
        append(m_whole.log->tasks, part.log->tasks);
        append(m_whole.log->timings, part.log->timings);
        append(m_whole.log->fingerprints, part.log->fingerprints);
    }

    Table finish() {
        if (m_whole.log) renameOwnColumns();
        for (auto& [measurement, values] : m_measured) appendMeasurement(m_whole, measurement, std::move(values));
        return std::move(m_whole);
    }

private:
    /// A log's first columns are matched by position.
    [[nodiscard]] std::size_t ownColumns() const { return m_whole.log ? TrialLog::failureColumn + 1 : 0; }
    /// What stands in for a column that a part lacks, if it may lack it.
    [[nodiscard]] std::optional<double> filler(const Column& column) const {
        if (m_whole.log) return undefined;
        return m_whole.sparse && column.name == "weight" ? std::optional(1.0) : std::nullopt;
    }

    /// They wait apart, so that they come last, and join neither a knob nor a measurement in another unit.
    void takeMeasurements(Table& part, std::size_t firstRow) {
        const std::size_t first = part.firstMeasurement();
        for (std::size_t at = 0; at < part.measurements.size(); ++at) {
            const Measurement& own = part.measurements[at];
            auto same = std::ranges::find_if(m_measured, [&](const auto& earlier) {
                return earlier.first.name == own.name && earlier.first.inSeconds == own.inSeconds;
            });
            if (same == m_measured.end()) same = m_measured.emplace(same, own, Numbers{});
            if (same->first.direction != own.direction) same->first.direction = Direction::Unknown;
            same->second.resize(firstRow, undefined);
            append(same->second, part.columns[first + at].values);
        }
        part.columns.resize(first);
        part.measurements.clear();
    }

    void enrol(std::size_t index) {
        m_byName.emplace(m_whole.columns[index].name, index);
        m_byAnyCase.emplace(caseKey(m_whole.columns[index].name), index);
    }

    /// The column that takes this one's cells. It is added if it is new.
    std::size_t placeFor(const Table& part, const Column& column) {
        const auto isFree = [&](std::size_t index) { return m_whole.columns[index].values.size() == m_whole.rows(); };
        if (const auto same = m_byName.find(column.name); same != m_byName.end() && isFree(same->second))
            return same->second;
        if (!m_whole.log) // A program tells N from n.
            if (const auto like = m_byAnyCase.find(caseKey(column.name));
                like != m_byAnyCase.end() && isFree(like->second))
                return like->second;
        if (!filler(column))
            refuse(m_whole, part,
                   fmt::format("only {} has the column {}", part.location().file, inQuotes(column.name)));
        checkRoom(part, m_whole.columns.size() + 1);
        m_whole.columns.push_back({.name = column.name, .values = Numbers(m_whole.rows(), *filler(column))});
        m_levels.emplace_back();
        enrol(m_whole.columns.size() - 1);
        return m_whole.columns.size() - 1;
    }

    void checkRoom(const Table& part, std::size_t columns) const {
        if (m_whole.log &&
            (columns > limits::columns || columns * (m_whole.rows() + part.rows()) > limits::filledCells))
            refuse(m_whole, part, "their knobs pass the limit of 100,000 columns or 500 million cells");
    }

    void checkUnits(const Table& part, const Column& earlier, const Column& later) const {
        const std::string& one = earlier.notation.unit;
        const std::string& other = later.notation.unit;
        if (!one.empty() && !other.empty() && one != other)
            refuse(m_whole, part,
                   fmt::format("the column {} is in {} there and in {} here", inQuotes(earlier.name), inQuotes(one),
                               inQuotes(other)));
    }

    void addColumns(Table& part) {
        checkRoom(part, m_whole.columns.size());
        for (std::size_t index = 0; index < part.columns.size(); ++index) {
            const std::size_t place = index < ownColumns() ? index : placeFor(part, part.columns[index]);
            checkUnits(part, m_whole.columns[place], part.columns[index]);
            appendColumn(m_whole.columns[place], m_levels[place], std::move(part.columns[index]),
                         m_whole.log.has_value());
        }
        const std::size_t rows = m_whole.rows() + part.rows();
        for (Column& column : m_whole.columns) {
            if (column.values.size() == rows) continue;
            if (!filler(column))
                refuse(m_whole, part,
                       fmt::format("only {} has the column {}", m_whole.sources.front().path, inQuotes(column.name)));
            column.values.resize(rows, *filler(column));
        }
    }

    /// Where a later log has a knob called "task" or "cost", the knob keeps its name.
    void renameOwnColumns() {
        std::vector<Column>& columns = m_whole.columns;
        Strings names = m_whole.columnNames();
        std::rotate(names.begin(), names.begin() + ownColumns(), names.end());
        makeNamesUnique(names);
        for (std::size_t index = 0; index < ownColumns(); ++index)
            columns[index].name = names[names.size() - ownColumns() + index];
        m_whole.impliedRoles = {.cost = columns[TrialLog::costColumn].name,
                                .task = columns[TrialLog::taskColumn].name,
                                .ignore = {columns[TrialLog::failureColumn].name}};
    }

    Table m_whole;
    std::vector<LevelIndex> m_levels; ///< Per column.
    std::map<std::string, std::size_t> m_byName;
    std::map<std::string, std::size_t> m_byAnyCase;
    std::vector<std::pair<Measurement, Numbers>> m_measured;
};

bool isSameTask(const Task& one, const Task& other) {
    const auto isSameKnob = [](const Knob& a, const Knob& b) {
        return a.name == b.name && a.kind == b.kind && a.levels == b.levels;
    };
    return (one.name == other.name || one.name == other.formerName) && one.sizes == other.sizes &&
           one.direction == other.direction && one.inSeconds == other.inSeconds &&
           std::ranges::is_permutation(one.knobs, other.knobs, isSameKnob);
}

/// An extent that the log leaves out is the least that all its splits divide, and now there are more splits.
void widenExtents(Task& task, const Task& more) {
    for (Knob& knob : task.knobs) {
        const double other = std::ranges::find(more.knobs, knob.name, &Knob::name)->extent;
        if (std::min(knob.extent, other) >= 1 && std::max(knob.extent, other) <= INT32_MAX)
            knob.extent = double(std::lcm(std::int64_t(knob.extent), std::int64_t(other)));
    }
}

/// Undoes what mergeTables did to keep the tasks of two logs apart.
void joinTasks(Table& merged, const Table& earlier, const Table& more, Strings& warnings) {
    std::vector<Task>& tasks = merged.log->tasks = earlier.log->tasks;
    Numbers placeOf;
    Strings joinedNames;
    for (const Task& task : more.log->tasks) {
        const auto same = std::ranges::find_if(tasks, [&](const Task& own) { return isSameTask(own, task); });
        placeOf.push_back(double(same - tasks.begin()));
        if (same == tasks.end()) {
            tasks.push_back(task);
        } else {
            widenExtents(*same, task);
            joinedNames.push_back(inQuotes(task.name));
        }
    }
    Column& column = merged.columns[TrialLog::taskColumn];
    column.values = earlier.columns[TrialLog::taskColumn].values;
    for (const double task : more.columns[TrialLog::taskColumn].values)
        column.values.push_back(placeOf[std::size_t(task)]);
    column.levels.clear();
    for (const Task& task : tasks) column.levels.push_back(task.name);
    makeNamesUnique(column.levels);
    for (std::size_t index = 0; index < tasks.size(); ++index) tasks[index].name = column.levels[index];
    if (!joinedNames.empty())
        warnings.push_back(more.location().describe(
            fmt::format("its trials join those of {}, as if measured on the same device.", listed(joinedNames, 3))));
}

/// A few rows of a column of categories may all happen to look like numbers.
void keepCategories(const Table& earlier, Table& more) {
    for (Column& column : more.columns)
        if (const auto own = earlier.find(column.name); own && earlier.columns[*own].type == ColumnType::Text)
            column = column.asText();
}

} // namespace

Table mergeTables(std::vector<Table> parts) {
    if (parts.size() == 1) return std::move(parts.front());
    if (std::ranges::all_of(parts, [](const Table& part) { return part.log.has_value(); })) nameTasksByFile(parts);
    Merger merger(std::move(parts.front()));
    for (Table& part : std::span(parts).subspan(1)) merger.add(std::move(part));
    return merger.finish();
}

Table appendRows(const Table& earlier, Table more, Strings& warnings) {
    keepCategories(earlier, more);
    std::vector<Table> parts;
    parts.push_back(earlier);
    parts.push_back(more);
    Table merged = mergeTables(std::move(parts));
    if (merged.log) joinTasks(merged, earlier, more, warnings);
    return merged;
}

} // namespace core
