#include "core/explain/errors.h"

#include "core/base/random.h"
#include "core/metrics/ranks.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

constexpr std::size_t mostSlicedFeatures = 500;
constexpr std::size_t mostNamedValues = 8;
constexpr std::size_t smallestSlice = 8;

Numbers truePercentiles(const Run& run) {
    Numbers result(run.tested.size());
    for (const Indices& task : run.data->positionsByTask(run.tested)) {
        const Numbers own = percentiles(gather(run.rows.truth, task));
        for (std::size_t at = 0; at < task.size(); ++at) result[task[at]] = own[at];
    }
    return result;
}

/// Cuts a feature's values into bins. The last is for missing ones.
class Binning {
public:
    Binning(const Table& table, FeatureId feature, const Numbers& values) : m_name(feature.nameIn(table)) {
        if (!feature.isSparse) m_column = &table.columns[feature.index];
        const bool isText = m_column && m_column->type == ColumnType::Text;
        std::optional<Numbers> distinct = distinctValues(values, isText ? values.size() : mostNamedValues);
        m_namesValues = distinct.has_value();
        if (distinct) {
            m_tops = *std::move(distinct);
            return;
        }
        Numbers sample = Random(0).sample(definedValues(values), 10'000);
        std::ranges::sort(sample);
        m_tops = {sample[(sample.size() - 1) / 4], sample[(sample.size() - 1) / 2], sample[(sample.size() - 1) * 3 / 4],
                  infinity};
    }

    [[nodiscard]] std::size_t binOf(double value) const {
        return std::isnan(value) ? m_tops.size() : std::ranges::lower_bound(m_tops, value) - m_tops.begin();
    }

    [[nodiscard]] std::string describe(std::size_t bin) const {
        if (bin == m_tops.size()) return m_name + " is missing";
        if (m_namesValues) return fmt::format("{} = {}", m_name, spell(m_tops[bin]));
        if (bin + 1 == m_tops.size()) return fmt::format("{} > {}", m_name, spell(m_tops[bin - 1]));
        return fmt::format("{}{} ≤ {}", bin == 0 ? "" : spell(m_tops[bin - 1]) + " < ", m_name, spell(m_tops[bin]));
    }

private:
    [[nodiscard]] std::string spell(double value) const {
        return m_column && (m_column->type != ColumnType::Number || value == std::trunc(value))
                   ? m_column->spell(value)
                   : formatRounded(value, 4);
    }

    std::string m_name;
    const Column* m_column = nullptr;
    bool m_namesValues = false;
    Numbers m_tops; ///< The highest value of each bin.
};

/// The feature's worst slice, and by how many standard errors, up to a common factor, it stands out.
std::pair<double, ErrorSlice> worstSliceOf(const Run& run, FeatureId feature, const Numbers& errors, double overall) {
    const std::vector<TestedSlice> slices = slicesBy(run, feature);
    Numbers excess;
    for (const auto& [description, bin] : slices)
        excess.push_back(bin.size() < smallestSlice || bin.size() == errors.size()
                             ? 0
                             : (mean(gather(errors, bin)) - overall) * std::sqrt(double(bin.size())));
    const std::size_t worst = std::ranges::max_element(excess) - excess.begin();
    const double error = mean(gather(errors, slices[worst].positions));
    return {excess[worst], {slices[worst].description, rowsAt(run, slices[worst].positions), error, error / overall}};
}

} // namespace

Numbers sampleErrors(const Run& run) {
    const Aggregate& rows = run.rows;
    Numbers errors = run.data->kind == Kind::Ranking ? truePercentiles(run) : rows.truth;
    for (std::size_t at = 0; at < errors.size(); ++at)
        errors[at] = hasClasses(run.data->kind) ? 1 - rows.probabilities.probability(at, std::size_t(rows.truth[at]))
                                                : std::abs(rows.means[at] - errors[at]);
    return errors;
}

Indices rowsAlwaysWrong(const Run& run) {
    std::vector<bool> wasRight(run.data->size());
    for (const SharedFold& fold : run.folds)
        for (std::size_t at = 0; at < fold->samples.size(); ++at)
            if (double(fold->predictions.vote(at)) == run.data->targets[fold->samples[at]])
                wasRight[fold->samples[at]] = true;
    Indices positions = allIndices(run.tested.size());
    std::erase_if(positions, [&](std::size_t at) -> bool { return wasRight[run.tested[at]]; });
    return rowsAt(run, positions);
}

Indices rowsFastButRankedLow(const Run& run) {
    const Numbers truth = truePercentiles(run);
    Indices positions = allIndices(run.tested.size());
    std::erase_if(positions, [&](std::size_t at) { return truth[at] < 0.9 || run.rows.means[at] >= 0.5; });
    return rowsAt(run, positions);
}

Indices rowsWithHighest(const Run& run, NumberSpan perTested) {
    Indices positions = descendingOrder(perTested);
    positions.resize((positions.size() + 19) / 20);
    std::erase_if(positions, [&](std::size_t at) { return perTested[at] <= 0; });
    return rowsAt(run, positions);
}

Indices rowsAt(const Run& run, IndexSpan positions) {
    Indices rows = run.data->rowsOf(gather(run.tested, positions));
    std::ranges::sort(rows);
    return rows;
}

std::vector<FeatureId> slicedFeatures(const Run& run) {
    const Dataset& data = *run.data;
    std::vector<FeatureId> features = featuresAmong(data, Random(0).sample(data.rows, 5000), mostSlicedFeatures);
    for (const std::string& name : {data.roles.task, data.roles.group})
        if (!name.empty()) features.push_back({false, data.table->require(name)});
    return features;
}

std::vector<TestedSlice> slicesBy(const Run& run, FeatureId feature) {
    Numbers values;
    values.reserve(run.tested.size());
    for (const std::size_t sample : run.tested)
        values.push_back(feature.valueIn(*run.data->table, run.data->firstRow(sample)));
    const Binning binning(*run.data->table, feature, values);
    Indices bins;
    for (const double value : values) bins.push_back(binning.binOf(value));
    std::vector<TestedSlice> slices;
    for (Indices& positions : positionsByKey(bins))
        slices.push_back({binning.describe(bins[positions.front()]), std::move(positions)});
    return slices;
}

std::vector<ErrorSlice> worstSlices(const Run& run, std::size_t most, const Control& control) {
    const Numbers errors = sampleErrors(run);
    const double overall = mean(errors);
    std::multimap<double, ErrorSlice, std::greater<>> worst;
    for (const FeatureId feature : slicedFeatures(run)) {
        control.check();
        if (auto found = worstSliceOf(run, feature, errors, overall); found.first > 0) worst.insert(std::move(found));
        if (worst.size() > most) worst.erase(std::prev(worst.end()));
    }
    std::vector<ErrorSlice> slices;
    slices.reserve(worst.size());
    for (auto& [excess, slice] : worst) slices.push_back(std::move(slice));
    return slices;
}

} // namespace core
