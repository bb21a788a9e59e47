#pragma once

#include "core/io/logs/json.h"

#include <fmt/core.h>

/// What the logs of TVM's three tuners have in common.
namespace core {

/// Records AutoTVM's or Ansor's [costs, error code, ...].
void addTvmResult(LogBuilder& log, Json result);

/// A task such as "dense 128×2048, 2048×1000 on cuda", from a workload's name, its arguments and a target string.
[[nodiscard]] Task describeTvmTask(std::string_view name, Json arguments, std::string_view target);

/// Numbers the steps of one schedule by kind, since their positions shift from trial to trial.
class StepCounter {
public:
    /// "SP0", then "SP1". The views must stay valid while the counter is used.
    [[nodiscard]] std::string nextName(std::string_view kind) { return fmt::format("{}{}", kind, add(kind)); }
    /// Returns how many of the kind came before.
    std::size_t add(std::string_view kind);
    /// Adds "<prefix><kind>" with the count of each kind.
    void addAsKnobs(LogBuilder& log, std::string_view prefix) const;

private:
    std::vector<std::pair<std::string_view, std::size_t>> m_counts;
};

} // namespace core
