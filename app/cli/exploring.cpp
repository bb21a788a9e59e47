#include "app/cli/exploring.h"

#include "app/cli/terminal.h"
#include "core/base/sheet_filter.h"
#include "core/data/subset.h"
#include "core/explore/flags.h"
#include "core/io/saving.h"
#include "core/report/exploration/overview_figures.h"
#include "core/report/result_json.h"

#include <fmt/core.h>

namespace cli {
namespace {

void addFlags(Report& report, const std::vector<core::Flag>& flags, const core::Roles& given) {
    report.json["flags"] = Json::array();
    report.text += flags.empty() ? "\nNo id, constant, duplicate or likely leak was found.\n" : "\nFlags\n";
    for (const core::Flag& flag : flags) {
        report.json["flags"].push_back({{"cause", core::flagCauseNames(flag.cause)},
                                        {"message", flag.message},
                                        {"columns", flag.columns},
                                        {"rows", flag.rows}});
        report.text += fmt::format("{} Mend it with {}.\n", flag.message,
                                   flag.columns.empty()   ? "--distinct --save-rows"
                                   : flag.offersId(given) ? "--id"
                                                          : "--ignore");
    }
}

} // namespace

void ExploringOptions::declare(Arguments& arguments) {
    arguments.section("Exploring");
    arguments.flag("--explore", m_explores, "Flag ids, constants, duplicates and likely leaks, and rank the features");
    arguments.text("--where", "FILTER", m_where, "Explore only these rows, as in \"age > 30 and city = Oslo\"");
    arguments.flag("--distinct", m_distinct, "Explore without the rows that repeat an earlier one");
    arguments.text("--save-rows", "FILE", m_savedRows, "Write the explored rows as CSV");
    m_plots.declare(arguments);
    arguments.text("--x", "COL", m_x, "Draw only this column's distribution");
    arguments.text("--y", "COL", m_y, "Draw only this column against that one");
    arguments.text("--colour", "COL", m_colour, "Colour or split that plot by this column");
    arguments.flag("--log-x", m_logX, "Give it a logarithmic x axis");
    arguments.flag("--log-y", m_logY, "Give it a logarithmic y axis");
    arguments.flag("--shares", m_shares, "Show the colours of a distribution as shares of each bar");
    arguments.flag("--density", m_density, "Count two numbers in cells, in place of points");
}

void ExploringOptions::check(const InputOptions& input, const Context& context) const {
    if (choosesColumns() && m_x.empty()) throw core::InputError("Name the column to draw (--x).");
    if (choosesColumns() && !m_plots.isWanted()) throw core::InputError("Plots need a folder to go to (--out).");
    m_plots.check(context);
    if (m_savedRows.empty()) return;
    input.protectFrom(m_savedRows);
    core::requireWritable({m_savedRows});
}

void ExploringOptions::addTo(Report& report, const core::SharedTable& table, const core::Dataset* data,
                             const core::Roles& given, const Context& context) const {
    if (!m_explores && m_where.empty() && !m_distinct && m_savedRows.empty() && !m_plots.isWanted()) return;
    const core::Control control = context.control.quiet();
    core::Indices rows = core::matchingRows(core::previewSheet(table), m_where, control);
    if (m_distinct) {
        if (!data)
            throw core::InputError("Duplicates are found by their features and target. Choose a target (--target).");
        const core::Indices copies = core::duplicateRows(*data);
        std::erase_if(rows, [&](std::size_t row) { return std::ranges::binary_search(copies, row); });
    }
    if (rows.empty())
        throw core::InputError(table->location(),
                               fmt::format("no row matches {}. Check the filter (--where).", core::inQuotes(m_where)));
    const core::Exploration explored = core::explore(table, data, std::move(rows), control);
    report.json["explored_rows"] = explored.rows.size();
    if (data) {
        addFlags(report, core::findFlags(*data, given, control), given);
        const core::Sheet leads = core::leadsSheet(explored);
        report.json["associations"] = core::resultJson(leads);
        report.text += fmt::format("\n{}, in {}\n{}", core::leadsFigure(explored).title,
                                   core::counted(explored.rows.size(), "row"), layOut(leads, 10));
    }
    if (!m_savedRows.empty()) {
        core::saveSheet(m_savedRows, core::cellsSheet(table).reordered(explored.rows), control);
        report.text += fmt::format("\nWrote {} to {}.\n", core::counted(explored.rows.size(), "row"), m_savedRows);
    }
    if (!m_plots.isWanted()) return;

    std::vector<core::Figure> figures;
    if (choosesColumns()) {
        const auto columnOf = [&](const std::string& name) {
            return name.empty() ? std::nullopt : std::optional(explored.table->require(name));
        };
        core::PlotChoice choice = core::suitedChoice(explored, explored.table->require(m_x), columnOf(m_y));
        if (!m_colour.empty()) choice.colour = columnOf(m_colour);
        choice.logX |= m_logX;
        choice.logY |= m_logY;
        choice.shares = m_shares;
        choice.density = m_density || (choice.density && !choice.colour);
        figures.push_back(core::columnsFigure(explored, choice));
    } else {
        figures = core::explorationFigures(explored, control);
    }
    for (core::Figure& figure : figures) core::noteScope(figure, explored);
    m_plots.draw(figures, report, context);
}

} // namespace cli
