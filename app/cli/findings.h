#pragma once

#include "app/cli/command.h"
#include "core/base/finding.h"

namespace cli {

/// Adds `file`, `line` and `column`, where they are known.
void addLocation(Json& object, const core::Location& where);

[[nodiscard]] Report reportFindings(const core::Findings& findings);

} // namespace cli
