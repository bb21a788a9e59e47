#include "core/data/merge.h"

#include <algorithm>
#include <cmath>

namespace core {
namespace {

void requireAlike(const Table& first, const Table& part) {
    const auto refuse = [&](const std::string& difference) {
        throw InputError(part.location(), concat("it cannot be opened together with ", first.location().file, ": ",
                                                 difference, ". Open them one at a time."));
    };
    if (first.log.has_value() != part.log.has_value() || first.sparse.has_value() != part.sparse.has_value())
        refuse(concat("one is ", first.format, " and the other ", part.format));
    if (first.log) return;
    for (const auto& [one, other] : {std::pair(&first, &part), std::pair(&part, &first)})
        for (const Column& column : one->columns)
            if (!other->find(column.name) && !(first.sparse && column.name == "weight"))
                refuse(concat("only ", one->location().file, " has the column ", inQuotes(column.name)));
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
        for (std::size_t task = 0; task < names.size(); ++task)
            logs[index].log->tasks[task].name = names[task] = concat(files[index], ": ", names[task]);
    }
}

/// Gives two parts of a column one type. Beside numbers, a table's words are strays, whereas a knob may take both.
void reconcile(Column& whole, Column& part, bool isKnob) {
    if (whole.type == part.type) return;
    if (part.missing() == part.values.size()) {
        part.type = whole.type;
    } else if (whole.missing() == whole.values.size()) {
        whole.type = part.type;
    } else if (isKnob || whole.type == ColumnType::Date || part.type == ColumnType::Date) {
        whole = whole.asText();
        part = part.asText();
    } else {
        whole = whole.asNumbers();
        part = part.asNumbers();
        whole.strayAdvice = "is not a number, though another file has numbers in this column. Correct the cell, or "
                            "read the column as categories (--text).";
    }
}

void appendColumn(Column& whole, Column part, bool isKnob) {
    reconcile(whole, part, isKnob);
    const std::size_t offset = whole.values.size();
    if (whole.type == ColumnType::Text) {
        LevelIndex index;
        for (double& value : part.values)
            if (!std::isnan(value)) value = index.valueOf(part.spell(value), whole.levels);
    }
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

void appendTable(Table& whole, Table part) {
    const std::size_t offset = whole.rows();
    const double filler = whole.sparse ? 1 : undefined; // The only column that libsvm parts can lack is the weight.
    for (std::size_t index = 0; index < part.columns.size(); ++index) {
        Column& column = part.columns[index];
        std::optional<std::size_t> match = whole.find(column.name);
        if (whole.log && index <= TrialLog::failureColumn) match = index;
        if (!match || whole.columns[*match].values.size() > offset) {
            match = whole.columns.size();
            whole.columns.push_back({.name = column.name, .values = Numbers(offset, filler)});
        }
        appendColumn(whole.columns[*match], std::move(column), whole.log.has_value());
    }
    append(whole.lines, part.lines);
    for (Column& column : whole.columns) column.values.resize(whole.rows(), filler);
    for (const Table::Source& source : part.sources) whole.sources.push_back({source.path, source.firstRow + offset});
    append(whole.warnings, part.warnings);
    if (whole.format.find(part.format) == std::string::npos) whole.format += " + " + part.format;
    if (whole.impliedRoles.weight.empty()) whole.impliedRoles.weight = part.impliedRoles.weight;
    if (whole.sparse) appendSparse(*whole.sparse, *part.sparse);
    if (!whole.log) return;
    append(whole.log->tasks, part.log->tasks);
    append(whole.log->timings, part.log->timings);
    append(whole.log->fingerprints, part.log->fingerprints);
}

} // namespace

Table mergeTables(std::vector<Table> parts) {
    for (const Table& part : std::span(parts).subspan(1)) requireAlike(parts.front(), part);
    if (parts.size() > 1 && parts.front().log) nameTasksByFile(parts);
    Table whole = std::move(parts.front());
    for (Table& part : std::span(parts).subspan(1)) appendTable(whole, std::move(part));
    return whole;
}

} // namespace core
