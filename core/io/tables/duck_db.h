#pragma once

#include "core/base/control.h"
#include "core/base/types.h"

#include <memory>
#include <variant>

namespace core {

/// A database in memory, for its reader of Parquet. The library is optional and large, so it is loaded at first use.
/// Every problem is an InputError about `place`.
class DuckDb {
public:
    /// Null, a DOUBLE or a VARCHAR. A query casts all else to one of these.
    using Value = std::variant<std::monostate, double, std::string_view>;

    explicit DuckDb(Location place);
    ~DuckDb();
    DuckDb(const DuckDb&) = delete;
    DuckDb& operator=(const DuckDb&) = delete;

    /// Streams the rows. Their texts last as long as the call.
    void query(const std::string& sql, const Control& control,
               const std::function<void(std::span<const Value> row)>& visit) const;

private:
    struct Handles;

    Location m_place;
    std::unique_ptr<Handles> m_handles;
};

} // namespace core
