#pragma once

#include "core/base/communicator.h"
#include "core/metrics/predictions.h"

/// Top-1 accuracy of a classifier that is evaluated on several devices at once. Misuse throws std::invalid_argument.
namespace core {

struct AccuracyCounts {
    std::int64_t correct = 0;
    std::int64_t total = 0;
};

/// Counts one device's batch, which may be empty, and returns the sums over all devices. `real` is false for the rows
/// that only pad the batch; if it is empty, all are real.
[[nodiscard]] AccuracyCounts countStep(const Predictions& scores, NumberSpan labels, Communicator& devices,
                                       const std::vector<bool>& real = {});

class Accuracy {
public:
    void update(AccuracyCounts step);
    /// Throws std::domain_error if no row was counted.
    [[nodiscard]] double evaluate() const;
    void clear() { m_counts = {}; }
    [[nodiscard]] AccuracyCounts counts() const { return m_counts; }

private:
    AccuracyCounts m_counts;
};

} // namespace core
