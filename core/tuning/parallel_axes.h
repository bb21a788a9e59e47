#pragma once

#include "core/base/selection.h"
#include "core/tuning/landscape.h"

namespace core::tuning {

/// Trials as lines across one axis per knob, and a last one for their speed. Lines that coincide between two axes are
/// one strand, so there is no more to draw for a million trials than for a thousand.
class ParallelAxes {
public:
    static constexpr std::size_t mostKnobs = 8;

    struct Strand {
        std::uint32_t from = 0; ///< A level of the axis on its left.
        std::uint32_t to = 0;
        double speed = 0; ///< Of its fastest trial.
    };
    /// For each gap between two axes, slowest first.
    using Strands = std::vector<std::vector<Strand>>;

    /// The levels of one axis that a trial may have, both ends included.
    struct Brush {
        std::uint32_t low = 0;
        std::uint32_t high = 0;
    };
    using Brushes = std::map<std::size_t, Brush>; ///< By axis.

    /// With the most influential knobs, the foremost beside the speed.
    explicit ParallelAxes(const Landscape& landscape);

    /// The speed has a level for failures and one per percent, and most of its labels are empty.
    [[nodiscard]] const std::vector<Landscape::Knob>& axes() const { return m_axes; }
    [[nodiscard]] const Strands& strands() const { return m_strands; }
    [[nodiscard]] Strands strandsOf(const Selection& selection) const;
    /// The table rows of the trials that pass every brush. With no brush there are none.
    [[nodiscard]] Selection brushed(const Brushes& brushes) const;

private:
    [[nodiscard]] Strands bundle(IndexSpan trials) const;

    std::vector<Landscape::Knob> m_axes;
    Indices m_rows;
    Numbers m_speeds;
    Strands m_strands;
};

} // namespace core::tuning
