#include "core/tuning/parallel_axes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

/// The level of a speed of 0. The gap sets failures apart.
constexpr std::uint32_t slowestLevel = 15;

Landscape::Knob speedAxis(const Landscape& landscape) {
    Landscape::Knob axis{.name = "speed", .labels = Strings(slowestLevel + 101)};
    axis.labels.front() = "failed";
    for (std::size_t percent = 0; percent <= 100; percent += 25)
        axis.labels[slowestLevel + percent] = fmt::format("{}%", percent);
    for (std::size_t trial = 0; trial < landscape.costs.size(); ++trial) {
        const auto percent = std::uint32_t(std::lround(100 * landscape.speeds[trial]));
        axis.levels.push_back(std::isnan(landscape.costs[trial]) ? 0 : slowestLevel + percent);
    }
    return axis;
}

} // namespace

ParallelAxes::ParallelAxes(const Landscape& landscape) : m_rows(landscape.rows), m_speeds(landscape.speeds) {
    Indices knobs = landscape.byInfluence();
    knobs.resize(std::min(knobs.size(), mostKnobs));
    std::ranges::reverse(knobs);
    m_axes = gather(landscape.knobs, knobs);
    m_axes.push_back(speedAxis(landscape));
    m_strands = bundle(allIndices(m_rows.size()));
}

ParallelAxes::Strands ParallelAxes::strandsOf(const Selection& selection) const {
    Indices trials = allIndices(m_rows.size());
    std::erase_if(trials, [&](std::size_t trial) { return !selection.contains(m_rows[trial]); });
    return bundle(trials);
}

Selection ParallelAxes::brushed(const Brushes& brushes) const {
    if (brushes.empty()) return {};
    Indices trials = allIndices(m_rows.size());
    for (const auto& [axis, range] : brushes)
        std::erase_if(trials, [&levels = m_axes[axis].levels, brush = range](std::size_t trial) {
            return levels[trial] < brush.low || levels[trial] > brush.high;
        });
    return Selection(gather(m_rows, trials));
}

ParallelAxes::Strands ParallelAxes::bundle(IndexSpan trials) const {
    Strands strands(m_axes.size() - 1);
    for (std::size_t gap = 0; gap < strands.size(); ++gap) {
        const Landscape::Knob& left = m_axes[gap];
        const Landscape::Knob& right = m_axes[gap + 1];
        std::vector<Strand>& own = strands[gap];
        own.resize(left.labels.size() * right.labels.size(), {.speed = -1});
        for (const std::size_t trial : trials) {
            Strand& strand = own[left.levels[trial] * right.labels.size() + right.levels[trial]];
            strand = {left.levels[trial], right.levels[trial], std::max(strand.speed, m_speeds[trial])};
        }
        std::erase_if(own, [](const Strand& strand) { return strand.speed < 0; });
        std::ranges::stable_sort(own, {}, &Strand::speed);
    }
    return strands;
}

} // namespace core::tuning
