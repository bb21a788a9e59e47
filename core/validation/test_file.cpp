#include "core/validation/test_file.h"

#include "core/data/trial_states.h"
#include "core/data/working_table.h"
#include "core/io/formats.h"
#include "core/models/encoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace core {
namespace {

void requireColumns(const Dataset& training, const Table& test) {
    if (!test.find(training.targetName()))
        throw InputError(test.location(),
                         fmt::format("it has no column {} to judge the predictions by. Add the labels or, for rows "
                                     "without any, train a model and predict.",
                                     inQuotes(training.targetName())));
    for (const std::string& name : {training.roles.task, training.roles.block, training.roles.time})
        if (!name.empty()) (void)test.require(name);
}

/// Among many classes, one that training lacks is a sure miss. Beside two, it would change the kind of the model.
void checkTestClasses(const Dataset& training, const Dataset& both, Strings& warnings) {
    std::set<std::string> unseen;
    Indices rows;
    for (std::size_t sample = both.ownSize(); sample < both.size(); ++sample)
        if (const std::string& name = both.classes[std::size_t(both.targets[sample])];
            std::ranges::count(training.classes, name) == 0) {
            unseen.insert(inQuotes(name));
            rows.push_back(both.firstRow(sample));
        }
    if (rows.empty()) return;
    const Location where = both.table->locate(rows.front(), both.targetName());
    const std::string fact =
        fmt::format("no training row has the class {}", listed(Strings(unseen.begin(), unseen.end()), 5));
    if (training.kind == Kind::Binary || rows.size() == both.size() - both.ownSize())
        throw InputError(where,
                         fmt::format("{}. Spell the labels as in training: {}.", fact, listed(training.classes)));
    warnings.push_back(
        where.describe(fmt::format("{}, so the model must miss {}.", fact, counted(rows.size(), "row"))));
}

void checkTestTimes(const Dataset& data, Strings& warnings) {
    const std::size_t own = data.ownSize();
    const double last = data.timeOf(own - 1);
    std::size_t end = own;
    while (end < data.size() && data.timeOf(end) <= last) ++end;
    if (end == own) return;
    warnings.push_back(data.table->test->location(data.roles.time)
                           .describe(fmt::format("training goes on until {}, so {} no test of what comes later.",
                                                 data.table->columns[*data.timeColumn].spell(last),
                                                 counted(end - own, "row is", "rows are"))));
}

} // namespace

SharedTable readTestFile(const std::string& path, const Table& training, ReadOptions reading, const Control& control) {
    if (!training.log) reading.textColumns.clear(); // The schema has them, and does not insist on an id.
    return std::make_shared<const Table>(readTable({path}, reading, control, Schema::of(training)));
}

void addTestFile(Plan& plan) {
    Experiment& experiment = plan.experiment;
    const Dataset& training = *plan.data;
    if (experiment.split || training.givenFolds.isSet())
        throw InputError(fmt::format("Choose a test file (⟦test⟧) or {}, not both.",
                                     experiment.split ? "a split (⟦split⟧)" : "a column of folds (⟦fold-column⟧)"));
    if (!experiment.testRows)
        experiment.testRows =
            readTestFile(experiment.testFile, *training.source(), {.objective = experiment.roles.cost});
    const Table& test = *experiment.testRows;
    requireColumns(training, test);
    const Strings remarks = Encoder::fit(training, training.rows).check(test);

    Roles settled = training.roles;
    settled.kind = hasClasses(training.kind) ? Kind::Multiclass : training.kind;
    if (!settled.onlyTask.empty()) settled.onlyTask = training.tasks.names.front();
    Dataset both = finishedTrials(applyRoles(training.table, settled, experiment.debug, experiment.testRows));
    if (both.ownSize() == both.size())
        throw InputError(test.location(),
                         "none of its rows has a label to be judged by, in the chosen task if there is "
                         "one. Choose another file (⟦test⟧).");
    both.kind = training.kind;
    both.roles.kind = training.roles.kind;

    // What was said of the training rows that were left out is now said of both files.
    if (!both.warnings.empty())
        for (const std::string& warning : finishedTrials(applyRoles(training.table, settled)).warnings)
            std::erase(plan.warnings, warning);
    for (const Strings& more : {both.table->warnings, both.warnings, remarks})
        for (const std::string& warning : more)
            if (std::ranges::count(plan.warnings, warning) == 0) plan.warnings.push_back(warning);
    if (hasClasses(both.kind)) checkTestClasses(training, both, plan.warnings);
    if (both.hasTime()) checkTestTimes(both, plan.warnings);
    plan.data = std::make_shared<const Dataset>(std::move(both));
}

} // namespace core
