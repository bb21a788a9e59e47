#pragma once

#include "core/base/names.h"
#include "core/tuning/space.h"

namespace core::tuning {

class Problem;

enum class StrategyKind { Default, Akg, AutoTvm, Random, LogOrder };
inline constexpr Names<StrategyKind, 5> strategyNames{"strategy", {"default", "akg", "autotvm", "random", "log-order"}};

[[nodiscard]] inline std::vector<StrategyKind> allStrategies() {
    return {StrategyKind::Default, StrategyKind::Akg, StrategyKind::AutoTvm, StrategyKind::Random,
            StrategyKind::LogOrder};
}

/// Picks what to measure next. It is handed the results of its own picks and has no way to any other cost.
using Strategy = std::function<Configurations(const Measurements& soFar, const Control& control)>;

/// For one run over a problem with listed candidates, which must outlive it. Each call gives unmeasured candidates:
/// `batch` of them, or one of AKG's or AutoTVM's own plans. Only `log-order` is told `logged`, the order of the log.
[[nodiscard]] Strategy makeStrategy(StrategyKind kind, const Problem& problem, std::size_t batch, std::uint64_t seed,
                                    const Configurations& logged);

} // namespace core::tuning
