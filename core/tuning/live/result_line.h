#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace core::tuning {

using Reported = std::map<std::string, double>;

/// What the last line of the output reports. A bare number has the empty name, and one that is not finite is NaN.
[[nodiscard]] std::optional<Reported> reportedIn(std::string_view output, const std::string& goal);

} // namespace core::tuning
