#pragma once

#include "core/base/error.h"
#include "core/base/types.h"

#include <QString>

namespace ui {

/// Core's messages name their remedy by its option, as in "(--missing)". This names its place in the window instead.
[[nodiscard]] QString inWindowTerms(QString message);
/// For a page that is about that file anyway.
[[nodiscard]] QString withoutFile(const std::string& message, const core::Location& source);
/// Both of the above, with one line and one sign for each.
[[nodiscard]] QString warningLines(const core::Strings& warnings, const core::Location& source);

} // namespace ui
