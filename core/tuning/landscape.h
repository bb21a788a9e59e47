#pragma once

#include "core/tuning/trials.h"

#include <cstdint>

namespace core::tuning {

/// One task's trials, laid out to show how the cost depends on the knobs.
struct Landscape {
    static constexpr std::size_t mostLevels = 32;

    /// A column of a knob that takes at least two values.
    struct Knob {
        std::string name;
        Strings labels;                    ///< Ascending. For a range, or past mostLevels values, each spans several.
        std::vector<std::uint32_t> levels; ///< Per trial, an index into `labels`.
        /// The share of the variance in speed that it explains alone, less what chance would: 0 to 1. In a space with
        /// ranges or conditions it is that of a model over the whole space, since a search crowds its trials together.
        double influence = 0;
    };

    std::vector<Knob> knobs;
    Indices rows;   ///< Per trial: its row in the table.
    Numbers costs;  ///< NaN is a failure.
    Numbers speeds; ///< 1 for the best, 0 for a failure.
    std::string costName;
    bool inSeconds = false;
    std::string summary;   ///< A sentence on the best cost.
    std::string bestKnobs; ///< The best trial's knobs, as "tile = 32, layout = rows". Empty if none succeeded.
    std::string bestJson;  ///< The same as a JSON object.

    [[nodiscard]] static Landscape of(const Trials& log, const Control& control = {});

    /// The indices of the knobs, most influential first.
    [[nodiscard]] Indices byInfluence() const;
    /// The trials with each pair of two knobs' levels, in rows of one level of `y`.
    [[nodiscard]] std::vector<Indices> trialsByCell(std::size_t x, std::size_t y) const;
    /// The fastest, unless none succeeded.
    [[nodiscard]] std::optional<std::size_t> bestOf(IndexSpan trials) const;
};

} // namespace core::tuning
