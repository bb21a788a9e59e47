#include "core/explain/effect.h"

#include "core/base/parallel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

Numbers sweptValues(const Table& table, FeatureId feature, IndexSpan rows, std::size_t most) {
    Numbers all;
    for (const std::size_t row : rows) {
        const double value = feature.valueIn(table, row);
        if (!std::isnan(value))
            all.push_back(value);
        else if (feature.isSparse && table.sparse->absentIsZero)
            all.push_back(0);
    }
    std::ranges::sort(all);
    Numbers values;
    std::ranges::unique_copy(all, std::back_inserter(values));
    if (!feature.isSparse && table.columns[feature.index].type == ColumnType::Text) {
        std::ranges::stable_sort(values, std::greater{},
                                 [&](double level) { return std::ranges::equal_range(all, level).size(); });
        values.resize(std::min(values.size(), most));
        if (table.isCalendarPart(feature.index)) std::ranges::sort(values);
    }
    if (values.size() <= most) return values;
    // The quantiles of the rows follow the data, and those of the different values step in where one value prevails.
    Numbers picked;
    for (const Numbers* sorted : {&all, &values}) {
        const std::size_t count = most - picked.size();
        if (sorted == &values && count < most / 3) break;
        for (std::size_t step = 0; step < count; ++step)
            picked.push_back((*sorted)[(2 * step + 1) * sorted->size() / (2 * count)]);
        std::ranges::sort(picked);
        picked.erase(std::ranges::unique(picked).begin(), picked.end());
    }
    return picked;
}

} // namespace

Effect partialDependence(const Run& run, const std::vector<FeatureId>& features, const Focus& focus,
                         const Control& control) {
    const Dataset& data = *run.data;
    const bool isSingle = features.size() == 1;
    const HeldOut held(run, focus, isSingle ? 1000 : 300, features);
    Effect effect{.output = held.output, .description = held.description};
    std::size_t points = 1;
    for (const FeatureId feature : features) {
        effect.sweeps.push_back(
            {feature, sweptValues(*data.table, feature, data.rowsOf(held.samples), isSingle ? 30 : 12)});
        points *= effect.sweeps.back().values.size();
    }
    if (points == 0) return effect;

    std::vector<std::vector<Numbers>> curves(held.parts.size());
    parallelFor(curves.size(), control, [&](std::size_t index, const Control& own) {
        const HeldOut::Part& part = held.parts[index];
        Probe probe(data, part.samples);
        const std::size_t height = probe.dataset().rows.size();
        curves[index].resize(part.samples.size());
        for (std::size_t point = 0; point < points; ++point) {
            own.report(double(point) / double(points));
            std::size_t rest = point;
            for (const auto& [feature, values] : effect.sweeps) {
                for (std::size_t row = 0; row < height; ++row) probe.set(row, feature, values[rest % values.size()]);
                rest /= values.size();
            }
            const Predictions predicted = predictSamples(*part.model, probe.dataset(), allIndices(part.samples.size()));
            for (std::size_t at = 0; at < part.samples.size(); ++at)
                curves[index][at].push_back(held.outputOf(part, predicted, at));
        }
    });
    for (const std::vector<Numbers>& ofPart : curves) append(effect.curves, ofPart);
    for (const std::size_t sample : held.samples) effect.rows.push_back(data.firstRow(sample));
    effect.means.resize(points);
    for (const Numbers& curve : effect.curves)
        for (std::size_t point = 0; point < points; ++point)
            effect.means[point] += curve[point] / double(effect.curves.size());
    return effect;
}

FeatureId featureNamed(const Dataset& data, std::string_view name) {
    const Table& table = *data.table;
    if (const std::optional<std::size_t> column = table.find(name);
        column && std::ranges::count(data.features, *column) > 0)
        return {false, *column};
    Strings names;
    for (const FeatureId feature : featuresAmong(data, data.rows, SIZE_MAX))
        if (equalIgnoringCase(names.emplace_back(feature.nameIn(table)), name)) return feature;
    throw InputError(table.location(), fmt::format("the run has no feature {}.{} Its features are: {}.", inQuotes(name),
                                                   didYouMean(name, names), listed(names, 20)));
}

} // namespace core
