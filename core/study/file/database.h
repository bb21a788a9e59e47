#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

/// The owners of SQLite's handles, for one thread at a time. SQL is always a literal, and values are always bound.
namespace core {

class DatabaseError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Is bound as a blob, and not as text.
struct Bytes {
    std::string_view bytes;
};

class Statement {
public:
    /// Whether there is another row.
    [[nodiscard]] bool next();

    [[nodiscard]] int columns() const;
    [[nodiscard]] bool isNull(int column) const;
    [[nodiscard]] std::int64_t integer(int column) const;
    /// Valid until the next row.
    [[nodiscard]] std::string_view bytes(int column) const;
    [[nodiscard]] std::string text(int column) const { return std::string(bytes(column)); }

private:
    friend class Database;
    Statement(sqlite3* database, const char* sql);

    void bind(int index, std::int64_t value);
    void bind(int index, std::integral auto value) { bind(index, std::int64_t(value)); }
    void bind(int index, double value);
    void bind(int index, std::string_view text);
    void bind(int index, Bytes blob);
    /// Without a value, it stays null.
    template <class T> void bind(int index, const std::optional<T>& value) {
        if (value) bind(index, *value);
    }

    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> m_handle;
};

/// A call that SQLite refuses throws DatabaseError.
class Database {
public:
    enum class Access { Read, Write };

    /// The file must exist.
    Database(const std::filesystem::path& path, Access access);

    /// Any number of statements.
    void execute(const std::string& script);

    /// Texts and blobs among the values must outlive the statement.
    template <class... Values> [[nodiscard]] Statement query(const char* sql, const Values&... values) {
        Statement statement(m_handle.get(), sql);
        [[maybe_unused]] int index = 0;
        (statement.bind(++index, values), ...);
        return statement;
    }

    /// As query, but already on the first row, which must be there.
    template <class... Values> [[nodiscard]] Statement row(const char* sql, const Values&... values) {
        Statement statement = query(sql, values...);
        if (!statement.next()) throw DatabaseError("a record is missing");
        return statement;
    }

    /// Returns the new row's id.
    template <class... Values> std::int64_t insert(const char* sql, const Values&... values) {
        (void)query(sql, values...).next();
        return lastId();
    }

private:
    [[nodiscard]] std::int64_t lastId() const;

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle;
};

} // namespace core
