#include "core/validation/leaks.h"

#include "core/base/random.h"
#include "core/data/speeds.h"
#include "core/metrics/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

/// With fewer rows these patterns arise by chance, and more than the most add nothing.
constexpr std::size_t fewestRows = 20;
constexpr std::size_t mostRows = 5000;
constexpr double nearlyAll = 0.999;

bool isLinearCopy(NumberSpan values, NumberSpan targets) {
    Numbers x;
    Numbers y;
    for (std::size_t at = 0; at < values.size(); ++at) {
        if (std::isnan(values[at] + targets[at])) continue;
        x.push_back(values[at]);
        y.push_back(targets[at]);
    }
    if (x.size() < fewestRows) return false;
    const double centreX = mean(x);
    const double centreY = mean(y);
    double product = 0;
    for (std::size_t at = 0; at < x.size(); ++at) product += (x[at] - centreX) * (y[at] - centreY);
    const double scale = double(x.size()) * spread(x) * spread(y);
    return scale > 0 && std::abs(product) >= nearlyAll * scale;
}

/// Whether its values are the classes under other names.
bool renamesClasses(NumberSpan values, const Dataset& data, NumberSpan targets) {
    const std::optional<Numbers> distinct = distinctValues(values, data.classes.size());
    if (!distinct || distinct->size() < data.classes.size() || values.size() < 4 * distinct->size()) return false;
    std::map<double, double> classOf;
    std::map<double, double> valueOf;
    double agreeing = 0;
    for (std::size_t at = 0; at < values.size(); ++at)
        if (!std::isnan(values[at]) && classOf.try_emplace(values[at], targets[at]).first->second == targets[at] &&
            valueOf.try_emplace(targets[at], values[at]).first->second == values[at])
            ++agreeing;
    return agreeing >= nearlyAll * double(values.size());
}

/// Text that hardly repeats, or whole numbers that never do and that count the rows.
bool namesRows(const Column& column, const Numbers& values, std::size_t rows) {
    const bool isText = column.type == ColumnType::Text;
    if (column.type == ColumnType::Date) return false;
    if (!std::ranges::all_of(values, [](double value) { return value == std::trunc(value); })) return false;
    const Numbers distinct = *distinctValues(values, values.size());
    if (isText) return double(distinct.size()) >= 0.95 * double(values.size());
    return distinct.size() == values.size() &&
           (std::ranges::is_sorted(values) || distinct.back() - distinct.front() < 2 * double(rows));
}

} // namespace

Strings featureLeaks(const Dataset& data) {
    if (data.size() < fewestRows) return {};
    const Indices samples = Random(0).sample(allIndices(data.size()), mostRows);
    const Numbers targets = gather(data.targets, samples);
    const Indices rows = gather(data.rows, gather(data.rowStarts, samples));
    Strings warnings;
    for (const std::size_t feature : data.features) {
        const Column& column = data.table->columns[feature];
        const Numbers values = gather(column.values, rows);
        const Location where = data.table->location(column.name);
        if ((hasClasses(data.kind) && renamesClasses(values, data, targets)) ||
            (column.type != ColumnType::Text && isLinearCopy(values, targets)))
            warnings.push_back(where.describe(
                "this feature copies the target, so the scores say nothing about new rows. Leave it out (⟦ignore⟧)."));
        else if (!data.isTrialLog() && namesRows(column, values, data.table->rows()))
            warnings.push_back(where.describe(
                "this feature looks like an id: each row has its own value. If it is one, give it that role (⟦id⟧)."));
    }
    return warnings;
}

Strings duplicateLeaks(const Dataset& data, const Splits& splits) {
    if (data.isTrialLog()) return {}; // The splits see to repeated configurations.
    const Indices ids = configurationIds(data);
    if (ids.back() + 1 == ids.size()) return {};
    const std::vector<std::uint32_t>& foldOf = splits.foldOf.front();
    const auto crossesSplit = [&](IndexSpan copies) { // They are sorted by fold.
        if (splits.training.empty()) return foldOf[copies.front()] != foldOf[copies.back()];
        return std::ranges::any_of(copies, [&](std::size_t tested) {
            return foldOf[tested] != Splits::neverTested && std::ranges::any_of(copies, [&](std::size_t other) {
                       return std::ranges::binary_search(splits.training[foldOf[tested]], other);
                   });
        });
    };
    Indices leaked;
    for (Indices& alike : positionsByKey(ids)) {
        std::ranges::sort(alike, {},
                          [&](std::size_t sample) { return std::pair(data.targets[sample], foldOf[sample]); });
        for (auto first = alike.begin(); first != alike.end();) {
            const auto end = std::find_if(
                first, alike.end(), [&](std::size_t sample) { return data.targets[sample] != data.targets[*first]; });
            if (crossesSplit(IndexSpan(first, end))) append(leaked, data.rowsOf(IndexSpan(first, end)));
            first = end;
        }
    }
    if (leaked.empty()) return {};
    std::ranges::sort(leaked);
    return {fmt::format("{} have a duplicate on the other side of the split ({}), which flatters the model. Remove the "
                        "copies, or keep them in one fold (⟦group⟧).",
                        counted(leaked.size(), "row"), data.table->describeLines(leaked))};
}

} // namespace core
