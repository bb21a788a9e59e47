#pragma once

#include "core/base/error.h"
#include "core/base/types.h"

#include <QString>

namespace ui {

/// Core's messages mention settings by their ids. This puts their places in the window there: "Settings > Folds".
[[nodiscard]] QString inWindowTerms(const QString& message);
/// For a page that is about that file anyway.
[[nodiscard]] QString withoutFile(const std::string& message, const core::Location& source);
/// Both of the above, with one line and one sign for each.
[[nodiscard]] QString warningLines(const core::Strings& warnings, const core::Location& source);

} // namespace ui
