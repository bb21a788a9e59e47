#include "core/metrics/statistics.h"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>

namespace core {

Numbers definedValues(NumberSpan values) {
    Numbers defined;
    std::ranges::copy_if(values, std::back_inserter(defined), [](double value) { return !std::isnan(value); });
    return defined;
}

bool allEqual(NumberSpan values) {
    return std::ranges::adjacent_find(values, std::not_equal_to{}) == values.end();
}

double mean(NumberSpan values) {
    double sum = 0;
    double count = 0;
    for (const double value : values) {
        if (std::isnan(value)) continue;
        sum += value;
        ++count;
    }
    return count == 0 ? undefined : sum / count;
}

double spread(NumberSpan values) {
    Numbers squares = definedValues(values);
    if (!squares.empty() && allEqual(squares)) return 0; // Their mean can be off by a rounding.
    const double centre = mean(squares);
    for (double& value : squares) value = (value - centre) * (value - centre);
    return std::sqrt(mean(squares));
}

double quantile(NumberSpan values, double share) {
    Numbers defined = definedValues(values);
    if (defined.empty()) return undefined;
    const double position = share * double(defined.size() - 1);
    const auto below = defined.begin() + std::ptrdiff_t(position);
    std::ranges::nth_element(defined, below);
    const double above = below + 1 == defined.end() ? *below : *std::min_element(below + 1, defined.end());
    return std::lerp(*below, above, position - std::floor(position));
}

double studentCritical(double degrees) {
    return boost::math::quantile(boost::math::students_t(std::max(1.0, degrees)), 0.975);
}

Interval foldInterval(NumberSpan scores, double testToTrain) {
    const auto count = double(definedValues(scores).size());
    if (count < 2) return {};
    const double deviation = spread(scores) * std::sqrt(count / (count - 1));
    const double margin = studentCritical(count - 1) * deviation * std::sqrt(1 / count + testToTrain);
    return {mean(scores) - margin, mean(scores) + margin};
}

} // namespace core
