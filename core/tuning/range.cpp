#include "core/tuning/range.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

double positionOf(const KnobRange& range, double value) {
    return range.isLog ? std::log(value / range.low) / std::log(range.high / range.low)
                       : (value - range.low) / (range.high - range.low);
}

double valueAtPosition(const KnobRange& range, double position) {
    return range.isLog ? range.low * std::pow(range.high / range.low, position)
                       : std::lerp(range.low, range.high, position);
}

/// Without the digits that are worth less than a hundredth of `spacing`, where rounding errors show.
double roundedFor(double value, double spacing) {
    const double decimals = std::ceil(-std::log10(spacing)) + 1;
    return parsePlainNumber(fmt::format("{:.{}f}", value, int(std::max(decimals, 0.0)))).value_or(value) + 0.0;
}

} // namespace

std::uint32_t KnobRange::size() const {
    return 1 + (step == 0 ? realSteps : std::uint32_t((high - low) / step + 1e-9));
}

double KnobRange::valueAt(std::uint32_t index) const {
    if (isWhole) return low + index * step;
    if (step > 0) return roundedFor(low + index * step, step * 1e-9);
    if (index == 0 || index == realSteps) return index == 0 ? low : high;
    const double value = valueAtPosition(*this, positionAt(index));
    return roundedFor(value, (isLog ? value * std::log(high / low) : high - low) / realSteps);
}

std::string KnobRange::spell(std::uint32_t index) const {
    return spellNumber(valueAt(index), isWhole);
}

double KnobRange::positionAt(std::uint32_t index) const {
    return step == 0 ? double(index) / realSteps : positionOf(*this, low + index * step);
}

std::uint32_t KnobRange::indexAt(double position) const {
    position = std::clamp(position, 0.0, 1.0);
    return step == 0 ? std::uint32_t(std::lround(position * realSteps)) : nearest(valueAtPosition(*this, position));
}

std::uint32_t KnobRange::nearest(double value) const {
    value = std::clamp(value, low, high);
    if (step == 0) return indexAt(positionOf(*this, value));
    return std::min(std::uint32_t(std::lround((value - low) / step)), size() - 1);
}

std::optional<std::uint32_t> KnobRange::find(double value) const {
    if (!(value >= low && value <= high)) return std::nullopt;
    const std::uint32_t index = nearest(value);
    if (step > 0 && std::abs(low + index * step - value) > 1e-6 * step) return std::nullopt;
    return index;
}

std::string spellNumber(double value, bool isWhole) {
    if (isWhole) return formatFixed(value + 0.0, 0);
    const std::string text = formatNumber(value);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

} // namespace core::tuning
