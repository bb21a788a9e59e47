// The table of settings. To add one, give it a member in Experiment, Roles or ReadOptions, and describe it here.

#include "core/io/formats.h"
#include "core/models/kinds.h"
#include "core/validation/decision.h"
#include "core/validation/serialise.h"
#include "core/validation/setting_binding.h"
#include "core/validation/splits.h"

namespace core {
namespace {

using binding::Codec;
using binding::codecOf;
using binding::describe;
using Context = const SettingContext&;

bool trainsModel(Context context) {
    return !context.experiment.judgesGiven();
}

bool cutsItsOwnFolds(Context context) {
    return trainsModel(context) && context.experiment.roles.foldColumn.empty() && context.experiment.testFile.empty();
}

/// The chosen one, or the one that the roles call for.
Split splitIn(Context context) {
    return context.experiment.split.value_or(usualSplit(context.experiment.roles));
}

bool ranksSamples(Context context) {
    return context.kind() == Kind::Ranking;
}

Strings tableColumns(Context context) {
    return context.table ? context.table->columnNames() : Strings{};
}

Strings datedColumns(Context context) {
    Strings names;
    for (std::size_t index = 0; context.table && index < context.table->columns.size(); ++index)
        if (const Column& column = context.table->columns[index]; column.isDateOrClock()) names.push_back(column.name);
    return names;
}

std::vector<Setting> roleSettings() {
    std::vector<Setting> all;
    for (const ColumnRole& role : columnRoles) {
        SettingUsage usage{.key = std::string(role.name), .placeholder = "COL"};
        if (role.column == &Roles::target) {
            usage.label = "Target";
            usage.choices = tableColumns;
        } else if (role.column == &Roles::time) {
            usage.label = "Time";
            usage.applies = [](Context c) { return !c.experiment.roles.time.empty() || !datedColumns(c).empty(); };
            usage.choices = datedColumns;
            usage.unset = "none";
        } else {
            usage.place = fmt::format("Data page > Role > {}", role.name);
        }
        all.push_back(describe(role.column, {.name = role.flag.substr(2), .help = std::string(role.meaning)}, usage));
    }
    all.insert(
        all.end(),
        {describe(&Roles::ignore,
                  {.name = "ignore", .help = "Is no feature; repeat the option, or separate names by commas"},
                  {.placeholder = "COL", .place = "Data page > Role > ignored"}),
         describe(&Roles::keep,
                  {.name = "keep", .help = "Is a feature, though it looks like an id, a counter or a measurement"},
                  {.placeholder = "COL", .place = "Data page > Role > feature"}),
         describe(
             &Roles::knobs,
             {.name = "knob", .help = "Is a knob of a trial log, which then has no others; a list, as for ignoring"},
             {.placeholder = "COL", .place = "Data page > Role > feature"}),
         describe(&Roles::measurements,
                  {.name = "measurement", .help = "Is an outcome of each trial beside its cost, and so no feature"},
                  {.placeholder = "COL", .place = "Data page > Role > measurement"}),
         describe(&Roles::kind, codecOf(kindNames),
                  {.name = "kind", .help = "What is predicted (default: what the target suggests)"},
                  {.label = "Kind", .automatic = [](Context c) { return c.data ? kindNames(c.data->kind) : ""; }}),
         describe(&Roles::direction, codecOf(directionNames),
                  {.name = "direction",
                   .words = {"minimize", "maximize"},
                   .help = "Whether a low or a high target is better"},
                  {.wordsAreFlags = true,
                   .label = "Better is",
                   .captions = {"lower", "higher"},
                   .applies =
                       [](Context c) {
                           return ranksSamples(c) || !c.data || c.experiment.roles.direction != Direction::Unknown;
                       }}),
         describe(&Roles::onlyTask, {.name = "task", .help = "Use only this task"},
                  {.key = "only_task",
                   .placeholder = "NAME|INDEX|largest",
                   .label = "Only task",
                   .applies =
                       [](Context c) {
                           return !c.experiment.roles.onlyTask.empty() || (c.data && c.data->tasks.names.size() > 1);
                       },
                   .choices = [](Context c) { return c.data ? c.data->tasks.names : Strings{}; }})});
    return all;
}

Strings suitableLearners(Context context) {
    Strings names;
    for (const Learner* learner : learners())
        if (std::ranges::count(learner->kinds, context.kind()) > 0) names.emplace_back(learner->name);
    return names;
}

/// --image HxW is short for --param image=HxW, which also stores it.
Setting imageSetting() {
    Setting image{
        Descriptor{.name = "image", .type = Descriptor::Type::Text, .help = "The features are the pixels of an image"},
        SettingUsage{.placeholder = "HxW", .place = "Settings > image"}};
    image.get = [](const Settings&) { return Strings{}; };
    image.set = [](Settings& settings, const std::string& size) {
        settings.experiment.model.parameters["image"] = size;
    };
    image.reset = [](Settings& settings) { settings.experiment.model.parameters.erase("image"); };
    return image;
}

std::vector<Setting> modelSettings() {
    Strings names;
    for (const Learner* learner : learners()) names.emplace_back(learner->name);
    const Codec<std::string> learnerCodec{Descriptor::Type::Word, std::identity(),
                                          [](const std::string& name) { return std::string(learnerNamed(name).name); },
                                          names};
    return {describe(&ModelSettings::learner, learnerCodec,
                     {.name = "model", .help = joined(names, ", ") + " (default: cost on logs, else xgboost)"},
                     {.placeholder = "NAME", .label = "Model", .choices = suitableLearners}),
            describe(
                &ModelSettings::rounds,
                {.name = "rounds", .lowest = 1, .help = "Boosting rounds or epochs (default: the model's own)"},
                {.label = "Rounds",
                 .applies = [](Context c) { return c.learner() && c.learner()->hasRounds(); },
                 .automatic = [](Context c) { return c.learner() ? std::to_string(c.learner()->defaultRounds) : ""; }}),
            describe(&ModelSettings::parameters,
                     {.name = "param", .help = "One of the model's parameters; repeat the option for more"},
                     {.key = "parameters", .placeholder = "K=V", .place = "Settings > Parameters"}),
            imageSetting()};
}

std::vector<Setting> givenSettings() {
    return {describe(&GivenPredictions::columns,
                     {.name = "prediction",
                      .help = "Values, scores, labels or probabilities; for one column per class, name each or give "
                              "their prefix"},
                     {.key = "given",
                      .placeholder = "COL",
                      .label = "Column",
                      .applies = [](Context c) { return !trainsModel(c); },
                      .choices = tableColumns}),
            describe(&GivenPredictions::areCosts,
                     {.name = "prediction-is-cost", .help = "A lower prediction is better"},
                     {.key = "given_are_costs", .label = "Lower predictions are better", .applies = [](Context c) {
                          return !trainsModel(c);
                      }})};
}

/// Rows that were read from one file do not outlast its name.
Setting testSetting() {
    Setting test = describe(&Experiment::testFile,
                            {.name = "test", .help = "Train on all the data, and judge on this file in place of folds"},
                            {.placeholder = "FILE", .place = "Settings > Test file"});
    test.reset = [](Settings& settings) {
        settings.experiment.testFile.clear();
        settings.experiment.testRows = nullptr;
    };
    return test;
}

bool hasOtherSplit(Context context) {
    if (!trainsModel(context) || !context.experiment.roles.foldColumn.empty() || !context.data) return false;
    const Dataset& data = *context.data;
    return data.isTrialLog() || data.groups.isSet() || data.hasTime() || !context.experiment.testFile.empty() ||
           !datedColumns(context).empty();
}

std::vector<Setting> foldSettings() {
    return {
        describe(
            &Experiment::split, codecOf(splitNames),
            {.name = "split",
             .help = "How the data is cut: at random, between groups, between tasks, after the first 70%, or into "
                     "successive stretches (default: rolling with a time, grouped with groups, else shuffled)"},
            {.label = "Split",
             .applies = [](Context c) { return cutsItsOwnFolds(c) || (trainsModel(c) && c.experiment.split); },
             .automatic = [](Context c) { return c.data && c.data->hasTime() ? splitNames(Split::Rolling) : ""; }}),
        describe(&Experiment::folds, {.name = "folds", .lowest = 2, .help = "How many parts the data is cut into"},
                 {.label = "Folds",
                  .applies = [](Context c) { return cutsItsOwnFolds(c) && c.experiment.split != Split::Later; }}),
        describe(
            &Experiment::gap,
            {.name = "gap", .help = "For rolling and later: how many rows before those tested are not trained on"},
            {.label = "Gap",
             .applies =
                 [](Context c) { return c.experiment.gap > 0 || (cutsItsOwnFolds(c) && followsTime(splitIn(c))); }}),
        describe(&Experiment::repeats,
                 {.name = "repeats",
                  .lowest = 1,
                  .highest = 1000,
                  .help = "How many times the whole validation is done, each with a new shuffle"},
                 {.label = "Repeats",
                  .applies =
                      [](Context c) {
                          return trainsModel(c) && (c.experiment.repeats > 1 ||
                                                    (!followsTime(splitIn(c)) && c.experiment.testFile.empty()));
                      }}),
        testSetting(),
        describe(&Experiment::compareSplits,
                 {.name = "compare-splits",
                  .help = "Also score later rows, or grouped folds, to see how much shuffling flatters the model"},
                 {.label = "Compare splits", .applies = hasOtherSplit}),
        describe(&Experiment::learningCurves,
                 {.name = "learning-curves", .help = "Record the training and held-out score by round"},
                 {.place = "Learning curve"})};
}

Strings suitableMetrics(Context context) {
    Strings names;
    for (const Metric metric : metricsOf(context.kind(), context.experiment.decision))
        names.push_back(metricNames(metric));
    return names;
}

std::vector<Setting> scoringSettings() {
    return {
        describe(
            &Experiment::metric, codecOf(metricNames),
            {.name = "metric", .help = "The score that runs are judged by (default: accuracy, rmse or spearman)"},
            {.placeholder = "NAME",
             .label = "Metric",
             .choices = suitableMetrics,
             .automatic =
                 [](Context c) { return c.data ? metricNames(usualMetric(c.kind(), c.experiment.decision)) : ""; }}),
        describe(&ModelSettings::at,
                 {.name = "at", .lowest = 1, .help = "The n of the top-n metrics, and AKG's plan size"},
                 {.label = "Top n", .applies = ranksSamples}),
        describe(&Experiment::asOriginal,
                 {.name = "as-original",
                  .help = "Give AKG's recall and SageMaker's multiclass probability, faults included"},
                 {.label = "As the original tools",
                  .applies = [](Context c) { return ranksSamples(c) || c.kind() == Kind::Multiclass; }})};
}

/// --error-costs A,B is short for --false-alarm-cost A --miss-cost B, which store it.
Setting errorCostsSetting() {
    Setting costs{
        Descriptor{.name = "error-costs",
                   .type = Descriptor::Type::Text,
                   .help = "Both costs at once; the threshold is then chosen within the training rows"},
        SettingUsage{.placeholder = "FALSE_POSITIVE,FALSE_NEGATIVE", .place = "Settings > False alarm and Miss"}};
    costs.get = [](const Settings&) { return Strings{}; };
    costs.set = [](Settings& settings, const std::string& text) {
        const std::size_t comma = std::min(text.find(','), text.size());
        DecisionSettings& decision = settings.experiment.decision;
        decision.falseAlarmCost = parsePlainNumber(trimmed(std::string_view(text).substr(0, comma)));
        decision.missCost = parsePlainNumber(trimmed(std::string_view(text).substr(std::min(comma + 1, text.size()))));
        if (!decision.costs())
            throw InputError(
                fmt::format("⟦error-costs⟧ takes the cost of a false alarm and that of a miss, such as 1,5, not {}.",
                            inQuotes(text)));
    };
    costs.reset = [](Settings& settings) {
        settings.experiment.decision.falseAlarmCost = settings.experiment.decision.missCost = std::nullopt;
    };
    return costs;
}

std::vector<Setting> decisionSettings() {
    const auto hasTwoClasses = [](Context c) {
        return c.kind() == Kind::Binary || c.experiment.decision.setsThreshold();
    };
    return {
        describe(
            &DecisionSettings::positive,
            {.name = "positive",
             .help = "Of two classes, the one that is flagged (default: the second in sorted order)"},
            {.placeholder = "CLASS",
             .label = "Positive class",
             .applies = hasTwoClasses,
             .choices = [](Context c) { return c.data ? c.data->classes : Strings{}; },
             .automatic = [](Context c) { return c.data && !c.data->classes.empty() ? c.data->classes.back() : ""; }}),
        describe(&DecisionSettings::threshold,
                 {.name = "threshold",
                  .highest = 1,
                  .help = "Flag a row if its probability of the positive class is above this"},
                 {.placeholder = "P", .label = "Threshold", .applies = hasTwoClasses, .unset = "0.5, or by costs"}),
        describe(&DecisionSettings::falseAlarmCost,
                 {.name = "false-alarm-cost", .help = "What it costs to flag a row that is not positive"},
                 {.placeholder = "COST", .label = "False alarm", .applies = hasTwoClasses, .unset = "its cost"}),
        describe(&DecisionSettings::missCost, {.name = "miss-cost", .help = "What it costs not to flag a positive row"},
                 {.placeholder = "COST", .label = "Miss", .applies = hasTwoClasses, .unset = "its cost"}),
        errorCostsSetting(),
        describe(&DecisionSettings::interval,
                 {.name = "interval",
                  .highest = 1,
                  .help = "For regression: give each prediction an interval that holds this share of the true values"},
                 {.placeholder = "P",
                  .label = "Interval",
                  .applies =
                      [](Context c) {
                          return (c.kind() == Kind::Regression && trainsModel(c)) || c.experiment.decision.interval;
                      },
                  .unset = "none; try 0.9"})};
}

std::vector<Setting> commonSettings() {
    return {describe(&Experiment::seed,
                     {.name = "seed", .help = "The same seed gives the same random choices, and so the same results"},
                     {.label = "Seed"}),
            describe(&Experiment::debug,
                     {.name = "debug", .help = "Check every stage for NaN and wrong shapes, and list what is found"},
                     {.label = "Debug mode"})};
}

/// Characters that go by names. With `takesAny`, every other single character stands for itself.
Codec<char> characterCodec(const Strings& names, std::string_view characters, bool takesAny, const char* complaint) {
    return {Descriptor::Type::Word,
            [=](char character) {
                const std::size_t index = characters.find(character);
                return index < names.size() ? names[index] : std::string(1, character);
            },
            [=](const std::string& typed) {
                const std::string text = typed == "\\t" ? "\t" : typed;
                if (const auto name = std::ranges::find(names, text); name != names.end())
                    return characters[name - names.begin()];
                if (text.size() == 1 && (takesAny || characters.find(text) != std::string_view::npos))
                    return text.front();
                throw InputError(complaint);
            },
            names};
}

std::vector<Setting> readingSettings() {
    return {describe(&ReadOptions::format,
                     {.name = "input-format", .words = formatNames(), .help = "One of: " + joined(formatNames(), ", ")},
                     {.key = "format", .placeholder = "NAME", .label = "Format"}),
            describe(&ReadOptions::sheet,
                     {.name = "sheet", .help = "Of a workbook, by name or from 0 (default: the first with a table)"},
                     {.placeholder = "NAME|INDEX", .place = "Data page > Sheet"}),
            describe(&ReadOptions::table,
                     {.name = "table", .help = "A table or view of a SQLite database, or a file of a zip archive"},
                     {.placeholder = "NAME", .place = "Data page > Table"}),
            describe(&ReadOptions::study, {.name = "study", .help = "A study of Optuna's SQLite storage or journal"},
                     {.placeholder = "NAME", .place = "Data page > Study"}),
            describe(&ReadOptions::separator,
                     characterCodec({"comma", "semicolon", "tab", "bar", "space"}, ",;\t| ", true,
                                    "⟦separator⟧ takes one character, or tab, comma, semicolon or space."),
                     {.name = "separator", .help = "Between cells"}, {.placeholder = "CHAR", .label = "Separator"}),
            describe(&ReadOptions::decimalMark,
                     characterCodec({"point", "comma"}, ".,", false, "⟦decimal⟧ takes point or comma."),
                     {.name = "decimal", .help = "The decimal mark"}, {.key = "decimal_mark", .label = "Decimal mark"}),
            describe(&ReadOptions::header, codecOf(Names<bool, 2>{"first row", {"no-header", "header"}}),
                     {.name = "first-row", .words = {"header", "no-header"}, .help = "Whether the table has a header"},
                     {.key = "header",
                      .wordsAreFlags = true,
                      .label = "First row",
                      .captions = {"names the columns", "is data"}}),
            describe(&ReadOptions::dateOrder, codecOf(dateOrderNames),
                     {.name = "date-order", .help = "For dates such as 03/04/2025"},
                     {.label = "Dates", .captions = {"day first", "month first"}}),
            describe(&ReadOptions::skipLines, {.name = "skip-lines", .help = "How many lines stand above the table"},
                     {.label = "Lines above the table"}),
            describe(&ReadOptions::textColumns, {.name = "text", .help = "Read this column as categories"},
                     {.placeholder = "COL", .place = "Data page > Type"}),
            describe(&ReadOptions::missingWords,
                     {.name = "missing", .help = "Another spelling of a missing cell, beside NA, N/A, null and ?"},
                     {.placeholder = "WORD", .label = "Also missing"}),
            describe(&ReadOptions::infiniteIsMissing,
                     {.name = "infinite-is-missing", .help = "Read infinite features as missing"},
                     {.label = "Infinite features are missing"}),
            describe(&ReadOptions::absentIsZero, {.name = "absent-is-zero", .help = "In libsvm, an absent entry is 0"},
                     {.label = "Absent libsvm entries are zero"})};
}

} // namespace

const std::vector<Setting>& allSettings() {
    static const std::vector<Setting> table = [] {
        std::vector<Setting> all;
        const auto add = [&all](Section section, std::vector<Setting> settings) {
            for (Setting& setting : settings) all.emplace_back(std::move(setting)).section = section;
        };
        add(Section::Roles, roleSettings());
        add(Section::Model, modelSettings());
        add(Section::Given, givenSettings());
        add(Section::Folds, foldSettings());
        add(Section::Scoring, scoringSettings());
        add(Section::Decision, decisionSettings());
        add(Section::Common, commonSettings());
        add(Section::Reading, readingSettings());
        return all;
    }();
    return table;
}

} // namespace core
