#pragma once

#include "core/base/random.h"
#include "core/tuning/trials.h"

namespace core::tuning {

/// One value of a knob: a cell for each of its columns. The empty text is a knob that a trial did not use.
using Setting = std::vector<Cell>;

/// "32", or for a split "[4, 8, 1]".
[[nodiscard]] std::string spell(const Setting& setting);

/// For each axis of a space, the index of a setting.
using Configuration = std::vector<std::uint32_t>;
using Configurations = std::vector<Configuration>;

/// A knob with the values that it takes.
struct Axis {
    KnobLayout knob;
    std::vector<Setting> settings; ///< Distinct and ascending, numbers first.

    /// Its index. 1, "1" and "true" are one value, since formats differ in how they write it.
    [[nodiscard]] std::optional<std::uint32_t> find(const Setting& setting) const;
};

/// The distinct settings that some trials give a knob.
struct KnobUse {
    std::vector<Setting> settings;
    std::vector<std::uint32_t> ofTrial; ///< Indices into `settings`.
};

/// A column that the trials lack counts as unused.
[[nodiscard]] KnobUse useOf(const KnobLayout& knob, const Trials& trials);

/// The knobs and their values. It knows no cost, and nothing of the order in which configurations were logged.
struct Space {
    std::vector<Axis> axes;

    /// With every value that any of the `sources` gives these knobs.
    [[nodiscard]] static Space over(const std::vector<KnobLayout>& knobs, const std::vector<const Trials*>& sources);

    /// One per trial of a source.
    [[nodiscard]] Configurations configurationsOf(const Trials& trials) const;
    /// The product of the axes' lengths. It can pass the range of any integer.
    [[nodiscard]] double combinations() const;
    /// Every combination, ascending.
    [[nodiscard]] Configurations list() const;
    [[nodiscard]] Configuration draw(Random& random) const;
    /// With one knob changed, if any has two values.
    [[nodiscard]] Configuration neighbour(Configuration configuration, Random& random) const;

    [[nodiscard]] Strings columnNames() const;
    /// In the order of columnNames.
    [[nodiscard]] std::vector<Cell> cells(const Configuration& configuration) const;
};

/// Results in the order of their arrival, with each configuration once.
struct Measurements {
    Configurations configurations;
    Numbers costs; ///< NaN is a failure.

    /// A repeated configuration gets the mean of its successes, and fails only if it has none.
    [[nodiscard]] static Measurements merged(const Configurations& configurations, NumberSpan costs);
    [[nodiscard]] std::size_t size() const { return costs.size(); }
    [[nodiscard]] std::size_t failures() const;
};

} // namespace core::tuning
