#pragma once

#include "core/explain/effect.h"
#include "core/explain/importance.h"
#include "core/explain/shapley.h"
#include "core/report/figure.h"

/// How features act on a run's predictions, as people see it.
namespace core {

/// Curves for one feature, and a heat map for two.
[[nodiscard]] Figure effectFigure(const Run& run, const Effect& effect, ColourIndex colour = 0);
/// `value`, with two features `second_value`, and `prediction`.
[[nodiscard]] Sheet effectSheet(const Run& run, const Effect& effect);

/// The contributions of the ten most important features to many rows, as a beeswarm.
[[nodiscard]] Figure beeswarmFigure(const Run& run, const std::vector<Importance>& importance, const Focus& focus = {},
                                    const Control& control = {});

} // namespace core
