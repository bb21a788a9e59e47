#include "core/report/new_rows.h"

#include "core/base/sheet_columns.h"
#include "core/data/trial_states.h"
#include "core/report/tables.h"
#include "core/validation/decision.h"
#include "core/validation/verdict.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

const Column* labelsIn(const Table& table, const ModelCard& card) {
    const std::optional<std::size_t> index = card.target.empty() ? std::nullopt : table.find(card.target);
    return index ? &table.columns[*index] : nullptr;
}

bool hasLabelAt(const Column* labels, std::size_t row) {
    return labels && (!std::isnan(labels->values[row]) || labels->strayAt(row));
}

/// The roles that the model was trained with, as far as the table has their columns.
Roles scoringRoles(const ModelCard& card, const Table& table, const Roles& given) {
    const auto ifPresent = [&](const std::string& name) { return !name.empty() && table.find(name) ? name : ""; };
    const bool isCost = equalIgnoringCase(card.target, given.cost) || card.target == table.impliedRoles.cost;
    Roles roles{.task = ifPresent(card.task),
                .block = ifPresent(card.block),
                .kind = hasClasses(card.kind) ? Kind::Multiclass : card.kind};
    (isCost ? roles.cost : roles.target) = card.target;
    if (card.kind != Kind::Ranking) return roles;
    roles.direction = given.direction;
    if (!isCost && given.direction == Direction::Unknown && !table.sparse)
        throw InputError(
            table.location(card.target),
            "the file does not say whether lower or higher is better. Choose a direction (⟦minimize⟧ or ⟦maximize⟧).");
    return roles;
}

/// Renumbers the classes as the model has them. Returns the samples of other classes.
Indices adoptClasses(Dataset& data, const ModelCard& card) {
    const Strings own = std::exchange(data.classes, card.classes);
    data.kind = card.kind;
    std::vector<std::optional<std::size_t>> indexOf;
    for (const std::string& name : own) indexOf.push_back(findClass(data, name));
    Indices strangers;
    for (std::size_t sample = 0; sample < data.size(); ++sample) {
        const std::optional<std::size_t> index = indexOf[std::size_t(data.targets[sample])];
        if (!index) strangers.push_back(sample);
        data.targets[sample] = double(index.value_or(0));
    }
    return strangers;
}

SharedRun scoreLabelled(const NewRows& rows, const Roles& given, Strings& warnings, const Control& control) {
    const ModelCard& card = rows.model->card();
    Dataset data = finishedTrials(applyRoles(rows.table, scoringRoles(card, *rows.table, given)));
    if (const Indices strangers = hasClasses(card.kind) ? data.rowsOf(adoptClasses(data, card)) : Indices{};
        !strangers.empty()) {
        const Column& labels = *labelsIn(*rows.table, card);
        const std::string cause = fmt::format("{} is none of the model's classes ({})",
                                              inQuotes(labels.text(strangers.front())), listed(card.classes));
        const Location where = rows.table->locate(strangers.front(), labels.name);
        if (strangers.size() == data.rows.size()) throw InputError(where, cause + '.');
        warnings.push_back(where.describe(
            fmt::format("{}, so the scores leave out {} with such a label.", cause, counted(strangers.size(), "row"))));
        auto known = std::make_shared<Table>(*rows.table);
        for (const std::size_t row : strangers) known->columns[known->require(labels.name)].values[row] = undefined;
        data = applyRoles(known, data.roles);
        (void)adoptClasses(data, card);
    }

    Predictions predictions = data.hasBlocks() ? predictDecided(*rows.model, data, allIndices(data.size()))
                                               : rows.predicted.predictions->at(data.rows);
    Plan plan;
    plan.experiment.roles = data.roles;
    plan.experiment.given.columns = {card.learner};
    plan.experiment.decision = decisionOf(card);
    plan.splits = {.folds = 1, .foldOf = {std::vector<std::uint32_t>(data.size())}};
    plan.data = std::make_shared<const Dataset>(std::move(data));
    plan.given = std::make_shared<const Predictions>(std::move(predictions));
    return std::make_shared<const Run>(reduceFolds(plan, {runFold(plan, 0)}, control));
}

std::string textOfCell(const Cell& cell) {
    const double* number = std::get_if<double>(&cell);
    return number ? formatRounded(*number, 4) : std::get<std::string>(cell);
}

} // namespace

Sheet NewRows::sheet() const {
    return rows.size() == table->rows() ? predicted.sheet : predicted.sheet.reordered(rows);
}

Sheet NewRows::sheetWithColumns() const {
    const Column* labels = labelsIn(*table, model->card());
    std::vector<SheetColumn> columns;
    const auto add = [&](const std::shared_ptr<const Sheet>& from, std::size_t column) {
        columns.push_back({from->header[column], [from, column](std::size_t row) { return from->cell(row, column); }});
    };
    const auto predictions = std::make_shared<const Sheet>(predicted.sheet);
    const auto features = std::make_shared<const Sheet>(previewSheet(table)); // Its first column is the line.
    for (std::size_t column = 0; column < predictions->header.size(); ++column) add(predictions, column);
    if (scored) add(features, 1 + std::size_t(labels - table->columns.data()));
    for (std::size_t column = 0; column < table->columns.size(); ++column)
        if (&table->columns[column] != labels && std::ranges::count(predicted.copied, table->columns[column].name) == 0)
            add(features, 1 + column);
    Sheet whole = sheetOfColumns(table->rows(), std::move(columns));
    makeNamesUnique(whole.header);
    return rows.size() == table->rows() ? whole : whole.reordered(rows);
}

std::string NewRows::verdict() const {
    constexpr std::size_t fewestJudged = 10; // The baseline is fitted to these rows, and on fewer it is hard to beat.
    const std::size_t labelled = scored->tested.size();
    if (labelled < fewestJudged)
        return fmt::format("The scores rest on {}, too few for a verdict.", counted(labelled, "label"));
    return fmt::format("Scored on {}. {}", counted(labelled, "label"), verdictOf(*scored).sentence);
}

Sheet NewRows::scoresSheet() const {
    Sheet scores = summarySheet(*scored);
    scores.header.at(1) = "score";
    return scores;
}

std::string NewRows::summary() const {
    const ModelCard& card = model->card();
    const Predictions& predictions = *predicted.predictions;
    std::string extent = fmt::format("{} of {}", counted(rows.size(), "row"),
                                     std::filesystem::path(table->location().file).filename().string());
    if (!hasClasses(card.kind)) {
        const Numbers values = gather(predictions.values, rows);
        if (card.kind == Kind::Ranking || values.empty()) return extent;
        const auto [least, most] = std::ranges::minmax(values);
        return fmt::format("{}: {} {}", extent, card.target.empty() ? "values" : card.target,
                           least == most ? formatRounded(least, 4)
                                         : fmt::format("from {} to {}, {} on average", formatRounded(least, 4),
                                                       formatRounded(most, 4), formatRounded(mean(values), 4)));
    }
    Indices votes(card.classes.size());
    for (const std::size_t row : rows) ++votes[predictions.vote(row)];
    Strings counts;
    for (std::size_t index = 0; index < votes.size(); ++index)
        if (votes[index] > 0) counts.push_back(fmt::format("{} as {}", votes[index], inQuotes(card.classes[index])));
    return fmt::format("{}: {}", extent, listed(counts, 4));
}

RowExplanation NewRows::explain(std::size_t row, const SharedTable& training, const Control& control) const {
    if (row >= table->rows())
        throw InputError(table->location(),
                         fmt::format("there is no row {}. Choose from 0 to {}.", row, table->rows() - 1));
    // The trials of a log are set against those of their own task.
    return explainNewRow(*model, predicted.features, row, predicted.predictions->vote(row),
                         training && !table->log ? *training : *predicted.features, control);
}

Figure NewRows::forecastFigure() const {
    const ModelCard& card = model->card();
    Figure figure{.name = "forecast", .title = "Over time", .y = {card.target}};
    const std::optional<std::size_t> time = card.schema.time.empty() ? std::nullopt : table->find(card.schema.time);
    if (!time || card.kind != Kind::Regression || !card.block.empty()) return figure;
    const Column& times = table->columns[*time];
    figure.x = {.title = times.name, .dates = times.type == ColumnType::Date};
    Indices order = rows;
    std::erase_if(order, [&](std::size_t row) { return std::isnan(times.values[row]); });
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return times.values[row]; });

    const Predictions shown = predicted.predictions->at(order);
    const Numbers x = gather(times.values, order);
    const bool isOneSeries = x.size() > 1 && std::ranges::adjacent_find(x) == x.end();
    const Series::Style style = isOneSeries ? Series::Style::Line : Series::Style::Points;
    figure.caption = shown.hasIntervals() ? "The predictions, with their intervals." : "The predictions.";
    figure.series.push_back({scored ? "Predicted" : "", style, 0, x, shown.values, shown.low, shown.high});
    if (scored)
        figure.series.push_back(
            {"True", style, textColour, x, gather(labelsIn(*table, card)->asNumbers().values, order)});
    return figure;
}

std::string NewRows::describe(std::size_t row) const {
    constexpr std::size_t mostLines = 6;
    const Sheet& own = predicted.sheet;
    Strings lines;
    for (std::size_t column = 1; column < own.header.size(); ++column)
        if (own.header.size() <= mostLines || !own.header[column].starts_with("p_") ||
            own.header[column] == "p_" + model->card().classes.at(predicted.predictions->vote(row)))
            lines.push_back(fmt::format("{}: {}", own.header[column], textOfCell(own.cell(row, column))));
    if (const Column* labels = labelsIn(*table, model->card()); hasLabelAt(labels, row))
        lines.push_back(fmt::format("true {}: {}", labels->name, labels->text(row)));
    return joined(lines, ", ");
}

NewRows predictNewRows(const SharedModel& model, const SharedTable& table, const Roles& roles, bool onlyUnlabelled,
                       const Control& control, bool debug) {
    NewRows result{model, table, allIndices(table->rows())};
    const Column* labels = labelsIn(*table, model->card());
    const auto isLabelled = [labels](std::size_t row) { return hasLabelAt(labels, row); };
    if (onlyUnlabelled) std::erase_if(result.rows, isLabelled);
    if (onlyUnlabelled && result.rows.empty())
        throw InputError(table->location(model->card().target), "every row has a label. Choose other rows to predict.");
    result.predicted = predictTable(*model, table, roles, control.part(0, 0.8), debug);
    if (std::ranges::none_of(result.rows, isLabelled)) return result;
    try {
        result.scored = scoreLabelled(result, roles, result.predicted.warnings, control.part(0.8, 1));
    } catch (const InputError& error) {
        result.predicted.warnings.push_back(fmt::format("The predictions are not scored. {}", error.what()));
    }
    return result;
}

} // namespace core
