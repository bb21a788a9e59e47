#pragma once

#include "core/cluster/team.h"
#include "core/validation/run.h"

namespace core {

class KeptFolds;

/// Takes the Run so far. It is called on working threads, by one at a time.
using PartialRunHandler = std::function<void(const SharedRun& partial)>;

/// Runs an experiment, with its folds in parallel. The result does not depend on the number of threads.
/// Throws InputError, FindingsError, RunError, CheckFailure or Cancelled.
[[nodiscard]] SharedRun runExperiment(const SharedTable& table, const Experiment& experiment,
                                      const Control& control = {}, const PartialRunHandler& onPartial = {});

/// The same for a run that a team shares or that can be resumed, neither of which changes the result. Every member
/// constructs one and runs it. All functions throw as runExperiment does.
class CrossValidation {
public:
    CrossValidation(const SharedTable& table, const Experiment& experiment, Team& team = alone());

    /// For a run whose models will only be saved. One that has been written out, to be kept or sent, then stays in that
    /// form, which spares reading it back and writing it again; see UnparsedModel.
    void keepModelsUnparsed() { m_keepsModelsUnparsed = true; }
    /// For runs on one table that differ only in their model's settings. The pool must outlive the run.
    CrossValidation& shareBins(BinPool& pool) {
        m_bins = &pool;
        return *this;
    }
    /// The leader is to keep each finished fold under this folder; see KeptFolds.
    void keepFoldsIn(const std::string& outputFolder);
    /// After keepFoldsIn: the leader takes over the folds that are kept there, and returns how many.
    std::size_t resume(Strings& warnings, const Control& control = {});
    /// Runs the remaining folds. Only the leader gets the Run, and the others null.
    [[nodiscard]] SharedRun run(const Control& control = {}, const PartialRunHandler& onPartial = {});
    /// Call it once the results are safe.
    void discardKeptFolds() const;

private:
    [[nodiscard]] SharedFold unpackFold(std::string_view bytes) const;
    [[nodiscard]] Indices remainingFolds() const;
    [[nodiscard]] double teamAccuracy(const Indices& received) const;

    Team& m_team;
    Plan m_plan;
    std::optional<Plan> m_counterpart;
    std::vector<SharedFold> m_folds; ///< The plan's, then the counterpart's. Null if this member does not have it.
    std::shared_ptr<const KeptFolds> m_kept;
    BinPool* m_bins = nullptr;
    bool m_keepsModelsUnparsed = false;
};

/// A generous estimate of the memory that one fold takes while it trains.
[[nodiscard]] std::size_t foldBytes(const Plan& plan);

} // namespace core
