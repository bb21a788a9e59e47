#include "app/cli/options.h"

#include "core/io/formats.h"
#include "core/io/read_roles.h"

#include <sstream>

namespace cli {
namespace {

char parseSeparator(const std::string& word) {
    const std::map<std::string, char> named{
        {"tab", '\t'}, {"\\t", '\t'}, {"comma", ','}, {"semicolon", ';'}, {"space", ' '}};
    if (named.contains(word)) return named.at(word);
    if (word.size() == 1) return word.front();
    throw core::InputError("--separator takes one character, or tab, comma, semicolon or space.");
}

char parseDecimalMark(const std::string& word) {
    if (word == "point" || word == ".") return '.';
    if (word == "comma" || word == ",") return ',';
    throw core::InputError("--decimal takes point or comma.");
}

core::Strings splitList(const std::string& list) {
    core::Strings names;
    std::istringstream stream(list);
    for (std::string name; std::getline(stream, name, ',');) names.emplace_back(core::trimmed(name));
    return names;
}

} // namespace

void InputOptions::declare(Arguments& arguments) {
    arguments.section("Roles");
    for (const core::ColumnRole& role : core::columnRoles)
        arguments.text(std::string(role.flag), "COL", roles.*role.column, std::string(role.meaning));
    arguments.texts("--ignore", "COL", roles.ignore, "Is no feature; repeat the option, or separate names by commas");
    arguments.choice("--kind", roles.kind, core::kindNames, "What is predicted (default: what the target suggests)");
    const auto direct = [this](core::Direction direction) {
        if (roles.direction != core::Direction::Unknown)
            throw core::InputError("Choose --minimize or --maximize, not both.");
        roles.direction = direction;
    };
    arguments.flag("--minimize", [direct] { direct(core::Direction::Minimize); }, "Lower is better");
    arguments.flag("--maximize", [direct] { direct(core::Direction::Maximize); }, "Higher is better");
    arguments.text("--task", "NAME|INDEX|largest", roles.onlyTask, "Use only this task");
    declareReading(arguments);
}

void InputOptions::declareReading(Arguments& arguments) {
    arguments.section("Reading (detected unless given)");
    arguments.text("--input-format", "NAME", reading.format, "One of: " + core::joined(core::formatNames(), ", "));
    arguments.option(
        "--separator", "CHAR", [this](const std::string& word) { reading.separator = parseSeparator(word); },
        "Between cells");
    arguments.option(
        "--decimal", "point|comma", [this](const std::string& word) { reading.decimalMark = parseDecimalMark(word); },
        "The decimal mark");
    arguments.flag("--header", [this] { reading.header = true; }, "The first row names the columns");
    arguments.flag("--no-header", [this] { reading.header = false; }, "The first row is data");
    arguments.count("--skip-lines", reading.skipLines, "How many lines stand above the table");
    arguments.choice("--date-order", reading.dateOrder, core::dateOrderNames, "For dates such as 03/04/2025");
    arguments.texts("--text", "COL", reading.textColumns, "Read this column as categories");
    arguments.texts("--missing", "WORD", reading.missingWords, "Another spelling of a missing cell");
    arguments.flag("--infinite-is-missing", reading.infiniteIsMissing, "Read infinite features as missing");
    arguments.flag("--absent-is-zero", reading.absentIsZero, "In libsvm, an absent entry is 0");
}

core::ReadOptions InputOptions::readOptions() const {
    return core::readOptionsFor(reading, roles);
}

core::SharedTable InputOptions::read(const core::Control& control) {
    auto table = std::make_shared<const core::Table>(core::readTable(files, readOptions(), control));
    for (const std::string& name : std::exchange(roles.ignore, {}))
        core::append(roles.ignore, table->find(name) ? core::Strings{name} : splitList(name));
    return table;
}

void InputOptions::protectFrom(const std::filesystem::path& path) const {
    std::error_code absent;
    for (const std::string& file : core::filesToRead(files))
        if (std::filesystem::equivalent(file, path, absent))
            throw core::InputError({file}, "the output would replace this input. Choose another place (--out).");
}

void ExperimentOptions::declareSplit(Arguments& arguments) {
    arguments.section("Folds");
    arguments.count("--folds", settings.folds, "How many parts the data is cut into");
    arguments.count("--repeats", settings.repeats, "How often it is shuffled and cut");
    arguments.choice("--split", settings.split, core::splitNames,
                     "How it is cut (default: grouped with --group, else shuffled)");
    arguments.flag("--compare-splits", settings.compareSplits,
                   "Also report later trials, or grouped folds, beside shuffled ones");
    arguments.flag("--learning-curves", settings.learningCurves, "Record the training and held-out score by round");
}

void ExperimentOptions::declareModel(Arguments& arguments) {
    core::Strings names;
    for (const core::Learner* learner : core::learners()) names.emplace_back(learner->name);
    arguments.section("Model");
    arguments.text("--model", "NAME", settings.model.learner,
                   core::joined(names, ", ") + " (default: cost on logs, else xgboost)");
    arguments.count("--rounds", settings.model.rounds, "Boosting rounds or epochs (default: the model's own)");
    arguments.texts("--param", "K=V", parameters, "One of the model's parameters; repeat the option for more");
    arguments.option(
        "--image", "HxW", [this](const std::string& size) { parameters.push_back("image=" + size); },
        "The features are the pixels of an image");
    declareScoring(arguments);
}

void ExperimentOptions::declareScoring(Arguments& arguments) {
    arguments.section("Scoring");
    arguments.count("--at", settings.model.at, "The n of the top-n metrics, and AKG's plan size");
    arguments.flag("--as-original", settings.asOriginal,
                   "Give AKG's recall and SageMaker's multiclass probability, faults included");
}

core::Experiment ExperimentOptions::experiment(const Context& context) const {
    core::Experiment result = settings;
    result.roles = input.roles;
    result.model.parameters = core::parseParameters(parameters);
    result.seed = context.seed;
    result.debug = context.debug;
    return result;
}

} // namespace cli
