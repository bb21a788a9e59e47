#pragma once

#include "core/report/document.h"

#include <string_view>

namespace core {

/// For the content of an element or of a quoted attribute.
[[nodiscard]] std::string escapeHtml(std::string_view text);

/// One page that needs no other file, no network and no script.
[[nodiscard]] std::string htmlOf(const Document& document);

} // namespace core
