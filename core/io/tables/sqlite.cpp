// A table or a view of a SQLite database.

#include "core/io/logs/optuna_study.h"
#include "core/io/parts.h"
#include "core/io/signatures.h"
#include "core/io/tables/foreign_database.h"
#include "core/io/tables/grid.h"

#include <sqlite3.h>

namespace core {
namespace {

Strings tablesIn(const ForeignDatabase& database) {
    Strings names;
    const auto rows = database.query("SELECT name FROM sqlite_master WHERE type IN ('table', 'view') "
                                     "AND name NOT LIKE 'sqlite!_%' ESCAPE '!' ORDER BY name");
    while (database.next(rows)) names.emplace_back(textInColumn(rows.get(), 0));
    return names;
}

void copyRows(const ForeignDatabase& database, const std::string& table, CellGrid& grid) {
    const auto rows = database.query("SELECT * FROM " + sqlName(table));
    const int width = sqlite3_column_count(rows.get());
    Strings names(width);
    for (int column = 0; column < width; ++column) names[column] = sqlite3_column_name(rows.get(), column);
    grid.setNames(names);
    for (std::size_t row = 1; database.next(rows); ++row) {
        for (int column = 0; column < width; ++column) {
            const int type = sqlite3_column_type(rows.get(), column);
            if (type == SQLITE_BLOB) grid.warnOfBinary(names[column]);
            if (type == SQLITE_FLOAT)
                grid.addNumber(sqlite3_column_double(rows.get(), column));
            else
                grid.addText(type == SQLITE_BLOB ? "" : textInColumn(rows.get(), column));
        }
        grid.endRow(row);
    }
}

} // namespace

Table readSqlite(const std::string& file, const GridRequest& request) {
    const std::string& path = request.source.path;
    const ForeignDatabase database(file, {path}, request.control);
    const auto application = database.query("PRAGMA application_id");
    if (database.next(application) && sqlite3_column_int64(application.get(), 0) == studyApplicationId)
        throw InputError({path},
                         "this is a Foldsight study, not a table. Give it to the window, update, compare or export.");
    const Strings tables = tablesIn(database);
    if (tables.empty()) throw NoRowsError({path}, "the database has no table. Choose another file.");
    if (request.options.table.empty() && isOptunaStorage(tables))
        return readOptunaStorage(database, path, request.options, request.control);
    const FilePart part = choosePart("table", tables, request.options.table, path);
    return readGrid("sqlite", request, [&](CellGrid& grid, const Control&) {
        grid.table.sources = {{.path = path, .part = part, .countsRows = true}};
        copyRows(database, part.name, grid);
    });
}

} // namespace core
