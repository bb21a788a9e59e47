#pragma once

#include "core/base/types.h"

#include <string_view>

namespace core {

/// The one unit of a column or an axis of costs, so that they sort and are saved as numbers.
struct CostUnit {
    std::string_view symbol; ///< Empty for costs that are not in seconds, which stay as they are.
    double perSecond = 1;

    [[nodiscard]] static CostUnit suiting(double least, bool inSeconds) {
        if (!inSeconds) return {};
        if (least < 1e-7) return {"ns", 1e9};
        return least < 1e-4 ? CostUnit{"µs", 1e6} : least < 1 ? CostUnit{"ms", 1e3} : CostUnit{"s", 1};
    }

    [[nodiscard]] double of(double cost) const { return cost * perSecond; }
    /// "best (ms)".
    [[nodiscard]] std::string title(std::string name) const {
        if (!symbol.empty()) name.append(" (").append(symbol).append(")");
        return name;
    }
};

} // namespace core
