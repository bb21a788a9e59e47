#pragma once

#include "core/tuning/space.h"

namespace core::tuning {

/// Why a configuration was picked.
enum class PickReason {
    Spread,      ///< There is nothing to learn from yet, and it is far from the others.
    PriorWinner, ///< It is fast in the priors.
    Improvement, ///< It has the highest expected improvement.
    Front,       ///< It may extend the trade-off front of several objectives.
};

struct Pick {
    Configuration configuration;
    PickReason reason = PickReason::Improvement;
};

} // namespace core::tuning
