#pragma once

#include "core/base/random.h"
#include "core/tuning/range.h"
#include "core/tuning/vocabulary.h"

namespace core::tuning {

/// One value of a knob: its meaning in each of its columns. The empty text is a knob that a trial did not use.
using Setting = std::vector<Cell>;

/// "32", or for a split "[4, 8, 1]", from the spelling in each column.
[[nodiscard]] std::string spellSetting(std::span<const std::string> parts);

/// For each axis of a space, the index of a setting.
using Configuration = std::vector<std::uint32_t>;
using Configurations = std::vector<Configuration>;

/// A knob with the values that it takes. Those of its range, if it has one, are numbered before its settings.
struct Axis {
    KnobLayout knob;
    std::vector<Setting> settings;        ///< Distinct and ascending, numbers first.
    std::vector<Vocabulary> vocabularies; ///< One per column.
    std::optional<KnobRange> range;

    [[nodiscard]] std::size_t size() const { return rangeSize() + settings.size(); }
    [[nodiscard]] std::uint32_t rangeSize() const { return range ? range->size() : 0; }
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

/// Up to this many combinations, all are checked to list the valid ones.
inline constexpr double mostCheckedCombinations = 200'000;

/// Something that is true of some configurations.
struct Restriction {
    Indices axes; ///< That it looks at.
    std::function<bool(const Configuration&)> holds;
};

/// A knob is used only while `when` holds.
struct Condition {
    std::size_t axis = 0;
    std::uint32_t off = 0; ///< Its setting otherwise.
    Restriction when;
};

/// The knobs and their values. It knows no cost, and nothing of the order in which configurations were logged.
struct Space {
    std::vector<Axis> axes;
    std::vector<Condition> conditions; ///< Each comes after those of the knobs that it looks at.
    std::vector<Restriction> constraints;
    /// Some valid configurations, for `draw` to start from where they are rare. Needed if there are constraints.
    Configurations witnesses;

    /// With every value that any of the `sources` gives these knobs, spelt as in the first that has it.
    [[nodiscard]] static Space over(const std::vector<KnobLayout>& knobs, const std::vector<const Trials*>& sources);

    /// One per trial of a source.
    [[nodiscard]] Configurations configurationsOf(const Trials& trials) const;
    /// One per trial of any log: nothing if it has a value that the space lacks, or lacks a knob that is in use.
    [[nodiscard]] std::vector<std::optional<Configuration>> place(const Trials& trials) const;
    [[nodiscard]] bool hasRanges() const;
    /// The product of the axes' lengths. It can pass the range of any integer.
    [[nodiscard]] double combinations() const;
    /// Every valid combination, ascending.
    [[nodiscard]] Configurations list() const;

    /// Switches off the knobs whose conditions fail. Returns whether all the others have a value.
    bool switchOff(Configuration& configuration) const;
    /// The first constraint that it breaks, or null.
    [[nodiscard]] const Restriction* broken(const Configuration& configuration) const;
    /// Tries to make it valid, by drawing values for the knobs that come into use and, up to `attempts` times, for
    /// one of those that break a constraint.
    [[nodiscard]] bool repair(Configuration& configuration, Random& random, std::size_t attempts) const;
    /// Any combination, valid or not. A range is drawn evenly on its scale.
    [[nodiscard]] Configuration drawFreely(Random& random) const;
    /// A valid configuration.
    [[nodiscard]] Configuration draw(Random& random) const;
    /// With one knob changed, if any has two values, and as many more as it takes to stay valid. It may fail to, and
    /// then changes nothing.
    [[nodiscard]] Configuration neighbour(const Configuration& configuration, Random& random) const;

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
    /// Without the trials that have no place in the space.
    [[nodiscard]] static Measurements of(const Space& space, const Trials& log);
    /// All that must not be picked again.
    [[nodiscard]] Configurations tried() const;
    [[nodiscard]] std::size_t size() const { return costs.size(); }
    [[nodiscard]] std::size_t failures() const;
};

} // namespace core::tuning
