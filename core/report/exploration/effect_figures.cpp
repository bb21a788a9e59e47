#include "core/report/exploration/effect_figures.h"

#include "core/base/random.h"
#include "core/explore/groups.h"
#include "core/metrics/ranks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

constexpr std::size_t mostCurves = 60;
constexpr std::size_t mostSwarms = 10;
constexpr std::string_view noModel = "There is no model here to ask.";

/// What spells the feature's values.
Column spellerOf(const Table& table, FeatureId feature) {
    if (feature.isSparse) return {feature.nameIn(table)};
    const Column& column = table.columns[feature.index];
    return {.name = column.name, .type = column.type, .levels = column.levels, .spellings = column.spellings};
}

Axis labelledAxis(const Column& column, const Numbers& values) {
    Axis axis{column.name};
    for (const double value : values) axis.labels.push_back(labelOf(column, value));
    return axis;
}

void addCurves(Figure& figure, const Column& column, const Effect& effect, ColourIndex colour) {
    const Numbers& values = effect.sweeps.front().values;
    const bool isText = column.type == ColumnType::Text;
    // Values that double, as tile sizes do, would crowd at one end of an even axis.
    const bool isSkewed = values.front() >= 0 && values.back() >= 4 * values[values.size() / 2];
    figure.x = isText || column.type == ColumnType::Clock || values.size() <= 2 ||
                       (isSkewed && (values.size() <= 12 || values.front() == 0))
                   ? labelledAxis(column, values)
                   : Axis{.title = column.name, .logarithmic = isSkewed, .dates = column.type == ColumnType::Date};
    figure.y.title = effect.output;
    const Numbers places = figure.x.labels.empty() ? values : countingFrom(0, values.size());
    Series singles{.name = "Single rows", .colour = referenceColour, .faint = true};
    for (const std::size_t at : Random(0).sample(allIndices(effect.rows.size()), mostCurves)) {
        append(singles.x, places);
        append(singles.y, effect.curves[at]);
        singles.x.push_back(undefined);
        singles.y.push_back(undefined);
        singles.rows.resize(singles.x.size(), effect.rows[at]);
    }
    figure.series = {std::move(singles)};
    if (!isText) figure.series.push_back({"Mean", Series::Style::Line, colour, places, effect.means});
    figure.series.push_back({isText ? "Mean" : "", Series::Style::Points, colour, places, effect.means});
}

/// Heights at which points with these places overlap least: those that are close fan out, up to `reach` each way.
Numbers swarmOffsets(const Numbers& places, double closeness, double reach) {
    std::map<double, std::size_t> crowds;
    Numbers offsets;
    for (const double place : places) {
        const std::size_t before = crowds[std::round(place / closeness)]++;
        offsets.push_back((before % 2 == 0 ? 1 : -1) * std::ceil(double(before) / 2));
    }
    const double step = reach / std::max(10.0, std::ranges::max(offsets));
    for (double& offset : offsets) offset *= step;
    return offsets;
}

/// From 0 for the lowest value to 1 for the highest, by rank. Categories and missing cells have none.
Numbers shadesOf(const Table& table, FeatureId feature, IndexSpan rows) {
    Numbers shades(rows.size(), undefined);
    if (!feature.isSparse && table.columns[feature.index].type == ColumnType::Text) return shades;
    for (std::size_t at = 0; at < rows.size(); ++at) shades[at] = feature.valueIn(table, rows[at]);
    const Numbers places = percentiles(definedValues(shades));
    const Interval ends{quantile(places, 0), quantile(places, 1)};
    auto place = places.begin();
    for (double& shade : shades)
        if (!std::isnan(shade)) shade = (*place++ - ends.low) / (ends.high - ends.low);
    return shades;
}

} // namespace

Figure effectFigure(const Run& run, const Effect& effect, ColourIndex colour) {
    const Column first = spellerOf(*run.data->table, effect.sweeps.front().feature);
    const Column second = spellerOf(*run.data->table, effect.sweeps.back().feature);
    const bool isSingle = effect.sweeps.size() == 1;
    Figure figure{.name = isSingle ? "effect" : "joint_effect",
                  .title = isSingle ? "Effect of " + first.name
                                    : fmt::format("Joint effect of {} and {}", first.name, second.name),
                  .caption = std::string(run.folds.front()->model ? "No held-out row has a value here." : noModel)};
    if (effect.means.empty()) return figure;
    figure.caption = fmt::format("The mean over {}, if {} changed and all else stayed.", effect.description,
                                 isSingle ? "it" : "both");
    if (isSingle) {
        addCurves(figure, first, effect, colour);
        return figure;
    }
    figure.x = labelledAxis(first, effect.sweeps.front().values);
    figure.y = labelledAxis(second, effect.sweeps.back().values);
    figure.grid = {.title = effect.output, .columns = figure.x.labels.size(), .values = effect.means};
    return figure;
}

Sheet effectSheet(const Run& run, const Effect& effect) {
    std::vector<std::vector<Cell>> lines(effect.means.size());
    std::size_t stride = 1;
    for (const auto& [feature, values] : effect.sweeps) {
        const Column column = spellerOf(*run.data->table, feature);
        for (std::size_t point = 0; point < lines.size(); ++point) {
            const double value = values[point / stride % values.size()];
            lines[point].push_back(column.type == ColumnType::Number ? Cell(value) : Cell(column.spell(value)));
        }
        stride *= values.size();
    }
    for (std::size_t point = 0; point < lines.size(); ++point) lines[point].emplace_back(effect.means[point]);
    return Sheet::fromRows(effect.sweeps.size() == 1 ? Strings{"value", "prediction"}
                                                     : Strings{"value", "second_value", "prediction"},
                           std::move(lines));
}

Figure beeswarmFigure(const Run& run, const std::vector<Importance>& importance, const Focus& focus,
                      const Control& control) {
    const Table& table = *run.data->table;
    std::vector<FeatureId> features;
    for (const Importance& item : std::span(importance).first(std::min(importance.size(), mostSwarms)))
        features.push_back(item.id);
    const RowContributions found = rowContributions(run, features, focus, control);
    Figure figure{.name = "beeswarm",
                  .title = "Contributions to each row",
                  .caption = std::string(run.data->hasBlocks()
                                             ? "A block has no one value of a feature. Choose a row on the Rows page."
                                             : noModel),
                  .x = {"Contribution to: " + found.output},
                  .y = {.reversed = true}};
    if (found.rows.empty()) return figure;
    figure.caption = fmt::format("Each feature has a point for each of {}. It shows how far the row's value moved its "
                                 "prediction from the average. Categories and missing values are grey.",
                                 found.description);
    figure.shade = {.title = "The feature's value", .labels = {"low", "high"}, .low = 0, .high = 1};

    Numbers sizes;
    double widest = std::numeric_limits<double>::min();
    for (Numbers amounts : found.amounts) {
        for (double& amount : amounts) widest = std::max(widest, amount = std::abs(amount));
        sizes.push_back(sizes.size() < features.size() ? mean(amounts) : -1);
    }
    for (const std::size_t player : descendingOrder(sizes)) {
        const bool isOne = player < features.size();
        Series swarm{.style = Series::Style::Points,
                     .x = found.amounts[player],
                     .y = swarmOffsets(found.amounts[player], widest / 70, 0.38),
                     .rows = found.rows,
                     .shades =
                         isOne ? shadesOf(table, features[player], found.rows) : Numbers(found.rows.size(), undefined)};
        for (double& height : swarm.y) height += double(figure.y.labels.size());
        figure.y.labels.push_back(isOne ? features[player].nameIn(table) : "all others");
        figure.series.push_back(std::move(swarm));
    }
    return figure;
}

} // namespace core
