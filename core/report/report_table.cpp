#include "core/data/profile.h"
#include "core/explore/flags.h"
#include "core/report/exploration/overview_figures.h"
#include "core/report/report_chapters.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

/// More than these are often names or ids, which a report should not hand on.
constexpr std::size_t mostNamedCategories = 12;

Sheet profilesSheet(const SharedTable& table) {
    return {{"column", "type", "missing", "values"},
            table->columns.size(),
            [table](std::size_t row, std::size_t place) -> Cell {
                const Column& column = table->columns[row];
                if (place < 2) return place == 0 ? column.name : std::string(columnTypeNames(column.type));
                if (place == 3 && column.levels.size() > mostNamedCategories)
                    return counted(column.levels.size(), "category", "categories");
                const ColumnProfile profile = profileColumn(column);
                return place == 2 ? Cell(double(profile.missing)) : Cell(profile.summary);
            }};
}

std::string plainLeads(const Exploration& explored) {
    constexpr std::size_t most = 3;
    constexpr double weakest = 0.2;
    Strings names;
    for (const auto& [column, strength] : explored.leads)
        if (strength >= weakest && names.size() < most) names.push_back(inQuotes(explored.column(column).name));
    if (names.empty() || !explored.target) return {};
    return fmt::format("Taken one at a time, the columns that go most closely with {} are: {}.",
                       explored.targetIsSpeed ? "speed" : inQuotes(explored.column(*explored.target).name),
                       listed(names));
}

} // namespace

void DataChapter::add(Figure figure) {
    if (!figure.isEmpty()) figures.push_back(std::make_shared<const Figure>(std::move(figure)));
}

DataChapter tableChapter(const SharedTable& table, const Dataset* data, const Roles& given, const Control& control) {
    const Exploration explored = explore(table, data, allIndices(table->rows()), control);
    const std::size_t columns = table->columns.size() + (table->sparse ? table->sparse->width : 0);
    DataChapter chapter{
        .heading = "The data",
        .findings = {fmt::format("The data has {} and {}.", counted(table->rows(), "row"), counted(columns, "column")),
                     plainLeads(explored)}};
    for (const std::string& finding : chapter.findings) addText(chapter.passages, Passage::Role::Text, finding);
    if (data)
        for (const Flag& flag : findFlags(*data, given, control)) chapter.warnings.push_back(flag.message);
    addTable(chapter.passages, profilesSheet(table), 40);
    for (Figure& figure : explorationFigures(explored, control)) chapter.add(std::move(figure));
    return chapter;
}

} // namespace core
