#include "core/study/file/database.h"

#include <fmt/core.h>
#include <sqlite3.h>

namespace core {
namespace {

void check(sqlite3* database, int status) {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
    // The system's reason, such as a quota, says more than "disk I/O error".
    const int cause = status == SQLITE_FULL ? ENOSPC : status == SQLITE_IOERR ? sqlite3_system_errno(database) : 0;
    throw DatabaseError(cause == 0 ? sqlite3_errstr(status) : std::generic_category().message(cause));
}

void check(sqlite3_stmt* statement, int status) {
    check(sqlite3_db_handle(statement), status);
}

/// A file that is read is declared immutable, since a save replaces it and never changes it in place. SQLite then opens
/// one in WAL mode too, and makes no files beside it.
std::string uriOf(const std::filesystem::path& path, Database::Access access) {
    std::string uri = "file://";
    for (const char byte : std::filesystem::absolute(path).string())
        uri += byte == '%' || byte == '?' || byte == '#' ? fmt::format("%{:X}", int(byte)) : std::string(1, byte);
    return access == Database::Access::Read ? uri + "?immutable=1" : uri;
}

} // namespace

Statement::Statement(sqlite3* database, const char* sql) : m_handle(nullptr, sqlite3_finalize) {
    sqlite3_stmt* handle = nullptr;
    const int status = sqlite3_prepare_v2(database, sql, -1, &handle, nullptr);
    if (status == SQLITE_ERROR) throw DatabaseError("a table or a column is missing");
    check(database, status);
    m_handle.reset(handle);
}

bool Statement::next() {
    const int status = sqlite3_step(m_handle.get());
    check(m_handle.get(), status);
    return status == SQLITE_ROW;
}

int Statement::columns() const {
    return sqlite3_column_count(m_handle.get());
}

bool Statement::isNull(int column) const {
    return sqlite3_column_type(m_handle.get(), column) == SQLITE_NULL;
}

std::int64_t Statement::integer(int column) const {
    return sqlite3_column_int64(m_handle.get(), column);
}

std::string_view Statement::bytes(int column) const {
    const void* start = sqlite3_column_blob(m_handle.get(), column);
    return {static_cast<const char*>(start), std::size_t(sqlite3_column_bytes(m_handle.get(), column))};
}

void Statement::bind(int index, std::int64_t value) {
    check(m_handle.get(), sqlite3_bind_int64(m_handle.get(), index, value));
}

void Statement::bind(int index, double value) {
    check(m_handle.get(), sqlite3_bind_double(m_handle.get(), index, value));
}

void Statement::bind(int index, std::string_view text) {
    check(m_handle.get(), sqlite3_bind_text64(m_handle.get(), index, text.data(), text.size(), nullptr, SQLITE_UTF8));
}

void Statement::bind(int index, Bytes blob) {
    check(m_handle.get(), sqlite3_bind_blob64(m_handle.get(), index, blob.bytes.data(), blob.bytes.size(), nullptr));
}

Database::Database(const std::filesystem::path& path, Access access) : m_handle(nullptr, sqlite3_close) {
    sqlite3* handle = nullptr;
    const int mode = access == Access::Read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    // "unix-none" takes no locks. A draft has one writer, and some network file systems lack them.
    const int status = sqlite3_open_v2(uriOf(path, access).c_str(), &handle, mode | SQLITE_OPEN_URI, "unix-none");
    m_handle.reset(handle);
    check(handle, status);
    // A file from elsewhere must not bring along SQL to run.
    check(handle, sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr));
    execute("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON");
}

void Database::execute(const std::string& script) {
    check(m_handle.get(), sqlite3_exec(m_handle.get(), script.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::lastId() const {
    return sqlite3_last_insert_rowid(m_handle.get());
}

} // namespace core
