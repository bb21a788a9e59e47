#include "core/data/knob_formulas.h"

#include "core/base/text.h"
#include "core/data/checks.h"
#include "core/data/matrix_parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

namespace core {
namespace {

using enum KnobFormula::Form;
using Formulas = std::vector<KnobFormula>;
using Family = std::vector<SplitColumns>; ///< Splits with the same number of levels.

constexpr double warpLanes = 32;
/// GPU schedules bind level 0 to blocks, level 1 to virtual threads and level 2 to threads.
constexpr std::size_t threadLevel = 2;

double powerOfTwoIn(double value) {
    if (value != std::trunc(value) || value > 0x1p53) return undefined;
    return double(std::uint64_t{1} << std::countr_zero(static_cast<std::uint64_t>(value)));
}

Indices times(Indices product, const Indices& more) {
    append(product, more);
    return product;
}

std::size_t depthOf(const Family& family) {
    return family.front().columns.size();
}

/// The factors of every split at the levels from `first` to `last`, or to the innermost.
Indices levels(const Family& family, std::size_t first, std::size_t last = SIZE_MAX) {
    Indices product;
    for (const SplitColumns& split : family)
        for (std::size_t level = first; level <= last && level < split.columns.size(); ++level)
            product.push_back(split.columns[level]);
    return product;
}

KnobFormula inForm(KnobFormula::Form form, KnobFormula plain) {
    plain.name.insert(0, form == PowerOfTwo ? "power of two in " : form == OddPart ? "odd part of " : "warp fill of ");
    plain.form = form;
    return plain;
}

/// The size of the tile that begins at a level. From level 0 it is the whole loop.
KnobFormula tileFrom(const std::string& subject, const Family& family, std::size_t level) {
    return {fmt::format("{}: levels {}-{}", subject, level, depthOf(family) - 1), {levels(family, level)}};
}

void addSplit(Formulas& formulas, const SplitColumns& split) {
    const std::size_t innermost = split.columns.size() - 1;
    for (std::size_t level = 0; level < innermost; ++level) formulas.push_back(tileFrom(split.name, {split}, level));
    formulas.push_back(inForm(PowerOfTwo, {fmt::format("{}.{}", split.name, innermost), {{split.columns.back()}}}));
    if (innermost > 1) formulas.push_back(inForm(PowerOfTwo, tileFrom(split.name, {split}, 1)));
}

/// Across loops, a level's product is the number of blocks or threads, or the work of the innermost loops.
void addFamily(Formulas& formulas, const Family& family) {
    const std::size_t depth = depthOf(family);
    const std::string subject = fmt::format("{}-level splits", depth);
    for (std::size_t level = 0; level < depth; ++level) {
        const KnobFormula product{fmt::format("{}: level {}", subject, level), {levels(family, level, level)}};
        formulas.push_back(product);
        if (level == 0 || depth == 2) continue;
        formulas.insert(formulas.end(), {inForm(WarpFill, product), inForm(PowerOfTwo, product)});
        if (level + 1 < depth) formulas.push_back(tileFrom(subject, family, level));
    }
    if (depth <= threadLevel) return;
    const Indices threads = levels(family, threadLevel, threadLevel);
    formulas.push_back({subject + ": all threads", {times(levels(family, 0, 0), threads)}});
    formulas.push_back({subject + ": outputs per thread", {levels(family, 1)}, threads});
}

/// What one step of the reduction computes and must hold in fast memory.
void addFootprints(Formulas& formulas, const Family& spatial, const Family& reduction, const Indices& threads) {
    const Indices step = levels(reduction, 1);
    const Indices work = times(levels(spatial, 1), step);
    std::vector<Indices> operands;
    for (const SplitColumns& split : spatial) {
        const Indices tile = levels({split}, 1);
        operands.push_back(times(tile, step));
        formulas.push_back({fmt::format("footprint along {}", split.name), {operands.back()}});
        formulas.push_back({fmt::format("footprint across {}", split.name), {work}, tile});
    }
    const Indices innermost = times(levels(spatial, depthOf(spatial) - 1), levels(reduction, depthOf(reduction) - 1));
    formulas.insert(formulas.end(), {{"work per step", {work}},
                                     {"work per step and thread", {work}, threads},
                                     {"footprint", operands},
                                     {"footprint per thread", operands, threads},
                                     {"innermost work", {innermost}}});
}

/// A third family cuts the loops in which the threads fetch those operands together.
void addFetches(Formulas& formulas, const Family& fetches, const Indices& threads) {
    std::vector<Indices> lengths;
    for (const SplitColumns& split : fetches) {
        lengths.push_back(split.columns);
        formulas.push_back({fmt::format("{}: length per thread", split.name), {split.columns}, threads});
        formulas.push_back({fmt::format("{}.0 per thread", split.name), {{split.columns.front()}}, threads});
    }
    formulas.push_back({"length of all fetches", lengths});
}

} // namespace

float KnobFormula::evaluate(const Matrix& knobs, std::size_t row) const {
    const auto productOf = [&](const Indices& columns) {
        double product = 1;
        for (const std::size_t column : columns) {
            const double factor = valueAt(knobs, row, column);
            product *= factor > 0 ? factor : undefined;
        }
        return product;
    };
    double value = 0;
    for (const Indices& term : terms) value += productOf(term);
    value /= productOf(divisor);
    if (!(value > 0) || !fitsFloat(value)) return float(undefined);
    if (form == PowerOfTwo) value = powerOfTwoIn(value);
    if (form == OddPart) value /= powerOfTwoIn(value);
    if (form == WarpFill) value /= std::ceil(value / warpLanes) * warpLanes;
    return float(value);
}

std::vector<KnobFormula> splitFormulas(const std::vector<SplitColumns>& splits) {
    Formulas formulas;
    std::map<std::size_t, Family, std::greater<>> byDepth;
    for (const SplitColumns& split : splits) {
        addSplit(formulas, split);
        byDepth[split.columns.size()].push_back(split);
    }
    std::vector<Family> families;
    families.reserve(byDepth.size());
    for (auto& [depth, family] : byDepth) addFamily(formulas, families.emplace_back(std::move(family)));
    if (families.size() < 2) return formulas;
    const Indices threads = levels(families[0], threadLevel, threadLevel);
    addFootprints(formulas, families[0], families[1], threads);
    if (families.size() > 2) addFetches(formulas, families[2], threads);
    return formulas;
}

std::vector<KnobFormula> sizeFormulas(IndexSpan columns, const Strings& names) {
    Formulas formulas;
    for (std::size_t at = 0; at < columns.size(); ++at) {
        const std::size_t column = columns[at];
        const KnobFormula size{names[column], {{column}}};
        formulas.insert(formulas.end(), {inForm(PowerOfTwo, size), inForm(OddPart, size)});
        for (const std::size_t earlier : columns.first(at)) {
            const KnobFormula pair{fmt::format("{} × {}", names[earlier], names[column]), {{earlier, column}}};
            formulas.insert(formulas.end(), {pair, inForm(PowerOfTwo, pair)});
        }
    }
    if (columns.size() > 2) formulas.push_back({"product of all sizes", {Indices(columns.begin(), columns.end())}});
    return formulas;
}

} // namespace core
