#pragma once

#include "core/base/types.h"

namespace core {

/// Where some numbers lie and how far they spread, such as their mean and standard deviation.
struct Scale {
    double centre = 0;
    double spread = 0;

    /// With no spread, everything is 0.
    [[nodiscard]] double standardise(double value) const { return spread > 0 ? (value - centre) / spread : 0; }
    [[nodiscard]] double restore(double standard) const { return centre + spread * standard; }
    bool operator==(const Scale&) const = default;
};

/// The scale that changes nothing.
inline constexpr Scale unitScale{0, 1};

/// Finds the mean and the standard deviation of values that come one at a time. Equal values have a spread of exactly
/// 0.
class ScaleFitter {
public:
    void add(double value, double weight = 1);
    [[nodiscard]] std::size_t count() const { return m_count; }
    [[nodiscard]] Scale scale() const;

private:
    std::size_t m_count = 0;
    double m_weight = 0;
    double m_mean = 0;
    double m_squares = 0;
};

/// The mean and the standard deviation. `weights` is empty if all values weigh the same.
[[nodiscard]] Scale scaleOf(NumberSpan values, NumberSpan weights = {});

} // namespace core
