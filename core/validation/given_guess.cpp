#include "core/validation/given_guess.h"

#include "core/data/role_names.h"
#include "core/metrics/ranks.h"
#include "core/metrics/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

/// "yPred2" and "Y_PRED" both have the words y and pred.
Strings wordsOfName(std::string_view name) {
    const auto isUpper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    const auto isLower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    Strings words(1);
    char last = ' ';
    for (const char letter : name) {
        const bool isLetter = isUpper(letter) || isLower(letter);
        if (!words.back().empty() && (!isLetter || (isUpper(letter) && isLower(last)))) words.emplace_back();
        if (isLetter) words.back() += letter;
        last = letter;
    }
    for (std::string& word : words) word = caseKey(word);
    return words;
}

/// 2 if a word of the name is among `sure`, 1 if one is among `likely`, and else 0.
int hintIn(std::string_view name, const Strings& sure, const Strings& likely) {
    const Strings words = wordsOfName(name);
    const auto hasAny = [&](const Strings& wanted) { return std::ranges::find_first_of(words, wanted) != words.end(); };
    return hasAny(sure) ? 2 : hasAny(likely) ? 1 : 0;
}

int predictionHint(std::string_view name) {
    return hintIn(name,
                  {"pred", "preds", "predict", "predicted", "prediction", "predictions", "ypred", "yhat", "hat", "prob",
                   "probs", "proba", "probability", "forecast", "oof"},
                  {"p", "score", "scores", "estimate", "estimated", "fitted", "output", "model"});
}

int truthHint(std::string_view name) {
    return hintIn(name, {"truth", "true", "ytrue", "actual", "actuals", "observed", "measured", "gold"},
                  {"target", "label", "labels", "y", "class", "outcome"});
}

std::string likeliestTruth(const Table& table, const Roles& roles) {
    Strings names = table.columnNames();
    std::erase_if(names, [&](const std::string& name) { return roleOf(roles, name) != "feature"; });
    // What `predict` writes beside its predictions is no truth.
    if (table.find("prediction") && table.find("row"))
        std::erase_if(names, [](const std::string& name) {
            return truthHint(name) == 0 &&
                   (name.starts_with("p_") || hintIn(name, {"row", "id", "line", "low", "high", "prediction"}, {}) > 0);
        });
    if (names.empty())
        throw InputError(table.location(), "no column is left for the truth. Add it, and name it (⟦target⟧).");
    std::ranges::reverse(names); // Of equals, the last one is the usual target.
    return std::ranges::max(names, {}, [](const std::string& name) {
        const int predicts = predictionHint(name);
        return std::tuple(predicts < 2, truthHint(name), -predicts);
    });
}

/// Columns that are named by one prefix and each class, as p_cat and p_dog are.
Strings probabilitiesByClass(const Dataset& data) {
    const Table& table = *data.table;
    for (const Column& column : table.columns) {
        if (!column.name.ends_with(data.classes.front())) continue;
        const std::string prefix = column.name.substr(0, column.name.size() - data.classes.front().size());
        Strings names;
        bool hasFractions = false; // Without any, they are the truth, encoded one-hot.
        for (const std::string& name : data.classes) {
            const std::optional<std::size_t> index = table.find(prefix + name);
            if (!index || table.columns[*index].type != ColumnType::Number) break;
            const Numbers& values = table.columns[*index].values;
            if (std::ranges::any_of(values, [](double value) { return value < 0 || value > 1; })) break;
            hasFractions |= std::ranges::any_of(values, [](double value) { return value > 0 && value < 1; });
            names.push_back(table.columns[*index].name);
        }
        if (names.size() == data.classes.size() && hasFractions) return names;
    }
    return {};
}

/// How well a column would serve as the predictions. Greater is better.
struct Suitability {
    bool hasSureName = false;
    bool holdsProbabilities = false;
    int hint = 0;
    double nearness = 0; ///< To the truth.

    auto operator<=>(const Suitability&) const = default;
};

std::optional<Suitability> suitabilityOf(const Dataset& data, const Column& column) {
    constexpr std::size_t mostCompared = 2000;
    Numbers values;
    Numbers truth;
    Numbers isRight;
    bool areLabels = hasClasses(data.kind);
    for (std::size_t sample = 0; sample < data.size(); sample += 1 + data.size() / mostCompared) {
        const std::size_t row = data.firstRow(sample);
        if (std::isnan(column.values[row] + data.targets[sample])) continue;
        values.push_back(column.values[row]);
        truth.push_back(data.targets[sample]);
        const auto named = std::ranges::find_if(data.classes, [&, text = column.text(row)](const std::string& name) {
            return equalIgnoringCase(text, name) ||
                   (column.type == ColumnType::Number && parsePlainNumber(name) == values.back());
        });
        areLabels = areLabels && named != data.classes.end();
        isRight.push_back(double(named - data.classes.begin()) == truth.back() ? 1 : 0);
    }
    if (values.empty()) return std::nullopt;
    const int hint = predictionHint(column.name);
    if (areLabels || (data.kind == Kind::Multiclass && hint > 0 && mean(isRight) > 0))
        return Suitability{hint == 2, false, hint, mean(isRight)};
    if (column.type != ColumnType::Number || data.kind == Kind::Multiclass) return std::nullopt;
    if (data.kind == Kind::Binary && std::ranges::any_of(values, [](double value) { return value < 0 || value > 1; }))
        return std::nullopt;
    const double nearness = data.kind == Kind::Ranking ? std::abs(spearman(values, truth)) : -rmse(values, truth);
    // Without a name for it, only a column that beats the baseline is taken for predictions.
    if (hint == 0 && !(nearness > (data.kind == Kind::Ranking ? 0.5 : -spread(truth)))) return std::nullopt;
    const bool areProbabilities = data.kind == Kind::Binary && hint > 0;
    return Suitability{hint == 2 || areProbabilities, areProbabilities, hint,
                       std::isnan(nearness) ? -infinity : nearness};
}

Strings likeliestPredictions(const Dataset& data) {
    if (Strings names = hasClasses(data.kind) ? probabilitiesByClass(data) : Strings{}; !names.empty()) return names;
    std::optional<Suitability> best;
    std::string name;
    for (const std::size_t index : data.features) {
        const Column& column = data.table->columns[index];
        if (const std::optional<Suitability> own = suitabilityOf(data, column); own > best) {
            best = own;
            name = column.name;
        }
    }
    if (!best)
        throw InputError(
            data.table->location(),
            fmt::format(
                "no column looks like predictions of {}. Name it (⟦prediction⟧), or choose another target (⟦target⟧).",
                inQuotes(data.targetName())));
    return {name};
}

} // namespace

Experiment withGuessedPredictions(const SharedTable& table, Experiment experiment) {
    Roles& roles = experiment.roles;
    const Roles& implied = table->impliedRoles;
    if (roles.target.empty() && roles.cost.empty() && implied.cost.empty() && implied.target.empty())
        roles.target = likeliestTruth(*table, roles);
    experiment.given.columns = likeliestPredictions(applyRoles(table, roles));
    return experiment;
}

std::string describeGuess(const Experiment& guessed) {
    Strings names = guessed.given.columns;
    std::ranges::transform(names, names.begin(), inQuotes);
    const std::string& truth = guessed.roles.cost.empty() ? guessed.roles.target : guessed.roles.cost;
    return fmt::format("Took {} for the predictions{}. If that is wrong, name them (⟦prediction⟧, ⟦target⟧).",
                       listed(names, 3), truth.empty() ? "" : fmt::format(" and {} for the truth", inQuotes(truth)));
}

} // namespace core
