#pragma once

#include "core/cluster/team.h"
#include "core/metrics/accuracy.h"
#include "core/models/model.h"

namespace core {

/// A saved classifier's accuracy on a labelled table. Each member predicts its own run of rows, and all get the same
/// counts. The target and the block are the model's unless `roles` names them, and classes are matched by name.
/// Adds to `warnings`. Throws InputError or Cancelled.
[[nodiscard]] Accuracy accuracyOn(const Model& model, const SharedTable& table, Roles roles, Team& team,
                                  Strings& warnings, const Control& control = {});

} // namespace core
