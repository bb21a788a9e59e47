#include "core/report/figures/shift.h"

#include "core/base/random.h"

#include <cmath>

namespace core {
namespace {

constexpr std::size_t mostShownCategories = 15;
constexpr std::size_t mostShownValues = 5000;

using ValuesByFile = std::array<Numbers, 2>;

void drawCumulativeShares(Figure& figure, const ValuesByFile& files) {
    figure.caption = "Where the lines part, the files differ. A line that starts above zero has missing values.";
    figure.y = {.title = "Cumulative share", .low = 0, .high = 1};
    for (std::size_t file = 0; file < files.size(); ++file) {
        const Numbers all = Random(0).sample(files[file], mostShownValues);
        Series& steps = figure.series[file];
        steps.style = Series::Style::Steps;
        steps.x = definedValues(all);
        std::ranges::sort(steps.x);
        if (!steps.x.empty()) steps.x.insert(steps.x.begin(), steps.x.front());
        for (std::size_t left = steps.x.size(); left-- > 0;) steps.y.push_back(1 - double(left) / double(all.size()));
    }
}

void drawCategoryShares(Figure& figure, const ValuesByFile& files, const Column& column) {
    figure.caption = "The commonest categories. Where the two marks part, the files differ.";
    figure.y = {.title = "Share of the rows", .low = 0};
    std::map<double, std::array<double, 2>> shares;
    for (std::size_t file = 0; file < files.size(); ++file)
        for (const double value : files[file])
            shares[std::isnan(value) ? infinity : value][file] += 1 / double(files[file].size());
    std::vector<std::pair<double, std::array<double, 2>>> commonest(shares.begin(), shares.end());
    std::ranges::stable_sort(commonest, std::greater{},
                             [](const auto& entry) { return entry.second[0] + entry.second[1]; });
    commonest.resize(std::min(commonest.size(), mostShownCategories));
    for (const auto& [value, both] : commonest) {
        figure.x.labels.push_back(value == infinity ? "missing" : column.spell(value));
        for (std::size_t file = 0; file < files.size(); ++file) figure.series[file].y.push_back(both[file]);
    }
    figure.series[0].style = Series::Style::Bars;
    figure.series[1].style = Series::Style::Points;
    figure.series[0].x = figure.series[1].x = countingFrom(0, commonest.size());
}

} // namespace

Sheet shiftSheet(const Run& run) {
    std::vector<std::vector<Cell>> lines;
    for (const ColumnShift& shift : run.shift->columns)
        lines.push_back({run.data->table->columns[shift.column].name, shift.hasShifted ? "yes" : "no", shift.distance,
                         shift.training, shift.test, shift.pValue});
    return Sheet::fromRows({"column", "shifted", "distance", "training", "test", "p"}, std::move(lines));
}

Figure columnShiftFigure(const Run& run, std::size_t place) {
    Figure figure{.name = "shift", .title = "The two files", .caption = "The run has no test file."};
    if (!run.shift) return figure;
    const Dataset& data = *run.data;
    const Column& cells = data.table->columns[run.shift->columns.at(place).column];
    const bool areCategories = holdsCategories(data, cells);
    const Column column = areCategories ? cells : cells.asNumbers();
    ValuesByFile files;
    for (const std::size_t row : data.rows) files[data.table->isTestRow(row) ? 1 : 0].push_back(column.values[row]);
    figure.title = column.name + " in the two files";
    figure.x = {.title = column.name, .dates = column.type == ColumnType::Date && !areCategories};
    figure.series = {{.name = "Training", .colour = 0}, {.name = "Test", .colour = 1}};
    if (areCategories)
        drawCategoryShares(figure, files, column);
    else
        drawCumulativeShares(figure, files);
    return figure;
}

Figure shiftFigure(const Scene& scene) {
    return columnShiftFigure(scene.run(), 0);
}

} // namespace core
