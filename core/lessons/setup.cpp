#include "core/lessons/setup.h"

#include "core/base/random.h"
#include "core/metrics/ranks.h"
#include "core/validation/run.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace core {
namespace {

struct Value {
    const std::string& name;
    const std::string& text;

    [[nodiscard]] double number(double most) const {
        const double value = parsePlainNumber(text).value_or(undefined);
        if (value >= 0 && value <= most) return value;
        throw InputError(
            fmt::format("the setting {} takes a number from 0 to {}, not {}.", name, most, inQuotes(text)));
    }
    [[nodiscard]] std::size_t count(double most = 1e6) const { return std::size_t(number(most)); }
    [[nodiscard]] bool flag() const { return Names<bool, 2>{"switch", {"false", "true"}}.parse(text); }
};

using Setter = void (*)(LessonSetup&, const Value&);

/// The settings that only lessons have.
const std::map<std::string, Setter>& setters() {
    using Setup = LessonSetup&;
    using Given = const Value&;
    static const std::map<std::string, Setter> all{
        {"inject", [](Setup s, Given v) { s.fault = injectedFaultNames.parse(v.text); }},
        {"shuffle-labels", [](Setup s, Given v) { s.shufflesLabels = v.flag(); }},
        {"copy-target", [](Setup s, Given v) { s.targetCopyNoise = v.number(1000); }},
        {"copies", [](Setup s, Given v) { s.copies = v.count(100); }},
        {"noise-among-fast", [](Setup s, Given v) { s.fastNoise = v.number(1000); }},
        {"noise-among-slow", [](Setup s, Given v) { s.slowNoise = v.number(1000); }},
        {"blend-with", [](Setup s, Given v) { s.partner.learner = learnerNamed(v.text).name; }},
        {"blend-rounds", [](Setup s, Given v) { s.partner.rounds = v.count(); }},
        {"trials", [](Setup s, Given v) { s.trials = v.count(); }},
        {"devices", [](Setup s, Given v) { s.devices = std::max<std::size_t>(1, v.count(64)); }},
        {"batch-size", [](Setup s, Given v) { s.batchSize = std::max<std::size_t>(1, v.count(1024)); }},
    };
    return all;
}

/// What the command line would be given for a lesson's value.
Strings wordsFor(const Setting& setting, const Value& value) {
    // "minimize": true, or "header": false.
    if (value.name != setting.name)
        return {value.flag() == (value.name == setting.words.front()) ? setting.words.front() : setting.words.back()};
    if (setting.type == Setting::Type::Whole) return {std::to_string(value.count())};
    if (setting.type != Setting::Type::List) return {value.text};
    const JsonValue list = JsonValue::parse(value.text, nullptr, false);
    return list.is_array() ? list.get<Strings>() : Strings{value.text};
}

void apply(LessonSetup& setup, const std::string& name, const std::string& text) {
    constexpr std::string_view parameter = "param.";
    if (name.starts_with(parameter)) {
        setup.experiment.model.parameters[name.substr(parameter.size())] = text;
    } else if (const Setting* setting = findSetting(name)) {
        for (const std::string& word : wordsFor(*setting, {name, text})) setting->set(setup, word);
    } else if (setters().contains(name)) {
        setters().at(name)(setup, {name, text});
    } else {
        Strings known;
        for (const Setting& each : allSettings()) known.emplace_back(each.name);
        for (const auto& [word, setter] : setters()) known.push_back(word);
        throw InputError(
            fmt::format("there is no setting {}.{} See docs/lessons.md.", inQuotes(name), didYouMean(name, known)));
    }
}

/// Returns the name that it got.
std::string addColumn(Table& table, const std::string& name, Numbers values) {
    Strings names = table.columnNames();
    names.push_back(name);
    makeNamesUnique(names);
    return table.columns.emplace_back(Column{.name = names.back(), .values = std::move(values)}).name;
}

void repeatRows(Table& table, std::size_t copies, Roles& roles) {
    if (table.log || table.sparse)
        throw InputError(table.location(),
                         "only the rows of a plain table can be copied. Leave out the setting copies.");
    Indices rows;
    for (std::size_t copy = 0; copy < copies; ++copy) append(rows, allIndices(table.rows()));
    for (Column& column : table.columns) column.values = gather(column.values, rows);
    table.lines = gather(table.lines, rows);
    roles.group = addColumn(table, "original_row", {rows.begin(), rows.end()});
}

/// The best tenth is blurred over its own share of the scale, so that its noise mostly reorders it within itself.
Numbers blurredRanking(const Dataset& data, const LessonSetup& setup, Random& random) {
    const Numbers truth = percentiles(truthOf(data));
    Numbers scores(data.table->rows(), undefined);
    for (std::size_t sample = 0; sample < data.size(); ++sample) {
        const double noise = random.normal();
        const double score = truth[sample] >= 0.9 ? 2 + truth[sample] + 0.1 * setup.fastNoise.value_or(0) * noise
                                                  : std::min(truth[sample] + setup.slowNoise.value_or(0) * noise,
                                                             2.5 + truth[sample] / 10);
        for (const std::size_t row : data.rowsOf(sample)) scores[row] = score;
    }
    return scores;
}

} // namespace

LessonSetup readSetup(const LessonSettings& settings) {
    LessonSetup setup;
    setup.experiment.learningCurves = true;
    for (const auto& [name, text] : settings) apply(setup, name, text);
    return setup;
}

SharedTable applyChanges(const SharedTable& table, LessonSetup& setup) {
    const bool blurs = setup.fastNoise || setup.slowNoise;
    if (!setup.shufflesLabels && !setup.targetCopyNoise && setup.copies == 0 && !blurs) return table;
    Experiment& experiment = setup.experiment;
    const Dataset data = makeDataset(table, experiment.roles);
    if (!data.isTrialLog()) experiment.roles.target = data.roles.target; // It is no longer the last column.
    Table changed = *table;
    Random random(experiment.seed);
    Numbers& labels = changed.columns[changed.require(data.targetName())].values;
    if (setup.shufflesLabels) random.shuffle(labels);
    if (setup.targetCopyNoise) {
        Numbers copy = labels;
        const double deviation = *setup.targetCopyNoise * spread(labels);
        for (double& value : copy) value += deviation * random.normal();
        addColumn(changed, "leaked_" + data.targetName(), std::move(copy));
    }
    if (blurs) experiment.given.columns = {addColumn(changed, "noisy_ranking", blurredRanking(data, setup, random))};
    if (setup.copies > 0) repeatRows(changed, setup.copies, experiment.roles);
    return std::make_shared<const Table>(std::move(changed));
}

} // namespace core
