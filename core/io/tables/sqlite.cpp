// A table or a view of a SQLite database.

#include "core/base/limits.h"
#include "core/io/parts.h"
#include "core/io/signatures.h"
#include "core/io/tables/grid.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <fstream>

namespace core {
namespace {

/// Another program may be writing the database, so it is read under SQLite's locks.
class ForeignDatabase {
public:
    ForeignDatabase(const std::string& file, Location place, Control control)
        : m_place(std::move(place)), m_control(std::move(control)) {
        sqlite3* handle = nullptr;
        const int status =
            sqlite3_open_v2(uriOf(file).c_str(), &handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nullptr);
        m_handle.reset(handle);
        check(status);
        constexpr int patienceInMilliseconds = 3000;
        constexpr int stepsBetweenChecks = 10'000;
        sqlite3_busy_timeout(handle, patienceInMilliseconds);
        sqlite3_progress_handler(
            handle, stepsBetweenChecks,
            [](void* stop) { return int(static_cast<std::stop_token*>(stop)->stop_requested()); }, &m_control.stop);
        sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, limits::lineBytes);
        // A view may compute, but have no effect.
        check(sqlite3_exec(handle, "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON", nullptr, nullptr,
                           nullptr));
    }

    using Query = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

    [[nodiscard]] Query query(const std::string& sql) const {
        sqlite3_stmt* statement = nullptr;
        check(sqlite3_prepare_v2(m_handle.get(), sql.c_str(), -1, &statement, nullptr));
        return {statement, sqlite3_finalize};
    }

    /// Whether there is another row.
    [[nodiscard]] bool next(const Query& rows) const { return check(sqlite3_step(rows.get())) == SQLITE_ROW; }

private:
    /// To read a database in WAL mode, SQLite would leave files beside it. Without a log, no one has it open.
    static std::string uriOf(const std::string& file) {
        std::error_code absent;
        const std::string path = std::filesystem::weakly_canonical(std::filesystem::absolute(file), absent);
        std::string uri = "file://";
        for (const char byte : path)
            uri += byte == '%' || byte == '?' || byte == '#' ? fmt::format("%{:X}", int(byte)) : std::string(1, byte);
        constexpr int modeOffset = 18;
        const bool isWal = std::ifstream(file).seekg(modeOffset).get() == 2;
        return isWal && !std::filesystem::exists(path + "-wal", absent) ? uri + "?immutable=1" : uri;
    }

    int check(int status) const {
        m_control.check();
        if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return status;
        const char* remedy = status == SQLITE_BUSY     ? "Try again when the other program has finished writing."
                             : status == SQLITE_TOOBIG ? "A cell is past the limit of 64 MiB; make a view without it."
                             : status == SQLITE_ERROR  ? "Choose another table (⟦table⟧), or save this one as CSV."
                                                       : "Copy it again.";
        throw InputError(m_place, fmt::format("SQLite cannot read it: {}. {}", sqlite3_errmsg(m_handle.get()), remedy));
    }

    Location m_place;
    Control m_control;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle{nullptr, sqlite3_close};
};

std::string_view textInColumn(sqlite3_stmt* row, int column) {
    const auto* start = reinterpret_cast<const char*>(sqlite3_column_text(row, column));
    return {start, std::size_t(sqlite3_column_bytes(row, column))};
}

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
    const FilePart part = choosePart("table", tables, request.options.table, path);
    return readGrid("sqlite", request, [&](CellGrid& grid, const Control&) {
        grid.table.sources = {{.path = path, .part = part, .countsRows = true}};
        copyRows(database, part.name, grid);
    });
}

} // namespace core
