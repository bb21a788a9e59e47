#include "core/explore/exploration.h"

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/data/speeds.h"
#include "core/data/trial_states.h"
#include "core/explain/probe.h"
#include "core/explore/association.h"
#include "core/metrics/statistics.h"

#include <algorithm>
#include <cmath>

namespace core {
namespace {

constexpr std::size_t mostSparseColumns = 40;
constexpr std::size_t mostPlacedNumbers = 12;

void spreadSparseBlock(Exploration& explored) {
    const Table& source = *explored.table;
    Table wide = source;
    wide.sparse.reset();
    const Indices sample = Random(0).sample(allIndices(source.rows()), Exploration::mostMeasuredRows);
    for (const FeatureId feature : featuresAmong({.table = explored.table}, sample, mostSparseColumns)) {
        explored.features.push_back(wide.columns.size());
        Column& column = wide.columns.emplace_back(Column{.name = feature.nameIn(source)});
        for (std::size_t row = 0; row < source.rows(); ++row) {
            const double value = feature.valueIn(source, row);
            column.values.push_back(std::isnan(value) && source.sparse->absentIsZero ? 0 : value);
        }
    }
    explored.table = std::make_shared<const Table>(std::move(wide));
}

/// Per row of the table. It is missing in the rows that the dataset leaves out, and for trials that have not ended.
Column targetCells(const Dataset& data) {
    Numbers targets = data.targets;
    if (data.isTrialLog()) {
        targets = speedsWithinTasks(data, allIndices(data.size()));
        const std::vector<TrialOutcome> outcomes = trialOutcomes(data);
        for (std::size_t sample = 0; sample < data.size(); ++sample)
            if (outcomes[sample].state == TrialState::Pending || outcomes[sample].state == TrialState::Pruned)
                targets[sample] = undefined;
    }
    Column cells{.values = Numbers(data.table->rows(), undefined)};
    for (std::size_t sample = 0; sample < data.size(); ++sample)
        for (const std::size_t row : data.rowsOf(sample)) cells.values[row] = targets[sample];
    return cells;
}

void findLeads(Exploration& explored, const Dataset& data, const Control& control) {
    const CodedCells target = CodedCells::of(targetCells(data), explored.measured, explored.targetHasClasses);
    // Where there are several tasks, a missing cell is mostly a knob of another.
    const bool missingTells = !explored.tasks;
    explored.leads.resize(explored.features.size());
    parallelFor(explored.leads.size(), control, [&](std::size_t index, const Control& own) {
        own.check();
        const std::size_t feature = explored.features[index];
        explored.leads[index] = {
            feature,
            association(CodedCells::grouped(explored.column(feature), explored.measured, missingTells), target)};
    });
    std::erase_if(explored.leads, [](const Exploration::Lead& lead) { return std::isnan(lead.strength); });
    std::ranges::stable_sort(explored.leads, std::greater{}, &Exploration::Lead::strength);
}

} // namespace

bool Exploration::isCategorical(std::size_t index) const {
    const Column& cells = column(index);
    if (cells.type == ColumnType::Text || isClasses(index)) return true;
    const std::optional<Numbers> distinct = distinctValues(gather(cells.values, measured), mostPlacedNumbers);
    return distinct && 2 * distinct->size() <= measured.size();
}

bool Exploration::suitsLogarithm(std::size_t index) const {
    if (column(index).type != ColumnType::Number || isCategorical(index)) return false;
    const Numbers values = gather(column(index).values, measured);
    return std::ranges::none_of(rows, [&](std::size_t row) { return column(index).values[row] <= 0; }) &&
           quantile(values, 1) > 20 * quantile(values, 0.5);
}

std::string Exploration::sampleNote() const {
    return measured.size() == rows.size() ? "" : ", on " + counted(measured.size(), "sampled row");
}

Indices Exploration::columnsByInterest() const {
    Indices order;
    if (target) order.push_back(*target);
    for (const Lead& lead : leads) order.push_back(lead.column);
    std::vector<bool> isListed(table->columns.size());
    for (const std::size_t index : order) isListed[index] = true;
    std::ranges::copy_if(features, std::back_inserter(order), [&](std::size_t index) { return !isListed[index]; });
    return order;
}

Exploration explore(const SharedTable& table, const Dataset* data, Indices rows, const Control& control) {
    Exploration explored{.table = data ? data->table : table, .rows = std::move(rows)};
    explored.measured = Random(0).sample(explored.rows, Exploration::mostMeasuredRows);
    explored.features = data ? data->features : allIndices(table->columns.size());
    if (table->sparse) spreadSparseBlock(explored);
    if (!data) return explored;
    explored.target = data->table->require(data->targetName());
    if (data->tasks.names.size() > 1) explored.tasks = data->table->find(data->roles.task);
    explored.targetHasClasses = hasClasses(data->kind);
    explored.targetIsSpeed = data->isTrialLog();
    findLeads(explored, *data, control);
    return explored;
}

AssociationMatrix associationsOf(const Exploration& explored, std::size_t most, const Control& control) {
    Indices columns;
    std::vector<CodedCells> coded;
    for (const std::size_t index : explored.columnsByInterest()) {
        control.check();
        CodedCells cells = CodedCells::of(explored.column(index), explored.measured, explored.isClasses(index));
        if (std::isnan(association(cells, cells))) continue;
        columns.push_back(index);
        coded.push_back(std::move(cells));
        if (columns.size() == most) break;
    }
    const std::size_t count = columns.size();
    Numbers values(count * count, 1);
    parallelFor(count, control, [&](std::size_t first, const Control& own) {
        own.check();
        for (std::size_t second = 0; second < first; ++second)
            values[first * count + second] = values[second * count + first] = association(coded[first], coded[second]);
    });

    Indices order = allIndices(count);
    for (auto next = order.begin(); next != order.end() && next + 1 != order.end(); ++next) {
        const auto closeness = [&](std::size_t other) { return std::fmax(std::abs(values[*next * count + other]), 0); };
        std::iter_swap(next + 1, std::ranges::max_element(next + 1, order.end(), {}, closeness));
    }
    AssociationMatrix matrix{gather(columns, order)};
    for (const std::size_t first : order)
        append(matrix.values, gather(NumberSpan(values).subspan(first * count, count), order));
    return matrix;
}

std::vector<MissingPattern> missingPatterns(const Exploration& explored, const Control& control) {
    std::vector<MissingPattern> patterns;
    if (!explored.rows.empty()) patterns.push_back({.rows = explored.rows});
    for (std::size_t index = 0; index < explored.table->columns.size(); ++index) {
        control.check();
        const Column& column = explored.column(index);
        const auto isPresent = [&](std::size_t row) { return !std::isnan(column.values[row]) || column.strayAt(row); };
        // Each column splits the patterns that are known so far.
        for (std::size_t at = 0, known = patterns.size(); at < known; ++at) {
            if (std::ranges::all_of(patterns[at].rows, isPresent)) continue;
            MissingPattern lacking = patterns[at];
            lacking.columns.push_back(index);
            std::erase_if(lacking.rows, isPresent);
            std::erase_if(patterns[at].rows, std::not_fn(isPresent));
            patterns[at].rows.shrink_to_fit();
            lacking.rows.shrink_to_fit();
            (patterns[at].rows.empty() ? patterns[at] : patterns.emplace_back()) = std::move(lacking);
        }
    }
    std::ranges::stable_sort(patterns, std::greater{},
                             [](const MissingPattern& pattern) { return pattern.rows.size(); });
    return patterns;
}

} // namespace core
