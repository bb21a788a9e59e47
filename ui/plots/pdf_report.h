#pragma once

#include "core/report/document.h"

namespace ui {

/// A core::DocumentPrinter, on A4. Any thread may call it, once the application exists.
[[nodiscard]] std::string printDocument(const core::Document& document);

} // namespace ui
