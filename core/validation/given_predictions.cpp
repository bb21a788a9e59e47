#include "core/validation/given_predictions.h"

#include "core/data/checks.h"
#include "core/data/trial_states.h"
#include "core/validation/decision.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

/// The columns as the table spells them. One name that is no column may be the prefix of several.
Strings findColumns(const Table& table, const Strings& given) {
    Strings names;
    if (given.size() == 1 && !table.find(given.front()))
        for (const Column& column : table.columns)
            if (caseKey(column.name).starts_with(caseKey(given.front()))) names.push_back(column.name);
    if (names.size() > 1) return names;
    names.clear();
    for (const std::string& name : given) names.push_back(table.columns[table.require(name)].name);
    return names;
}

/// The longest class that a column's name ends with, as "p_11" does with "11" and "1".
std::optional<std::size_t> classNamedBy(const std::string& column, const Strings& classes) {
    // Of two that are as long, the one in the column's own letter case.
    const auto fit = [&](std::size_t index) {
        return std::pair(classes[index].size(), column.ends_with(classes[index]));
    };
    std::optional<std::size_t> found;
    for (std::size_t index = 0; index < classes.size(); ++index)
        if (caseKey(column).ends_with(caseKey(classes[index])) && (!found || fit(index) > fit(*found))) found = index;
    return found;
}

/// By their names where those name every class, and else as they were given.
Strings inOrderOfClasses(const Dataset& data, const Strings& columns, Strings& warnings) {
    if (!hasClasses(data.kind) || columns.size() != data.classes.size())
        throw InputError(data.table->location(),
                         fmt::format("{} of predictions ({}) do not suit {}. Give one column, or one of probabilities "
                                     "for each class (⟦prediction⟧).",
                                     counted(columns.size(), "column"), listed(columns),
                                     hasClasses(data.kind) ? counted(data.classes.size(), "class", "classes")
                                                           : kindNames(data.kind)));
    Strings ordered(columns.size());
    for (const std::string& column : columns)
        if (const auto index = classNamedBy(column, data.classes)) ordered[*index] = column;
    const std::size_t unnamed = std::ranges::count(ordered, "");
    if (unnamed == 0) return ordered;
    if (unnamed < columns.size())
        warnings.push_back(data.table->location().describe(
            fmt::format("only some of the columns {} are named after classes, so they are taken for {} in this order. "
                        "If that is wrong, rename them.",
                        listed(columns), listed(data.classes))));
    return columns;
}

/// Per row of the dataset. An empty cell is NaN.
Numbers readNumbers(const Dataset& data, const std::string& name) {
    const Column column = data.table->columns[data.table->require(name)].asNumbers();
    const bool probabilities = hasClasses(data.kind);
    for (const std::size_t row : data.rows) {
        const double value = column.values[row];
        if (column.strayAt(row) || std::isinf(value) || (probabilities && (value < 0 || value > 1)))
            throw InputError(
                data.table->locate(row, name),
                inQuotes(column.text(row)) +
                    (probabilities
                         ? " is neither a class nor a probability. Correct it, or choose another kind (⟦kind⟧)."
                         : " is no finite number. Correct it, or empty the cell to leave the row out."));
    }
    return gather(column.values, data.rows);
}

bool namesClass(const std::string& label, const std::string& name) {
    const std::optional<double> number = parsePlainNumber(label);
    return label == name || (number && number == parsePlainNumber(name));
}

/// Predicted labels as probabilities of 0 and 1; or nothing, if the column holds something else. Among several
/// classes, a label that is never the true one becomes one more class.
std::optional<Predictions> readLabels(Dataset& data, const std::string& name) {
    const Column column = data.table->columns[data.table->require(name)].asText();
    Strings classes = data.classes;
    Indices classOfLevel;
    for (const std::string& label : column.levels) {
        auto found = std::ranges::find(classes, label);
        if (found == classes.end())
            found = std::ranges::find_if(classes, [&](const std::string& other) { return namesClass(label, other); });
        if (found == classes.end())
            found = std::ranges::find_if(classes,
                                         [&](const std::string& other) { return equalIgnoringCase(label, other); });
        classOfLevel.push_back(found - classes.begin());
        if (found != classes.end()) continue;
        const double number = parsePlainNumber(label).value_or(0);
        if (data.kind == Kind::Binary || number != std::trunc(number) || classes.size() >= 2 * data.classes.size())
            return std::nullopt;
        classes.push_back(label);
    }
    data.classes = classes;
    Predictions predictions{.width = data.kind == Kind::Binary ? 1 : classes.size()};
    for (const double level : gather(column.values, data.rows))
        for (std::size_t index = classes.size() - predictions.width; index < classes.size(); ++index)
            predictions.values.push_back(std::isnan(level) ? undefined
                                                           : double(classOfLevel[std::size_t(level)] == index));
    return predictions;
}

/// Whether a lone column of probabilities is that of the first of two classes: by its name, as in p_churn, or else
/// because that is the positive one.
bool speaksOfFirstClass(const Dataset& data, const std::string& column, const DecisionSettings& decision) {
    const std::string key = caseKey(column);
    for (const std::size_t index : {1, 0})
        if (key.ends_with('_' + caseKey(data.classes[index]))) return index == 0;
    return statedThreshold(data, decision).positive == 0;
}

Predictions readPredictions(Dataset& data, Strings columns, const DecisionSettings& decision, Strings& warnings) {
    if (columns.size() == 1 && hasClasses(data.kind)) {
        if (std::optional<Predictions> labels = readLabels(data, columns.front())) {
            warnings.emplace_back("The predictions are labels, so AUC and log loss take each as certain.");
            return *std::move(labels);
        }
        if (data.kind == Kind::Multiclass)
            throw InputError(data.table->location(columns.front()),
                             fmt::format("its values are not the classes of {}. Give labels, one column of "
                                         "probabilities for each class, or another kind (⟦kind⟧).",
                                         inQuotes(data.targetName())));
    }
    if (columns.size() > 1) columns = inOrderOfClasses(data, columns, warnings);
    const bool isOfFirst =
        data.kind == Kind::Binary && columns.size() == 1 && speaksOfFirstClass(data, columns.front(), decision);
    if (data.kind == Kind::Binary) columns = {columns.back()};
    Predictions predictions{Numbers(data.rows.size() * columns.size()), columns.size()};
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const Numbers values = readNumbers(data, columns[index]);
        for (std::size_t row = 0; row < values.size(); ++row)
            predictions.values[row * columns.size() + index] = isOfFirst ? 1 - values[row] : values[row];
    }
    return predictions;
}

/// Sets the plan's one fold to the samples that have a prediction.
void holdOutPredicted(Plan& plan, const Predictions& perSample) {
    const Dataset& data = *plan.data;
    plan.splits = {.folds = 1, .foldOf = {std::vector<std::uint32_t>(data.size())}};
    Predictions present{.width = perSample.width, .threshold = statedThreshold(data, plan.experiment.decision)};
    Indices emptyRows;
    for (std::size_t sample = 0; sample < data.size(); ++sample) {
        if (std::ranges::none_of(perSample.row(sample), [](double value) { return std::isnan(value); })) {
            append(present.values, perSample.row(sample));
            continue;
        }
        plan.splits.foldOf[0][sample] = Splits::neverTested;
        emptyRows.push_back(data.firstRow(sample));
    }
    const Location where = data.table->location(plan.experiment.given.columns.front());
    if (present.values.empty())
        throw InputError(where, "every prediction is missing. Choose another column (⟦prediction⟧).");
    if (!emptyRows.empty())
        plan.warnings.push_back(
            where.describe(fmt::format("left out {} without a prediction ({}).", counted(emptyRows.size(), "row"),
                                       data.table->describeLines(emptyRows))));
    plan.given = std::make_shared<const Predictions>(std::move(present));
}

} // namespace

Plan planForGiven(const SharedTable& table, const Experiment& experiment) {
    if (experiment.model.at == 0) throw InputError("The n of the top-n metrics must be at least 1 (⟦at⟧).");
    Plan plan{.experiment = {.roles = experiment.roles,
                             .model = {.at = experiment.model.at},
                             .given = {findColumns(*table, experiment.given.columns), experiment.given.areCosts},
                             .seed = experiment.seed,
                             .asOriginal = experiment.asOriginal,
                             .debug = experiment.debug,
                             .metric = experiment.metric,
                             .decision = experiment.decision},
              .warnings = table->warnings};
    const GivenPredictions& given = plan.experiment.given;
    Roles roles = experiment.roles;
    append(roles.ignore, given.columns);
    if (given.areCosts && roles.kind.value_or(Kind::Ranking) != Kind::Ranking)
        throw InputError("Only ranked predictions can be costs. Do not call them costs (⟦prediction-is-cost⟧), or "
                         "choose ranking (⟦kind⟧).");
    if (given.areCosts) roles.kind = Kind::Ranking;

    Dataset data = finishedTrials(applyRoles(table, roles, experiment.debug));
    requireScorable(data);
    checkDecision(data, experiment, plan.warnings);
    append(plan.warnings, data.warnings);
    if (given.areCosts && !data.isTrialLog() && roles.direction == Direction::Unknown)
        plan.warnings.push_back(
            fmt::format("A higher {} counts as better. If it is a cost too, give it that role (⟦cost⟧).",
                        inQuotes(data.targetName())));
    Predictions predictions = readPredictions(data, given.columns, plan.experiment.decision, plan.warnings);
    if (given.areCosts)
        for (double& value : predictions.values) value = -value;
    if (data.hasBlocks()) {
        Indices sizes;
        for (std::size_t sample = 0; sample < data.size(); ++sample) sizes.push_back(data.rowsOf(sample).size());
        predictions = reduceBlocks(predictions, sizes, false);
    }
    plan.data = std::make_shared<const Dataset>(std::move(data));
    holdOutPredicted(plan, predictions);
    return plan;
}

} // namespace core
