#pragma once

#include "core/base/random.h"
#include "core/tuning/vocabulary.h"

namespace core::tuning {

/// One value of a knob: its meaning in each of its columns. The empty text is a knob that a trial did not use.
using Setting = std::vector<Cell>;

/// "32", or for a split "[4, 8, 1]", from the spelling in each column.
[[nodiscard]] std::string spellSetting(std::span<const std::string> parts);

/// For each axis of a space, the index of a setting.
using Configuration = std::vector<std::uint32_t>;
using Configurations = std::vector<Configuration>;

/// A knob with the values that it takes.
struct Axis {
    KnobLayout knob;
    std::vector<Setting> settings;        ///< Distinct and ascending, numbers first.
    std::vector<Vocabulary> vocabularies; ///< One per column.

    [[nodiscard]] std::optional<std::uint32_t> find(const Setting& setting) const;
    /// The value of each column in one of the settings.
    [[nodiscard]] std::vector<KnobValue> valuesAt(std::size_t setting) const;
    [[nodiscard]] std::string spell(std::size_t setting) const;
};

/// The distinct settings that some trials give a knob.
struct KnobUse {
    std::vector<Setting> settings;
    std::vector<std::uint32_t> ofTrial; ///< Indices into `settings`.
};

/// A column that the trials lack counts as unused.
[[nodiscard]] KnobUse useOf(const Axis& axis, const Trials& trials);
/// Whether the trials give the knob more than one value.
[[nodiscard]] bool isTuned(const KnobLayout& knob, const Trials& trials);

/// The knobs and their values. It knows no cost, and nothing of the order in which configurations were logged.
struct Space {
    std::vector<Axis> axes;

    /// With every value that any of the `sources` gives these knobs, spelt as in the first that has it.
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
    bool areRunTimes = true;
    // Tried, but without a result. Each is in one of the three lists only.
    Configurations pruned;
    Configurations pending;

    /// A repeated configuration gets the mean of its successes, and fails only if it has none.
    [[nodiscard]] static Measurements merged(const Configurations& configurations, NumberSpan costs);
    [[nodiscard]] static Measurements of(const Space& space, const Trials& log);
    /// All that must not be picked again.
    [[nodiscard]] Configurations tried() const;
    [[nodiscard]] std::size_t size() const { return costs.size(); }
    [[nodiscard]] std::size_t failures() const;
};

} // namespace core::tuning
