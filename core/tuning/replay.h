#pragma once

#include "core/tuning/strategy.h"

namespace core::tuning {

struct ReplaySettings {
    std::vector<StrategyKind> strategies{StrategyKind::Default};
    std::size_t budget = 200; ///< Distinct trials per run, failures included.
    std::size_t batch = 8;
    std::size_t runs = 20;
    std::uint64_t seed = 0;
    /// Whether a run ends once it has measured the optimum. That saves time and changes no figure.
    bool endsAtOptimum = true;
};

/// "Within 5%" is a cost of at most 1.05 times the best.
inline constexpr std::array<int, 2> tolerancePercents{5, 1};

/// How soon a strategy came within one of the tolerances.
struct Arrival {
    double medianTrials = undefined; ///< By when half the runs had; NaN if fewer did within the budget.
    std::size_t runs = 0;            ///< That did.
};

struct StrategyResult {
    StrategyKind strategy = StrategyKind::Default;
    /// Per trial, over the runs: the best speed so far, as a fraction of the optimum's. It is 0 until a trial succeeds.
    Numbers mean;
    Numbers low;  ///< The 10th percentile.
    Numbers high; ///< The 90th.
    std::array<Arrival, tolerancePercents.size()> arrivals;
    std::vector<Indices> rows; ///< Per run: the table row of each of its trials.
};

struct Replay {
    ReplaySettings settings; ///< With the budget cut to the number of configurations.
    std::size_t configurations = 0;
    bool isExhaustive = false; ///< Whether the log has every combination of its knobs' values.
    double optimum = 0;        ///< The best recorded cost.
    std::vector<StrategyResult> results;
    Numbers randomExpectation; ///< Exact, per trial.
    std::array<std::size_t, tolerancePercents.size()> randomMedianTrials{};
    Strings warnings;
};

/// The trials that one run spent, in order: each is an index among the log's distinct configurations.
using ReplayRun = Indices;

/// A replay as separate runs, for threads or processes to share out. It is immutable, and needs none of its arguments
/// once it is built.
class Replayer {
public:
    /// Throws InputError for a count of 0 or a log without a successful trial.
    Replayer(const Trials& trials, const std::vector<Trials>& priors, const ReplaySettings& settings,
             const Control& control = {});

    /// Strategies times runs.
    [[nodiscard]] std::size_t runCount() const;
    /// Depends only on the constructor's arguments and `index`. Each strategy's first run uses the seed as `suggest`
    /// does.
    [[nodiscard]] ReplayRun run(std::size_t index, const Control& control = {}) const;
    /// Takes all runs, by index. Throws std::invalid_argument if they cannot be this replay's.
    [[nodiscard]] Replay reduce(const std::vector<ReplayRun>& runs) const;

private:
    struct State;
    std::shared_ptr<const State> m_state;
};

/// Runs each strategy against the log as if it were the device: all of a Replayer's runs, on this process's threads.
[[nodiscard]] Replay replay(const Trials& log, const std::vector<Trials>& priors, const ReplaySettings& settings,
                            const Control& control = {});

/// A sentence on the first strategy, beside random search.
[[nodiscard]] std::string summaryOf(const Replay& replay);

/// A row per trial: each strategy's mean and band, and random search's expectation.
[[nodiscard]] Sheet curvesSheet(const Replay& replay);

/// For people. A row per strategy: how far it got, and how many trials it needed to come within each tolerance.
[[nodiscard]] Sheet summarySheet(const Replay& replay);

} // namespace core::tuning
