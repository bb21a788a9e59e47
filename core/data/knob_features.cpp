#include "core/data/knob_features.h"

#include "core/data/checks.h"
#include "core/data/matrix_parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace core {
namespace {

constexpr float remainder = -1;

bool isCount(float value) {
    return value >= 1 && value == std::trunc(value);
}

bool looksLikeSize(const std::vector<float>& values) {
    return varies(values) && std::ranges::any_of(values, [](float value) { return value > 2; }) &&
           std::ranges::all_of(values, [](float value) { return std::isnan(value) || isCount(value); });
}

bool holdsFactors(const Matrix& knobs, std::size_t column) {
    return std::ranges::all_of(columnAt(knobs, column, allIndices(knobs.rows)),
                               [](float value) { return std::isnan(value) || value == remainder || isCount(value); });
}

bool callsSplit(const TrialLog& log, const std::string& name) {
    return std::ranges::any_of(log.tasks, [&](const Task& task) {
        const auto knob = std::ranges::find(task.knobs, name, &Knob::name);
        return knob != task.knobs.end() && knob->kind == KnobKind::Split;
    });
}

double knownProduct(const Matrix& knobs, std::size_t row, const SplitColumns& split) {
    double product = 1;
    for (const std::size_t column : split.columns)
        if (const float factor = valueAt(knobs, row, column); factor >= 1) product *= factor;
    return product;
}

/// The rows that have each combination of levels per split, and so share their formulas.
std::map<Indices, Indices> rowsByDepths(const Matrix& knobs, const std::vector<SplitColumns>& splits) {
    std::map<Indices, Indices> rows;
    Indices depths(splits.size());
    for (std::size_t row = 0; row < knobs.rows; ++row) {
        const auto isMissing = [&](std::size_t column) { return std::isnan(valueAt(knobs, row, column)); };
        for (std::size_t at = 0; at < splits.size(); ++at)
            depths[at] = std::ranges::find_if(splits[at].columns, isMissing) - splits[at].columns.begin();
        rows[depths].push_back(row);
    }
    return rows;
}

/// Calls `visit(formula, rows that it applies to)`, with few enough rows at a time that they stay in the cache.
template <class Visit>
void forEachFormula(const DerivedKnobs& derived, const Matrix& knobs, const Strings& columnNames,
                    const Control& control, const Visit& visit) {
    constexpr std::size_t batch = 512;
    for (const auto& [depths, rows] : rowsByDepths(knobs, derived.splits)) {
        std::vector<SplitColumns> present = derived.splits;
        for (std::size_t at = 0; at < present.size(); ++at) present[at].columns.resize(depths[at]);
        std::erase_if(present, [](const SplitColumns& split) { return split.columns.size() < 2; });
        std::vector<KnobFormula> formulas = splitFormulas(present);
        append(formulas, sizeFormulas(derived.sizes, columnNames));
        for (std::size_t start = 0; start < rows.size(); start += batch) {
            control.check();
            const IndexSpan some = IndexSpan(rows).subspan(start, std::min(batch, rows.size() - start));
            for (const KnobFormula& formula : formulas) visit(formula, some);
        }
    }
}

} // namespace

DerivedKnobs DerivedKnobs::fit(const Matrix& knobs, const Strings& columnNames, std::vector<SplitColumns> splits,
                               const Control& control) {
    constexpr std::size_t mostExamined = 1000;
    DerivedKnobs derived{std::move(splits)};
    const Indices all = allIndices(knobs.rows);
    std::set<std::uint64_t> seen;
    for (const std::size_t column : fullestColumns(knobs, all, mostExamined)) {
        control.check();
        const std::vector<float> values = columnAt(knobs, column, all);
        if (isCategorical(knobs, column) || !seen.insert(fingerprintOf(values)).second) continue;
        if (derived.splits.empty() && derived.sizes.size() < mostSizes && looksLikeSize(values))
            derived.sizes.push_back(column);
    }
    std::map<std::string, std::vector<float>> candidates;
    forEachFormula(derived, knobs, columnNames, control, [&](const KnobFormula& formula, IndexSpan rows) {
        std::vector<float>& values = candidates.try_emplace(formula.name, knobs.rows, float(undefined)).first->second;
        for (const std::size_t row : rows) values[row] = formula.evaluate(knobs, row);
    });
    for (const auto& [name, values] : candidates)
        if (varies(values) && seen.insert(fingerprintOf(values)).second) derived.names.push_back(name);
    return derived;
}

Matrix DerivedKnobs::encode(const Matrix& knobs, const Strings& columnNames, const Control& control) const {
    Matrix features{knobs.rows, names.size(), std::vector(knobs.rows * names.size(), float(undefined))};
    std::map<std::string_view, std::size_t> columns;
    for (std::size_t column = 0; column < names.size(); ++column) columns.emplace(names[column], column);
    forEachFormula(*this, knobs, columnNames, control, [&](const KnobFormula& formula, IndexSpan rows) {
        const auto column = columns.find(formula.name);
        if (column == columns.end()) return;
        for (const std::size_t row : rows)
            features.values[row * features.columns + column->second] = formula.evaluate(knobs, row);
    });
    return features;
}

std::vector<SplitColumns> findSplits(const Matrix& knobs, const Strings& columnNames,
                                     const std::optional<TrialLog>& log) {
    std::map<std::string_view, std::size_t> numeric;
    for (std::size_t column = 0; column < knobs.columns; ++column)
        if (!isCategorical(knobs, column)) numeric.emplace(columnNames[column], column);
    std::vector<SplitColumns> splits;
    for (const std::string& first : columnNames) {
        if (!first.ends_with(".0") || splits.size() == DerivedKnobs::mostSplits) continue;
        SplitColumns split{first.substr(0, first.size() - 2)};
        while (split.columns.size() < DerivedKnobs::mostLevels) {
            const auto next = numeric.find(fmt::format("{}.{}", split.name, split.columns.size()));
            if (next == numeric.end() || (!log && !holdsFactors(knobs, next->second))) break;
            split.columns.push_back(next->second);
        }
        if (split.columns.size() > 1 && (!log || callsSplit(*log, split.name))) splits.push_back(std::move(split));
    }
    return splits;
}

double extentOf(const Matrix& knobs, const SplitColumns& split, IndexSpan rows) {
    constexpr std::int64_t longest = 1 << 30;
    std::int64_t multiple = 1;
    double largest = 0;
    for (const std::size_t row : rows) {
        if (std::isnan(valueAt(knobs, row, split.columns.front()))) continue;
        const double tile = std::min<double>(knownProduct(knobs, row, split), longest);
        largest = std::max(largest, tile);
        if (multiple < longest) multiple = std::lcm(multiple, static_cast<std::int64_t>(tile));
    }
    return largest > 0 && multiple < longest ? double(multiple) : largest;
}

void fillRemainder(Matrix& knobs, std::size_t row, const SplitColumns& split, double extent) {
    if (knobs.isSparse()) return; // Its columns are numbered, so none belongs to a split.
    float& outer = knobs.values[row * knobs.columns + split.columns.front()];
    if (outer != remainder) return;
    const double left = extent / knownProduct(knobs, row, split);
    outer = float(left > 0 && fitsFloat(left) ? left : undefined);
}

} // namespace core
