#include "core/models/cost/axes.h"

#include "core/data/matrix_parts.h"
#include "core/metrics/ranks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace core {
namespace {

using Form = KernelAxis::Form;

constexpr std::size_t mostColumns = 1000;
constexpr std::size_t mostAxes = 160;

/// Not finite for a value that the axis cannot take.
double transformed(const KernelAxis& axis, float value) {
    if (axis.form == Form::Category) return value == axis.shift ? 1 : 0;
    return axis.form == Form::Logarithm ? std::log2(value + axis.shift) : value;
}

/// Of the values that the axis can take, transformed.
struct Moments {
    std::size_t count = 0;
    double lowest = infinity;
    double highest = -infinity;
    double mean = 0;
    double deviation = 0;

    Moments(const KernelAxis& axis, const std::vector<float>& values, double fill = undefined) {
        double squares = 0;
        for (const float raw : values) {
            const double own = transformed(axis, raw);
            const double value = std::isfinite(own) ? own : fill;
            if (std::isnan(value)) continue;
            lowest = std::min(lowest, value);
            highest = std::max(highest, value);
            const double gap = value - mean;
            mean += gap / double(++count);
            squares += gap * (value - mean);
        }
        deviation = count > 0 ? std::sqrt(squares / double(count)) : 0;
    }

    /// How far the mean lies from the middle of the range, as a share of the range.
    [[nodiscard]] double lopsidedness() const { return std::abs((mean - lowest) / (highest - lowest) - 0.5); }
};

/// Sizes act by their ratios. Other positive numbers get a logarithm if it spreads them more evenly.
KernelAxis numericAxis(std::size_t column, const std::vector<float>& values) {
    const KernelAxis linear{column};
    const Moments plain(linear, values);
    if (plain.lowest < 0) return linear;
    const KernelAxis logarithmic{column, Form::Logarithm, plain.lowest == 0 ? 1.0 : 0.0};
    const bool whole = std::ranges::all_of(values, [](float v) { return std::isnan(v) || v == std::trunc(v); });
    return whole || Moments(logarithmic, values).lopsidedness() < plain.lopsidedness() ? logarithmic : linear;
}

/// One for each category that occurs more than once.
std::vector<KernelAxis> categoryAxes(std::size_t column, const std::vector<float>& values) {
    std::map<float, std::size_t> counts;
    for (const float value : values)
        if (!std::isnan(value)) ++counts[value];
    std::vector<KernelAxis> axes;
    for (const auto& [category, count] : counts)
        if (count > 1) axes.push_back({column, Form::Category, category});
    return axes;
}

/// Returns whether the values differ along the axis.
bool standardise(KernelAxis& axis, const std::vector<float>& values) {
    const Moments present(axis, values);
    // A knob that some training trials lack is a choice, set apart below the others. One that none lacks is unknown.
    const double gap = present.deviation > 0 ? present.deviation : 1;
    axis.fill = present.count < values.size() ? present.lowest - gap : present.mean;
    const Moments all(axis, values, axis.fill);
    axis.centre = all.mean;
    axis.scale = 1 / all.deviation;
    return all.deviation > 0;
}

} // namespace

float KernelAxis::place(float value) const {
    constexpr double farthest = 1e6;
    const double own = transformed(*this, value);
    return float(std::fmax(-farthest, std::fmin(farthest, ((std::isfinite(own) ? own : fill) - centre) * scale)));
}

std::vector<KernelAxis> chooseAxes(const Matrix& features, IndexSpan rows, NumberSpan targets) {
    std::vector<KernelAxis> axes;
    Numbers relevance;
    std::set<std::uint64_t> seen;
    for (const std::size_t column : fullestColumns(features, rows, mostColumns)) {
        const std::vector<float> values = columnAt(features, column, rows);
        for (KernelAxis axis : isCategorical(features, column) ? categoryAxes(column, values)
                                                               : std::vector{numericAxis(column, values)}) {
            if (!standardise(axis, values)) continue;
            // Rounded, so that a multiple of an earlier column is recognised too.
            std::vector<float> places = values;
            for (float& place : places) place = std::round(axis.place(place) * 1024);
            if (!seen.insert(fingerprintOf(places)).second) continue;
            axes.push_back(axis);
            relevance.push_back(std::abs(std::inner_product(places.begin(), places.end(), targets.begin(), 0.0)));
        }
    }
    Indices kept = descendingOrder(relevance);
    kept.resize(std::min(kept.size(), mostAxes));
    std::ranges::sort(kept);
    return gather(axes, kept);
}

} // namespace core
