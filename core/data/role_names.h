#pragma once

#include "core/data/roles.h"

/// Roles as a list of columns shows them: one word for each column.
namespace core {

/// "feature", the names of columnRoles, "measurement" and "ignored".
[[nodiscard]] Strings roleNames();
[[nodiscard]] std::string roleOf(const Roles& roles, const std::string& column);
/// With `column` in that role alone. The column that had the role loses it, and a new target has its kind inferred.
/// A cost that another replaces becomes a measurement.
[[nodiscard]] Roles withRole(Roles roles, const std::string& column, std::string_view role);

} // namespace core
