#include "core/io/tables/foreign_database.h"

#include "core/base/limits.h"
#include "core/base/types.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <filesystem>
#include <fstream>

namespace core {
namespace {

/// To read a database in WAL mode, SQLite would leave files beside it. Without a log, no one has it open.
std::string uriOf(const std::string& file) {
    std::error_code absent;
    const std::string path = std::filesystem::weakly_canonical(std::filesystem::absolute(file), absent);
    std::string uri = "file://";
    for (const char byte : path)
        uri += byte == '%' || byte == '?' || byte == '#' ? fmt::format("%{:X}", int(byte)) : std::string(1, byte);
    constexpr int modeOffset = 18;
    const bool isWal = std::ifstream(file).seekg(modeOffset).get() == 2;
    return isWal && !std::filesystem::exists(path + "-wal", absent) ? uri + "?immutable=1" : uri;
}

} // namespace

ForeignDatabase::ForeignDatabase(const std::string& file, Location place, Control control)
    : m_place(std::move(place)), m_control(std::move(control)), m_handle(nullptr, sqlite3_close) {
    sqlite3* handle = nullptr;
    const int status = sqlite3_open_v2(uriOf(file).c_str(), &handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nullptr);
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
    check(sqlite3_exec(handle, "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON", nullptr, nullptr, nullptr));
}

ForeignDatabase::Query ForeignDatabase::query(const std::string& sql) const {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(m_handle.get(), sql.c_str(), -1, &statement, nullptr));
    return {statement, sqlite3_finalize};
}

bool ForeignDatabase::next(const Query& rows) const {
    return check(sqlite3_step(rows.get())) == SQLITE_ROW;
}

int ForeignDatabase::check(int status) const {
    m_control.check();
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return status;
    const char* remedy = status == SQLITE_BUSY     ? "Try again when the other program has finished writing."
                         : status == SQLITE_TOOBIG ? "A cell is past the limit of 64 MiB; make a view without it."
                         : status == SQLITE_ERROR  ? "Choose another table (⟦table⟧), or save this one as CSV."
                                                   : "Copy it again.";
    throw InputError(m_place, fmt::format("SQLite cannot read it: {}. {}", sqlite3_errmsg(m_handle.get()), remedy));
}

std::string_view textInColumn(sqlite3_stmt* row, int column) {
    const auto* start = reinterpret_cast<const char*>(sqlite3_column_text(row, column));
    return {start, std::size_t(sqlite3_column_bytes(row, column))};
}

double numberInColumn(sqlite3_stmt* row, int column) {
    return sqlite3_column_type(row, column) == SQLITE_NULL ? undefined : sqlite3_column_double(row, column);
}

std::int64_t integerInColumn(sqlite3_stmt* row, int column) {
    return sqlite3_column_int64(row, column);
}

} // namespace core
