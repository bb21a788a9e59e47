#include "core/validation/cross_validation.h"

#include "core/base/parallel.h"

#include <chrono>
#include <mutex>

namespace core {
namespace {

using Clock = std::chrono::steady_clock;

/// Collects folds as they finish, and shows the run so far as often as that takes no more than a tenth of the time.
class FoldCollector {
public:
    FoldCollector(const Plan& plan, const PartialRunHandler& onPartial)
        : m_plan(plan), m_onPartial(onPartial), m_folds(plan.foldCount()) {}

    void add(std::size_t index, SharedFold fold, const Control& control) {
        const std::lock_guard lock(m_mutex);
        m_folds[index] = std::move(fold);
        const Clock::time_point start = Clock::now();
        if (++m_finished == m_folds.size() || !m_onPartial || start < m_nextShowing) return;
        m_onPartial(std::make_shared<const Run>(reduceFolds(m_plan, m_folds, control)));
        m_nextShowing = start + std::max<Clock::duration>(10 * (Clock::now() - start), std::chrono::milliseconds(100));
    }

    [[nodiscard]] const std::vector<SharedFold>& folds() const { return m_folds; }

private:
    const Plan& m_plan;
    const PartialRunHandler& m_onPartial;
    std::mutex m_mutex;
    std::vector<SharedFold> m_folds;
    std::size_t m_finished = 0;
    Clock::time_point m_nextShowing;
};

} // namespace

SharedRun runExperiment(const SharedTable& table, const Experiment& experiment, const Control& control,
                        const PartialRunHandler& onPartial) {
    const Plan plan = makePlan(table, experiment);
    const std::optional<Plan> other = experiment.compareSplits ? counterpartOf(plan) : std::nullopt;
    FoldCollector collector(plan, onPartial);
    std::vector<SharedFold> otherFolds(other ? other->foldCount() : 0);
    parallelFor(plan.foldCount() + otherFolds.size(), control, [&](std::size_t index, const Control& own) {
        if (index < plan.foldCount())
            collector.add(index, runFold(plan, index, own), own);
        else
            otherFolds[index - plan.foldCount()] = runFold(*other, index - plan.foldCount(), own);
    });
    Run run = reduceFolds(plan, collector.folds(), control);
    if (other) run.counterpart = std::make_shared<const Run>(reduceFolds(*other, otherFolds, control));
    return std::make_shared<const Run>(std::move(run));
}

} // namespace core
