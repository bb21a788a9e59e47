#pragma once

#include "core/base/types.h"

#include <algorithm>

namespace core {

/// What a model says about some rows: a value, a score or the probability of class 1 for each or, in multiclass, one
/// probability per class.
struct Predictions {
    Numbers values; ///< By rows.
    std::size_t width = 1;

    [[nodiscard]] std::size_t rows() const { return width == 0 ? 0 : values.size() / width; }
    [[nodiscard]] NumberSpan row(std::size_t index) const { return NumberSpan(values).subspan(index * width, width); }

    /// The class that a row votes for: the lowest of the most probable.
    [[nodiscard]] std::size_t vote(std::size_t index) const {
        if (width == 1) return values[index] > 0.5 ? 1 : 0;
        const NumberSpan probabilities = row(index);
        return std::ranges::max_element(probabilities) - probabilities.begin();
    }

    [[nodiscard]] double probability(std::size_t index, std::size_t ofClass) const {
        if (width > 1) return row(index)[ofClass];
        return ofClass == 1 ? values[index] : 1 - values[index];
    }

    [[nodiscard]] std::size_t classes() const { return std::max<std::size_t>(2, width); }
};

} // namespace core
