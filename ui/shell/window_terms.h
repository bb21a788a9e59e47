#pragma once

#include <QString>

namespace ui {

/// Core's messages name their remedy by its option, as in "(--missing)". This names its place in the window instead.
[[nodiscard]] QString inWindowTerms(QString message);

} // namespace ui
