#include "core/models/scale.h"

#include <cmath>

namespace core {

void ScaleFitter::add(double value, double weight) {
    if (weight == 0) return;
    ++m_count;
    m_weight += weight;
    const double step = value - m_mean;
    m_mean += step / (m_weight / weight);
    m_squares += weight * step * (value - m_mean);
}

Scale ScaleFitter::scale() const {
    return {m_mean, m_count == 0 ? 0 : std::sqrt(m_squares / m_weight)};
}

Scale scaleOf(NumberSpan values, NumberSpan weights) {
    ScaleFitter fitter;
    for (std::size_t at = 0; at < values.size(); ++at) fitter.add(values[at], weights.empty() ? 1 : weights[at]);
    return fitter.scale();
}

} // namespace core
