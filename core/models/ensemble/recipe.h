#pragma once

#include "core/base/names.h"
#include "core/models/learner.h"

namespace core::ensemble {

enum class Effort { Quick, Normal, Thorough };
inline constexpr Names<Effort, 3> effortNames{"effort", {"quick", "normal", "thorough"}};

/// A member that auto is to fit.
struct Candidate {
    std::string name;
    ModelSettings settings;
};

/// What auto fits. docs/models.md lists it.
struct EnsembleRecipe {
    std::size_t folds = 5;     ///< Into which the training samples are cut.
    std::size_t foldsUsed = 5; ///< On large tables, fewer than all.
    std::vector<Candidate> candidates;
};

/// It depends only on the effort and the size of the problem, of which `samples` are trained on.
[[nodiscard]] EnsembleRecipe recipeFor(const Dataset& data, std::size_t samples, Effort effort);

} // namespace core::ensemble
