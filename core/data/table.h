#pragma once

#include "core/base/sheet.h"
#include "core/data/calendar.h"
#include "core/data/column.h"
#include "core/data/trial_log.h"

#include <memory>

namespace core {

/// libsvm's columns, by rows. A column's index is its number in the file.
struct SparseBlock {
    Indices rowStarts{0};               ///< Row r holds the entries from rowStarts[r] up to rowStarts[r + 1].
    std::vector<std::uint32_t> indices; ///< Ascending within a row.
    std::vector<float> values;
    std::size_t width = 0;
    bool absentIsZero = false; ///< Otherwise an absent entry is missing.
};

/// What the user has had read as missing, beside empty cells, NA and the like.
struct MissingMarkers {
    Strings words;
    bool infinite = false;

    void add(const MissingMarkers& more);
};

/// Which of a file's several tables was read.
struct FilePart {
    std::string kind; ///< "sheet", "table", "study" or "file". Empty if the format has no parts.
    std::string name;
    Strings choices; ///< The names of all.
};

/// Typed columns, read from one or more files.
struct Table {
    struct Source {
        std::string path;
        std::size_t firstRow = 0;
        FilePart part;
        bool countsRows = false; ///< The file has no lines, so `lines` holds the numbers of its rows.
        Strings sheetColumns;    ///< In a workbook: the names of the columns from A on, empty where there is none.

        [[nodiscard]] Location at(std::size_t line, const std::string& column = {}) const;
    };

    std::string format;
    std::vector<Source> sources;
    std::vector<std::uint32_t> lines; ///< Per row: its line in its file, from 1.
    std::vector<Column> columns;
    std::optional<SparseBlock> sparse;
    std::optional<TrialLog> log;

    Roles impliedRoles; ///< The roles that the format gives its columns.
    Strings detected;   ///< What the reader made of the file, such as "decimal comma".
    Strings warnings;
    MissingMarkers missing;

    // Of a working table; see working_table.h.
    std::shared_ptr<const Table> origin; ///< The table as it was read, which is this one's first rows and columns.
    std::shared_ptr<const Table> test;   ///< The file whose rows follow those, if any.
    Calendar calendar;                   ///< Its parts are the last columns.

    /// Of a tuner's log: those beside the cost. They are the last columns, and empty for a trial that is not complete.
    std::vector<Measurement> measurements;

    [[nodiscard]] std::size_t rows() const { return lines.size(); }
    /// Of a tuner's log: its knobs are the columns after the cause of failure and before this one.
    [[nodiscard]] std::size_t firstMeasurement() const { return columns.size() - measurements.size(); }
    /// 0 without a test file. Results number their rows from here.
    [[nodiscard]] std::size_t firstTestRow() const { return test ? origin->rows() : 0; }
    [[nodiscard]] bool isTestRow(std::size_t row) const { return test && row >= firstTestRow(); }
    [[nodiscard]] bool isCalendarPart(std::size_t column) const {
        return column + calendar.parts.size() >= columns.size();
    }
    [[nodiscard]] Strings columnNames() const;
    /// The column of that name, or failing that, of that name in another letter case.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
    /// As find, but throws an InputError that lists the columns.
    [[nodiscard]] std::size_t require(std::string_view name) const;

    /// The files, for a message about the whole table.
    [[nodiscard]] Location location(const std::string& column = {}) const;
    [[nodiscard]] Location locate(std::size_t row, const std::string& column = {}) const;
    /// "lines 3, 7 and 2 more", with the files' names if there are several.
    [[nodiscard]] std::string describeLines(IndexSpan rows) const;
    /// A row's task, or null if this is no tuner's log.
    [[nodiscard]] const Task* taskOf(std::size_t row) const;
};

using SharedTable = std::shared_ptr<const Table>;

/// The columns as they were read, after each row's line.
[[nodiscard]] Sheet previewSheet(const SharedTable& table);

/// What a spreadsheet calls a column, counted from 0: A, Z, AA.
[[nodiscard]] std::string columnLetters(std::size_t column);

/// Renames empty and repeated names so that all differ: "column_3", "age_2". Returns the names that were repeated.
Strings makeNamesUnique(Strings& names);

} // namespace core
