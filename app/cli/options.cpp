#include "app/cli/options.h"

#include "core/io/formats.h"
#include "core/io/read_roles.h"
#include "core/validation/test_file.h"

#include <sstream>

namespace cli {
namespace {

core::Strings splitList(const std::string& list) {
    core::Strings names;
    std::istringstream stream(list);
    for (std::string name; std::getline(stream, name, ',');) names.emplace_back(core::trimmed(name));
    return names;
}

} // namespace

void InputOptions::declare(Arguments& arguments) {
    arguments.section("Roles");
    arguments.settings(core::Section::Roles, roles);
    declareReading(arguments);
}

void InputOptions::declareReading(Arguments& arguments) {
    arguments.section("Reading (detected unless given)");
    arguments.settings(core::Section::Reading, reading);
}

core::ReadOptions InputOptions::readOptions() const {
    return core::readOptionsFor(reading, roles);
}

core::SharedTable InputOptions::read(const core::Control& control) {
    table = std::make_shared<const core::Table>(core::readTable(files, readOptions(), control));
    for (core::Strings* list : {&roles.ignore, &roles.keep, &roles.measurements, &roles.knobs})
        for (const std::string& name : std::exchange(*list, {}))
            core::append(*list, table->find(name) ? core::Strings{name} : splitList(name));
    return table;
}

void InputOptions::protectFrom(const std::filesystem::path& path) const {
    std::error_code absent;
    for (const std::string& file : core::filesToRead(files))
        if (std::filesystem::equivalent(file, path, absent))
            throw core::InputError({file}, "the output would replace this input. Choose another place for it.");
}

void ExperimentOptions::declareSplit(Arguments& arguments) {
    arguments.section("Folds");
    arguments.settings(core::Section::Folds, settings);
}

void ExperimentOptions::declareModel(Arguments& arguments) {
    arguments.section("Model");
    arguments.settings(core::Section::Model, settings);
    declareScoring(arguments);
}

void ExperimentOptions::declareScoring(Arguments& arguments) {
    arguments.section("Scoring");
    arguments.settings(core::Section::Scoring, settings);
    arguments.section("Decision");
    arguments.settings(core::Section::Decision, settings);
}

core::Experiment ExperimentOptions::experiment(const Context& context) const {
    core::Experiment result = settings;
    result.roles = input.roles;
    result.seed = context.seed;
    result.debug = context.debug;
    if (input.table && !result.testFile.empty())
        result.testRows =
            core::readTestFile(result.testFile, *input.table, input.readOptions(), context.control.quiet());
    return result;
}

} // namespace cli
