#pragma once

#include "core/base/control.h"
#include "core/base/error.h"

#include <cstdint>
#include <memory>

struct sqlite3;
struct sqlite3_stmt;

namespace core {

/// Another program may be writing the database, so it is read under SQLite's locks. Every problem is an InputError.
class ForeignDatabase {
public:
    ForeignDatabase(const std::string& file, Location place, Control control);

    using Query = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

    [[nodiscard]] Query query(const std::string& sql) const;
    /// Whether there is another row.
    [[nodiscard]] bool next(const Query& rows) const;

private:
    int check(int status) const;

    Location m_place;
    Control m_control;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle;
};

[[nodiscard]] std::string_view textInColumn(sqlite3_stmt* row, int column);
/// NaN for null.
[[nodiscard]] double numberInColumn(sqlite3_stmt* row, int column);
[[nodiscard]] std::int64_t integerInColumn(sqlite3_stmt* row, int column);

} // namespace core
