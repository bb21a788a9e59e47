#include "core/metrics/accuracy.h"

#include <array>
#include <stdexcept>

namespace core {

AccuracyCounts countStep(const Predictions& scores, NumberSpan labels, Communicator& devices,
                         const std::vector<bool>& real) {
    if (labels.size() != scores.rows() || (!real.empty() && real.size() != labels.size()))
        throw std::invalid_argument("Accuracy needs exactly one label for each row of scores.");
    std::array<std::int64_t, 2> counts{};
    auto& [correct, total] = counts;
    for (std::size_t row = 0; row < labels.size(); ++row) {
        if (!real.empty() && !real[row]) continue;
        ++total;
        if (double(scores.vote(row)) == labels[row]) ++correct;
    }
    devices.sum(counts);
    return {correct, total};
}

void Accuracy::update(AccuracyCounts step) {
    if (step.correct < 0 || step.correct > step.total)
        throw std::invalid_argument("A step's correct rows must number from 0 to its total.");
    m_counts.correct += step.correct;
    m_counts.total += step.total;
}

double Accuracy::evaluate() const {
    if (m_counts.total == 0) throw std::domain_error("Accuracy has no samples to evaluate.");
    return double(m_counts.correct) / double(m_counts.total);
}

} // namespace core
