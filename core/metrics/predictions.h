#pragma once

#include "core/base/types.h"

#include <algorithm>

namespace core {

/// Of two classes, a row gets the positive one if its probability of that is above the value.
struct Threshold {
    double value = 0.5;
    std::size_t positive = 1;

    bool operator==(const Threshold&) const = default;
};

/// What a model says about some rows: a value, a score or the probability of class 1 for each or, in multiclass, one
/// probability per class.
struct Predictions {
    Numbers values; ///< By rows.
    std::size_t width = 1;
    Threshold threshold;
    Numbers low; ///< With `high`, each row's prediction interval. Both are empty if none was asked for.
    Numbers high;

    [[nodiscard]] bool hasIntervals() const { return !low.empty(); }
    [[nodiscard]] std::size_t rows() const { return width == 0 ? 0 : values.size() / width; }
    [[nodiscard]] NumberSpan row(std::size_t index) const { return NumberSpan(values).subspan(index * width, width); }

    /// The class that a row votes for: of two, by the threshold; else the lowest of the most probable.
    [[nodiscard]] std::size_t vote(std::size_t index) const {
        if (width == 1)
            return probability(index, threshold.positive) > threshold.value ? threshold.positive
                                                                            : 1 - threshold.positive;
        const NumberSpan probabilities = row(index);
        return std::ranges::max_element(probabilities) - probabilities.begin();
    }

    [[nodiscard]] double probability(std::size_t index, std::size_t ofClass) const {
        if (width > 1) return row(index)[ofClass];
        return ofClass == 1 ? values[index] : 1 - values[index];
    }

    [[nodiscard]] std::size_t classes() const { return std::max<std::size_t>(2, width); }

    /// These rows, with their intervals and the threshold.
    [[nodiscard]] Predictions at(IndexSpan indices) const;
    /// Appends more rows of the same model.
    void extend(const Predictions& more);
};

} // namespace core
