#include "core/base/error.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace core {

std::string Location::describe(const std::string& message) const {
    Strings parts;
    if (!file.empty()) parts.push_back(file == "-" ? "standard input" : file);
    if (!within.empty()) parts.push_back(within);
    if (line != 0 && within.empty()) parts.push_back(fmt::format("line {}", line));
    if (!column.empty()) parts.push_back("column " + inQuotes(column));
    return parts.empty() ? message : fmt::format("{}: {}", joined(parts, ", "), message);
}

} // namespace core
