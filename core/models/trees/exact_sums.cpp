#include "core/models/trees/exact_sums.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace core {
namespace {

constexpr const char* squaredErrorObjective = "reg:squarederror";

/// The exponent of the greatest power of two that divides the value. For 0 it is beyond that of any other float.
int lowestBitOf(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return value == 0 ? 128 : int(bits >> 23U & 0xFFU) - 150 + std::countr_zero(bits | 1U << 23U);
}

} // namespace

bool hasKnownGradients(const Parameters& parameters, const Targets& targets) {
    const std::string objective = textOr(parameters, "objective", squaredErrorObjective);
    return (objective == squaredErrorObjective || objective.ends_with(":logistic")) && targets.weights.empty() &&
           numberOr(parameters, "scale_pos_weight", 1) == 1 && textOr(parameters, "tree_method", "hist") == "hist";
}

bool sumsAreExact(const Parameters& parameters, NumberSpan predictions, NumberSpan labels) {
    const bool isLogistic = textOr(parameters, "objective", squaredErrorObjective) != squaredErrorObjective;
    int lowestBit = 0;
    float leastHessian = 1;
    double gradients = 0;
    double balance = 0;
    double hessians = 0;
    for (std::size_t row = 0; row < labels.size(); ++row) {
        const auto predicted = float(predictions[row]);
        const float gradient = predicted - float(labels[row]);
        const float hessian = isLogistic ? predicted * (1 - predicted) : 1;
        lowestBit = std::min(lowestBit, lowestBitOf(gradient));
        leastHessian = std::min(leastHessian, hessian);
        gradients += std::abs(gradient);
        balance += gradient;
        hessians += hessian;
    }
    if (leastHessian <= 0) return false;
    if (isLogistic) lowestBit = std::min(lowestBit, std::ilogb(leastHessian) - std::numeric_limits<float>::digits + 1);
    // All terms are multiples of one power of two, and no sum is greater than that of all terms with one sign.
    const double greatestSum = std::max((gradients + std::abs(balance)) / 2, isLogistic ? hessians : 0);
    return greatestSum < std::ldexp(0.99, std::numeric_limits<double>::digits + lowestBit);
}

} // namespace core
