#include "core/report/command_line.h"

#include "core/data/subset.h"
#include "core/study/study_file.h"

#include <fmt/core.h>

namespace core {
namespace {

class CommandText {
public:
    explicit CommandText(std::string_view command) : m_text(fmt::format("foldsight {}", command)) {}

    void files(std::span<const Table::Source> sources) {
        for (const Table::Source& source : sources)
            m_text += ' ' + shellQuoted(source.path.starts_with('-') ? "./" + source.path : source.path);
    }

    void add(const Setting& setting, const std::string& value) {
        if (setting.wordsAreFlags)
            m_text += " --" + value;
        else if (setting.type == Setting::Type::Flag)
            m_text += fmt::format(" --{}", setting.name);
        else
            m_text += fmt::format(" --{}{}{}", setting.name, value.starts_with('-') ? '=' : ' ', shellQuoted(value));
    }

    void add(const Settings& settings) {
        const bool scores = settings.experiment.judgesGiven();
        for (const Setting& setting : allSettings()) {
            const bool isTraining = setting.section == Section::Model || setting.section == Section::Folds;
            if (scores ? isTraining : setting.section == Section::Given) continue;
            const std::string usual = setting.automatic ? setting.automatic({settings.experiment}) : "";
            for (const std::string& value : setting.get(settings))
                if (!setting.automatic || value != usual) add(setting, value);
        }
    }

    [[nodiscard]] const std::string& text() const { return m_text; }

private:
    std::string m_text;
};

} // namespace

std::string shellQuoted(const std::string& word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@=";
    // zsh expands a leading equals sign.
    if (!word.empty() && word.front() != '=' && word.find_first_not_of(plain) == std::string::npos) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
    return quoted + '\'';
}

std::string commandFor(const Settings& settings, std::span<const Table::Source> files) {
    CommandText command(settings.experiment.judgesGiven() ? "score" : "cv");
    command.files(files);
    command.add(settings);
    return command.text();
}

std::string commandFor(const Run& run, const Provenance& provenance) {
    if (isSubset(*run.data->table))
        return fmt::format("foldsight cv --as-saved {}  # No file holds just these rows, so save the study first.",
                           studyFileName);
    const std::span sources(run.data->source()->sources);
    // Only `update` joins the tasks of several logs.
    const std::size_t opened =
        std::min(sources.size(), run.data->table->log ? provenance.firstFiles.value_or(SIZE_MAX) : SIZE_MAX);

    std::string command = commandFor({run.experiment, provenance.reading}, sources.first(opened));
    if (opened == sources.size()) return command;

    CommandText update(fmt::format("update results/{}", studyFileName));
    update.files(sources.subspan(opened));
    return fmt::format("{} --out results && {}", command, update.text());
}

} // namespace core
