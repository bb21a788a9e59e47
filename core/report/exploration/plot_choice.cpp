#include "core/explore/association.h"
#include "core/report/exploration/column_figures.h"

#include <cmath>

namespace core {
namespace {

/// More points than this hide each other.
constexpr std::size_t mostScatteredRows = 5000;
constexpr std::size_t mostColouredTasks = 6;

std::size_t leadingColumn(const Exploration& explored) {
    if (!explored.leads.empty()) return explored.leads.front().column;
    return explored.features.empty() ? 0 : explored.features.front();
}

} // namespace

PlotChoice suitedChoice(const Exploration& explored, std::size_t x, std::optional<std::size_t> y) {
    PlotChoice choice{x, y, std::nullopt, explored.suitsLogarithm(x), y && explored.suitsLogarithm(*y)};
    const bool showsTarget = explored.target == x || (y && explored.target == y);
    if (!showsTarget) choice.colour = explored.target;
    if (y && showsTarget && explored.tasks && explored.column(*explored.tasks).levels.size() <= mostColouredTasks)
        choice.colour = explored.tasks;
    choice.density = y && !choice.colour && explored.rows.size() > mostScatteredRows;
    return choice;
}

PlotChoice tellingDistribution(const Exploration& explored) {
    return suitedChoice(explored, leadingColumn(explored));
}

PlotChoice tellingPair(const Exploration& explored) {
    const std::size_t first = leadingColumn(explored);
    if (!explored.target) return suitedChoice(explored, first, (first + 1) % explored.table->columns.size());
    std::size_t second = *explored.target;
    if (!explored.targetHasClasses) return suitedChoice(explored, first, second);
    const CodedCells known = CodedCells::of(explored.column(first), explored.measured);
    double best = 0;
    for (const auto& [column, strength] :
         std::span(explored.leads).first(std::min<std::size_t>(explored.leads.size(), 8))) {
        const double overlap = association(known, CodedCells::of(explored.column(column), explored.measured));
        if (const double gain = strength * (1 - overlap * overlap); column != first && gain > best) {
            best = gain;
            second = column;
        }
    }
    return suitedChoice(explored, first, second);
}

bool opensOnPair(const Exploration& explored) {
    if (explored.leads.empty()) return false;
    if (!explored.targetHasClasses) return true;
    const PlotChoice pair = tellingPair(explored);
    return !explored.isCategorical(pair.x) && !explored.isCategorical(*pair.y) &&
           explored.rows.size() <= mostScatteredRows;
}

} // namespace core
