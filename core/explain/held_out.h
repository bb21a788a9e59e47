#pragma once

#include "core/explain/probe.h"
#include "core/validation/run.h"

namespace core {

/// Which of a run's outputs is to be explained.
struct Focus {
    std::size_t ofClass = SIZE_MAX;  ///< If there is no such class, the last.
    std::optional<std::size_t> task; ///< In ranking; without one, the largest that has the features in question.
};

/// A fixed sample of what a run's first repeat held out, with the models that did not train on it.
struct HeldOut {
    struct Part {
        SharedModel model;
        Indices samples;
        Numbers rivals; ///< In ranking: the ascending scores of all that the fold held out of the task.
    };

    /// Empty for given predictions.
    HeldOut(const Run& run, const Focus& focus, std::size_t most, const std::vector<FeatureId>& needed = {});

    /// The value, the class's probability, or the percentile among the rivals, since scores of different models
    /// cannot be compared.
    [[nodiscard]] double outputOf(const Part& part, const Predictions& predicted, std::size_t at) const;

    std::vector<Part> parts;
    Indices samples; ///< Those of one part after another.
    std::optional<std::size_t> ofClass;
    std::string output;      ///< Such as "Probability of cat".
    std::string description; ///< Such as "500 of 8,000 held-out rows".
};

} // namespace core
