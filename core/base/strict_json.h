#pragma once

#include <string>
#include <string_view>

namespace core {

/// Rewrites what Python and XGBoost write and strict JSON forbids. NaN becomes `forNan`, an infinity null, and an
/// integer beyond 64 bits a decimal. Strings stay as they are.
[[nodiscard]] std::string strictJson(std::string_view text, std::string_view forNan = "null");

/// The same, but puts those numbers in quotes as they are written.
[[nodiscard]] std::string withOddNumbersQuoted(std::string_view text);

} // namespace core
