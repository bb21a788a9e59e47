#pragma once

#include "app/cli/command.h"
#include "core/models/summary.h"

namespace cli {

/// Adds a model's coefficients or members, if it has any: the first to the text, and all to the JSON.
void addModelSummary(Report& report, const core::ModelSummary& summary);

} // namespace cli
