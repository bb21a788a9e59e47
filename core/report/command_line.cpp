#include "core/report/command_line.h"

#include "core/study/study_file.h"

#include <fmt/core.h>

namespace core {
namespace {

class CommandText {
public:
    explicit CommandText(std::string_view command) : m_text(fmt::format("foldsight {}", command)) {}

    void files(std::span<const Table::Source> sources) {
        for (const Table::Source& source : sources)
            word(source.path.starts_with('-') ? "./" + source.path : source.path);
    }

    void word(const std::string& text) { m_text += ' ' + shellQuoted(text); }

    void flag(const char* name, bool given) {
        if (given) word(name);
    }

    /// Nothing for an empty value.
    void option(std::string_view name, const std::string& value) {
        if (value.empty()) return;
        m_text += fmt::format(" {}{}{}", name, value.starts_with('-') ? '=' : ' ', shellQuoted(value));
    }

    void options(std::string_view name, const Strings& values) {
        for (const std::string& value : values) option(name, value);
    }

    void count(std::string_view name, std::size_t value, std::size_t usual) {
        if (value != usual) option(name, fmt::format("{}", value));
    }

    [[nodiscard]] const std::string& text() const { return m_text; }

private:
    std::string m_text;
};

void addRoles(CommandText& command, const Roles& roles) {
    for (const ColumnRole& role : columnRoles) command.option(role.flag, roles.*role.column);
    command.options("--ignore", roles.ignore);
    if (roles.kind) command.option("--kind", kindNames(*roles.kind));
    command.flag("--minimize", roles.direction == Direction::Minimize);
    command.flag("--maximize", roles.direction == Direction::Maximize);
    command.option("--task", roles.onlyTask);
}

void addReading(CommandText& command, const ReadOptions& reading) {
    command.option("--input-format", reading.format);
    if (const auto mark = reading.separator)
        command.option("--separator", mark == '\t' ? "tab" : mark == ' ' ? "space" : std::string(1, *mark));
    if (reading.decimalMark) command.option("--decimal", reading.decimalMark == ',' ? "comma" : "point");
    if (reading.header) command.word(*reading.header ? "--header" : "--no-header");
    if (reading.skipLines) command.option("--skip-lines", fmt::format("{}", *reading.skipLines));
    if (reading.dateOrder) command.option("--date-order", dateOrderNames(*reading.dateOrder));
    command.options("--text", reading.textColumns);
    command.options("--missing", reading.missingWords);
    command.flag("--infinite-is-missing", reading.infiniteIsMissing);
    command.flag("--absent-is-zero", reading.absentIsZero);
}

void addTraining(CommandText& command, const Experiment& experiment) {
    const Experiment usual;
    const ModelSettings& model = experiment.model;
    command.option("--model", model.learner);
    const auto learner = std::ranges::find(learners(), model.learner, &Learner::name);
    if (model.rounds)
        command.count("--rounds", *model.rounds, learner == learners().end() ? 0 : (*learner)->defaultRounds);
    command.options("--param", spellParameters(model.parameters));
    if (experiment.split) command.option("--split", splitNames(*experiment.split));
    if (experiment.split && experiment.split != Split::Later) command.count("--folds", experiment.folds, usual.folds);
    command.count("--repeats", experiment.repeats, usual.repeats);
    command.flag("--compare-splits", experiment.compareSplits);
    command.flag("--learning-curves", experiment.learningCurves);
}

} // namespace

std::string shellQuoted(const std::string& word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@=";
    // zsh expands a leading equals sign.
    if (!word.empty() && word.front() != '=' && word.find_first_not_of(plain) == std::string::npos) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
    return quoted + '\'';
}

std::string commandFor(const Run& run, const Provenance& provenance) {
    const Experiment& experiment = run.experiment;
    const std::span sources(run.data->table->sources);
    // Only `update` joins the tasks of several logs.
    const std::size_t opened =
        std::min(sources.size(), run.data->table->log ? provenance.firstFiles.value_or(SIZE_MAX) : SIZE_MAX);

    CommandText command(experiment.judgesGiven() ? "score" : "cv");
    command.files(sources.first(opened));
    addRoles(command, experiment.roles);
    command.options("--prediction", experiment.given.columns);
    command.flag("--prediction-is-cost", experiment.given.areCosts);
    if (!experiment.judgesGiven()) addTraining(command, experiment);
    command.count("--at", experiment.model.at, ModelSettings().at);
    command.flag("--as-original", experiment.asOriginal);
    command.count("--seed", experiment.seed, 0);
    command.flag("--debug", experiment.debug);
    addReading(command, provenance.reading);
    if (opened == sources.size()) return command.text();

    CommandText update(fmt::format("update results/{}", studyFileName));
    update.files(sources.subspan(opened));
    return fmt::format("{} --out results && {}", command.text(), update.text());
}

} // namespace core
