#include "core/report/exploration/overview_figures.h"

#include "core/metrics/ranks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

constexpr std::size_t mostListedColumns = 20;
constexpr std::size_t mostAssociatedColumns = 39;
constexpr std::size_t mostPrintedAssociations = 16;
constexpr std::size_t mostPatterns = 15;

/// Gives the figure a bar for each of the highest values.
void addRankedBars(Figure& figure, const Strings& names, const Numbers& values) {
    Indices order = descendingOrder(values);
    order.resize(std::min(order.size(), mostListedColumns));
    figure.y = {.labels = gather(names, order), .reversed = true};
    figure.series = {
        {.style = Series::Style::HorizontalBars, .x = gather(values, order), .y = countingFrom(0, order.size())}};
}

Strings namesOf(const Exploration& explored, IndexSpan columns) {
    return gather(explored.table->columnNames(), columns);
}

void addPatternLine(Figure& figure, const Exploration& explored, const MissingPattern& pattern, IndexSpan columns) {
    const auto line = double(figure.y.labels.size());
    const auto add = [&](Series& series, double first, double last) {
        series.x.push_back(first);
        series.y.push_back(line);
        series.left.push_back(first - 0.48);
        series.right.push_back(last + 0.48);
        series.low.push_back(line - 0.42);
        series.high.push_back(line + 0.42);
    };
    Series& whole = figure.series.front();
    add(whole, 0, double(columns.size() - 1));
    figure.y.labels.push_back(counted(pattern.rows.size(), "row"));
    whole.members.push_back(pattern.rows);
    whole.notes.push_back(
        fmt::format("{} without {}", figure.y.labels.back(),
                    pattern.columns.empty() ? "a missing cell" : listed(namesOf(explored, pattern.columns))));
    for (std::size_t place = 0; place < columns.size(); ++place)
        if (std::ranges::binary_search(pattern.columns, columns[place]))
            add(figure.series.back(), double(place), double(place));
}

Figure loadingsFigure(const PrincipalComponents& found) {
    Figure figure{.name = "loadings",
                  .title = "What the components weigh",
                  .caption = "The features that count most in the map's two axes.",
                  .x = {"Loading"},
                  .y = {.reversed = true}};
    Numbers weights(found.terms.size());
    for (const PrincipalComponents::Component& component : found.components)
        for (std::size_t term = 0; term < weights.size(); ++term)
            weights[term] += component.share * std::pow(component.loadings[term], 2);
    Indices order = descendingOrder(weights);
    order.resize(std::min<std::size_t>(order.size(), 14));
    std::ranges::stable_sort(order, std::greater{},
                             [&](std::size_t term) { return found.components[0].loadings[term]; });
    figure.y.labels = gather(found.terms, order);
    for (const int index : {1, 0})
        figure.series.push_back({index == 0 ? "First" : "Second",
                                 index == 0 ? Series::Style::Points : Series::Style::Rings,
                                 index == 0 ? textColour : referenceColour,
                                 gather(found.components.at(index).loadings, order), countingFrom(0, order.size())});
    return figure;
}

} // namespace

Figure leadsFigure(const Exploration& explored) {
    Figure figure{.name = "target_associations",
                  .title = "Association with the target",
                  .caption = "Choose a target in the settings."};
    if (!explored.target) return figure;
    figure.title = "Association with " + (explored.targetIsSpeed ? "speed" : explored.column(*explored.target).name);
    figure.caption = explored.leads.empty() ? "No feature varies together with the target here."
                                            : fmt::format("How much each feature alone tells about it, from 0 to 1{}.",
                                                          explored.sampleNote());
    figure.x.title = explored.targetHasClasses ? "Cramér's V" : "Correlation ratio η";
    Strings names;
    Numbers strengths;
    for (const auto& [column, strength] : explored.leads) {
        names.push_back(explored.column(column).name);
        strengths.push_back(strength);
    }
    addRankedBars(figure, names, strengths);
    return figure;
}

Sheet leadsSheet(const Exploration& explored) {
    std::vector<std::vector<Cell>> lines;
    lines.reserve(explored.leads.size());
    for (const auto& [column, strength] : explored.leads) lines.push_back({explored.column(column).name, strength});
    return Sheet::fromRows({"feature", "association"}, std::move(lines));
}

Figure associationsFigure(const Exploration& explored, const Control& control) {
    Figure figure{
        .name = "associations", .title = "Associations between columns", .caption = "Fewer than two columns vary."};
    AssociationMatrix matrix = associationsOf(explored, mostAssociatedColumns, control);
    const std::size_t count = matrix.columns.size();
    if (count < 2) return figure;
    figure.caption = fmt::format(
        "Spearman's ρ between numbers, Cramér's V between categories, and the correlation ratio η between the two{}.",
        explored.sampleNote());
    if (count == mostAssociatedColumns && explored.columnsByInterest().size() > count)
        figure.caption += fmt::format(" These are the {} {}.",
                                      explored.target ? "columns that are closest to the target, of" : "first of",
                                      explored.columnsByInterest().size());
    figure.x.labels = namesOf(explored, matrix.columns);
    figure.y = {.labels = figure.x.labels, .reversed = true};
    figure.grid = {.title = "Association",
                   .columns = count,
                   .values = std::move(matrix.values),
                   .printsValues = count <= mostPrintedAssociations,
                   .isSigned = true};
    return figure;
}

FigurePair missingFigures(const Exploration& explored, const Control& control) {
    FigurePair figures{{.name = "missing_together",
                        .title = "Cells that are missing together",
                        .caption = "No cell is missing.",
                        .y = {.reversed = true}},
                       {.name = "missing",
                        .title = "Missing cells",
                        .caption = "Columns with no missing cell are left out.",
                        .x = {"% of rows"}}};
    const std::vector<MissingPattern> patterns = missingPatterns(explored, control);
    Numbers shares(explored.table->columns.size());
    for (const MissingPattern& pattern : patterns)
        for (const std::size_t column : pattern.columns)
            shares[column] += 100 * double(pattern.rows.size()) / double(explored.rows.size());
    Indices columns = descendingOrder(shares);
    std::erase_if(columns, [&](std::size_t column) { return shares[column] == 0; });
    if (columns.empty()) return figures;
    addRankedBars(figures.side, namesOf(explored, columns), gather(shares, columns));

    Figure& figure = figures.main;
    figure.caption = "Each line stands for the rows that lack the same columns.";
    if (patterns.size() > mostPatterns)
        figure.caption +=
            fmt::format(" These are the {} largest of {}.", mostPatterns, counted(patterns.size(), "set"));
    if (columns.size() > mostAssociatedColumns) {
        figure.caption += fmt::format(" {} with fewer missing cells not shown.",
                                      counted(columns.size() - mostAssociatedColumns, "column is", "columns are"));
        columns.resize(mostAssociatedColumns);
    }
    figure.x.labels = namesOf(explored, columns);
    figure.series = {{.style = Series::Style::Blocks, .colour = referenceColour, .faint = true},
                     {"Missing", Series::Style::Blocks, 1}};
    for (const MissingPattern& pattern : std::span(patterns).first(std::min(patterns.size(), mostPatterns)))
        addPatternLine(figure, explored, pattern, columns);
    return figures;
}

FigurePair mapFigures(const Exploration& explored, std::optional<std::size_t> colour, const Control& control) {
    PrincipalComponents found = principalComponents(explored, control);
    FigurePair figures{{.name = "map", .title = "Map of the rows", .caption = "Fewer than two features vary."},
                       loadingsFigure(found)};
    if (found.terms.empty()) return figures;
    Figure& figure = figures.main;
    auto& [first, second] = found.components;
    figure.caption = fmt::format("Principal components of {}. Rows that are alike lie close together.",
                                 counted(found.features, "standardised feature"));
    figure.x.title = fmt::format("First component ({}% of the variance)", formatFixed(100 * first.share, 0));
    figure.y.title = fmt::format("Second component ({}%)", formatFixed(100 * second.share, 0));
    addRowPoints(figure, explored, colour, std::move(first.scores), std::move(second.scores));
    return figures;
}

void noteScope(Figure& figure, const Exploration& explored) {
    if (!explored.rows.empty() && explored.rows.size() < explored.table->rows())
        figure.title += fmt::format(" ({})", counted(explored.rows.size(), "chosen row"));
}

std::vector<Figure> explorationFigures(const Exploration& explored, const Control& control) {
    std::vector<Figure> figures;
    const auto add = [&](Figure figure) {
        control.check();
        if (!figure.isEmpty()) figures.push_back(std::move(figure));
    };
    add(columnsFigure(explored, tellingDistribution(explored)));
    add(columnsFigure(explored, tellingPair(explored)));
    add(leadsFigure(explored));
    add(associationsFigure(explored, control));
    for (FigurePair& pair :
         std::array{missingFigures(explored, control), mapFigures(explored, explored.target, control)}) {
        add(std::move(pair.main));
        add(std::move(pair.side));
    }
    return figures;
}

} // namespace core
