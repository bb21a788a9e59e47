#pragma once

#include "app/cli/command.h"
#include "core/base/finding.h"

namespace cli {

[[nodiscard]] Report reportFindings(const core::Findings& findings);

} // namespace cli
