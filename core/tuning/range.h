#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace core::tuning {

/// The numbers between two bounds, as a grid that is too fine to list. Each has an index, from 0 for `low`, and a
/// position from 0 to 1 on the range's scale.
struct KnobRange {
    /// A real range has this many equal steps on its scale.
    static constexpr std::uint32_t realSteps = 1'000'000;

    double low = 0;
    double high = 1;
    double step = 0; ///< 0 for a real range.
    bool isLog = false;
    bool isWhole = false;

    [[nodiscard]] std::uint32_t size() const;
    /// With no more digits than tell it from its neighbours.
    [[nodiscard]] double valueAt(std::uint32_t index) const;
    /// "3" if it is whole, and otherwise "3.0".
    [[nodiscard]] std::string spell(std::uint32_t index) const;
    [[nodiscard]] double positionAt(std::uint32_t index) const;
    /// A position outside 0 to 1 gives a bound.
    [[nodiscard]] std::uint32_t indexAt(double position) const;
    [[nodiscard]] std::uint32_t nearest(double value) const;
    /// Nothing for a value that is out of bounds or between two steps.
    [[nodiscard]] std::optional<std::uint32_t> find(double value) const;

    bool operator==(const KnobRange&) const = default;
};

/// As JSON and C write it, with a point unless it `isWhole`.
[[nodiscard]] std::string spellNumber(double value, bool isWhole);

} // namespace core::tuning
