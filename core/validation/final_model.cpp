#include "core/validation/final_model.h"

#include "core/base/parallel.h"
#include "core/base/sheet_columns.h"
#include "core/validation/decision_fitting.h"
#include "core/validation/result_checks.h"

#include <fmt/core.h>

#include <set>

namespace core {
namespace {

constexpr std::size_t rowsPerBatch = 65536;

Predictions predictInBatches(const Model& model, const Table& table, const Control& control, bool debug) {
    const Indices rows = allIndices(table.rows());
    std::vector<Predictions> parts((rows.size() + rowsPerBatch - 1) / rowsPerBatch);
    parallelFor(parts.size(), control, [&](std::size_t batch, const Control&) {
        const std::size_t first = batch * rowsPerBatch;
        const IndexSpan some = IndexSpan(rows).subspan(first, std::min(rowsPerBatch, rows.size() - first));
        parts[batch] = model.predict(table, some);
        model.card().decision.apply(parts[batch], table, some);
    });
    Predictions all{.width = model.card().width()};
    for (Predictions& part : parts) all.extend(std::exchange(part, {}));
    if (debug) checkPredictions(all, all.width, table, rows);
    requireFinite(all);
    return all;
}

/// Per row, the prediction of its block.
Predictions blockPredictions(const ModelCard& card, const Table& table, const std::string& block,
                             const Numbers& perRow) {
    const Indices rows = allIndices(table.rows());
    const Indices blocks = partitionRows(table, block, rows).of;
    const Indices tasks =
        !card.task.empty() && table.find(card.task) ? partitionRows(table, card.task, rows).of : Indices(rows.size());
    std::map<std::pair<std::size_t, std::size_t>, Indices> members;
    for (const std::size_t row : rows) members[{tasks[row], blocks[row]}].push_back(row);
    Indices byBlock;
    Indices sizes;
    Indices blockOfRow(rows.size());
    for (const auto& [key, own] : members) {
        for (const std::size_t row : own) blockOfRow[row] = sizes.size();
        append(byBlock, own);
        sizes.push_back(own.size());
    }
    Predictions perBlock = reduceBlocks({gather(perRow, byBlock)}, sizes, card.sumsBlocks);
    card.decision.apply(perBlock, table, byBlock, sizes);
    return perBlock.at(blockOfRow);
}

void addBounds(std::vector<SheetColumn>& columns, const Predictions& predicted) {
    if (!predicted.hasIntervals()) return;
    columns.push_back(SheetColumn::of("low", predicted.low));
    columns.push_back(SheetColumn::of("high", predicted.high));
}

/// What a model without column names takes: the columns that have no role.
SharedTable withoutRoles(const Table& table, const Roles& roles) {
    Strings names = roles.ignore;
    append(names, table.impliedRoles.ignore);
    for (const ColumnRole& role : columnRoles)
        if (!(roles.*role.column).empty()) names.push_back(roles.*role.column);
    std::set<std::string> dropped;
    for (const std::string& name : names) dropped.insert(table.columns[table.require(name)].name);
    Table features = table;
    std::erase_if(features.columns, [&](const Column& column) { return dropped.contains(column.name); });
    return std::make_shared<const Table>(std::move(features));
}

} // namespace

FinalModel trainFinalModel(const SharedTable& table, Experiment experiment, const Control& control) {
    FinalModel result;
    const SharedDataset data = prepareTraining(table, experiment, result.warnings);
    const Indices samples = allIndices(data->size());
    Training training{*data, samples, experiment.model, experiment.seed, experiment.debug, control};
    training.gap = experiment.gap;
    result.model = fitWithDecision(training, experiment.decision);
    const IndexSpan tried = IndexSpan(samples).first(std::min(samples.size(), rowsPerBatch));
    const Predictions predictions = predictSamples(*result.model, *data, tried);
    if (experiment.debug) checkPredictions(predictions, *result.model, *data, tried);
    requireFinite(predictions);
    result.rows = data->rows.size();
    return result;
}

PredictedTable predictTable(const Model& model, const SharedTable& table, const Roles& roles, const Control& control,
                            bool debug) {
    const ModelCard& card = model.card();
    Strings warnings = table->warnings;
    const bool byPosition = card.schema.byPosition && !table->sparse;
    const SharedTable features = byPosition ? withoutRoles(*table, roles) : table;
    append(warnings, card.schema.differencesFrom(*table));
    append(warnings, model.check(*features));
    if (byPosition && table->impliedRoles.target.empty()) // The file has a header, which the user may rely on.
        warnings.push_back(table->location().describe(fmt::format(
            "the model has no column names, so it takes {} in this order. Check that training had the same.",
            listed(features->columnNames()))));
    const auto predicted = std::make_shared<const Predictions>(predictInBatches(model, *features, control, debug));

    std::vector<SheetColumn> columns{{"row", [](std::size_t row) { return double(row); }}};
    Strings copied;
    const auto copy = [&](const std::string& name) {
        const std::size_t index = table->require(name);
        columns.push_back({copied.emplace_back(table->columns[index].name),
                           [table, index](std::size_t row) { return table->columns[index].text(row); }});
    };
    const auto isPresent = [&](const std::string& name) { return !name.empty() && table->find(name); };
    const std::string& id = roles.id.empty() ? card.schema.id : roles.id;
    if (!roles.id.empty() || isPresent(id)) copy(id);
    if (isPresent(card.schema.time) && !equalIgnoringCase(card.schema.time, id)) copy(card.schema.time);
    columns.push_back({"prediction", [predicted, classes = card.classes](std::size_t row) {
                           return classes.empty() ? Cell(predicted->values[row]) : Cell(classes[predicted->vote(row)]);
                       }});
    for (std::size_t index = 0; index < card.classes.size(); ++index)
        columns.push_back({"p_" + card.classes[index],
                           [predicted, index](std::size_t row) { return predicted->probability(row, index); }});

    const std::string block = roles.block.empty() ? card.block : roles.block;
    const bool hasBlocks = !block.empty() && !hasClasses(card.kind) && (table->find(block) || !roles.block.empty());
    // Intervals were fitted to what had a label, which is a block if the model was trained on blocks.
    if (!hasBlocks || card.block.empty()) addBounds(columns, *predicted);
    if (hasBlocks) {
        const Predictions ofBlocks = blockPredictions(card, *table, block, predicted->values);
        copy(block);
        columns.push_back(SheetColumn::of("block_prediction", ofBlocks.values));
        if (!card.block.empty()) addBounds(columns, ofBlocks);
    }
    return {sheetOfColumns(table->rows(), std::move(columns)), warnings, predicted, features, copied};
}

} // namespace core
