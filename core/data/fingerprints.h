#pragma once

#include "core/data/table.h"

namespace core {

/// Of the names and cells; see Fingerprint.
[[nodiscard]] std::uint64_t fingerprintOf(const std::vector<Column>& columns);
/// Of all that a model or a result can depend on, and so not of the files' names or layout.
[[nodiscard]] std::uint64_t fingerprintOf(const Table& table);

} // namespace core
