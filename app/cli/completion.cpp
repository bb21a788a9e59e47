// The shells' scripts know nothing of the commands. At each Tab they hand the line so far to `completion --line`.

#include "app/cli/program.h"
#include "core/models/learner.h"
#include "core/settings/mentions.h"

#include <fmt/core.h>

#include <iterator>
#include <map>
#include <sstream>

namespace cli {
namespace {

enum class Shell { Bash, Zsh, Fish };
constexpr core::Names<Shell, 3> shellNames{"shell", {"bash", "zsh", "fish"}};

constexpr std::string_view bashScript = R"script(_foldsight() {
    local line=${COMP_LINE:0:COMP_POINT} paths word
    local typed=${line##*[[:space:]]}
    COMPREPLY=()
    {
        read -r paths
        # Bash replaces only $2, which is what follows the last = of the word.
        while read -r word _; do COMPREPLY+=("${word:${#typed}-${#2}}"); done
    } < <("${1/#\~\//$HOME/}" completion --line "$line" 2>/dev/null)
    case $paths in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    *) if [[ ${COMPREPLY[0]:-} == *= ]]; then compopt -o nospace; fi ;;
    esac
}
complete -F _foldsight foldsight
)script";

constexpr std::string_view zshScript = R"script(#compdef foldsight
_foldsight() {
    local -a answer offers
    local offer
    answer=(${(f)"$(${(Q)${words[1]/#\~\//$HOME/}} completion --line "${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
    for offer in ${answer[2,-1]}; do offers+=("${${offer//:/\\:}/ /:}"); done
    local -a open=(${(M)offers:#[^:]#=(|:*)})
    offers=(${offers:|open})
    case $answer[1] in
    files) compset -P '--*='; _files ;;
    folders) compset -P '--*='; _files -/ ;;
    *) _describe foldsight offers -- open -S '' ;;
    esac
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _foldsight "$@"; else compdef _foldsight foldsight; fi
)script";

constexpr std::string_view fishScript = R"script(function __foldsight_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~/' $HOME/ -- $words[1])
    set -l answer ($program completion --line "$words $typed" 2>/dev/null)
    set -l option (string match -r -- '^--.*?=' "$typed")
    set -l path (string replace -r -- '^--.*?=' '' "$typed")
    switch "$answer[1]"
        case files
            string join \n -- "$option"(__fish_complete_path "$path")
        case folders
            string join \n -- "$option"(__fish_complete_directories "$path")
        case '*'
            string replace ' ' \t -- $answer[2..]
    end
end
complete -c foldsight -f -a '(__foldsight_complete)'
)script";

/// What may stand at the end of a line.
struct Offers {
    std::string paths = "none";               ///< Or "files" or "folders", which the shell lists itself.
    std::map<std::string, std::string> words; ///< Each with its help.

    /// Adds the word if it continues what is typed.
    void add(std::string_view typed, const std::string& word, const std::string& help = {}) {
        if (word.starts_with(typed)) words.emplace(word, help);
    }
};

/// The line's words, of which the last is the one being typed, and may be empty.
core::Strings wordsOfLine(const std::string& line) {
    std::istringstream stream(line);
    core::Strings words(std::istream_iterator<std::string>(stream), {});
    if (words.size() < 2 || !line.ends_with(words.back())) words.emplace_back();
    return words;
}

/// Those of the model that the line names or, if it names none, of all.
std::vector<core::Descriptor> parametersFor(const core::Strings& words) {
    const core::Learner* chosen = nullptr;
    for (std::size_t at = 1; at < words.size(); ++at) {
        if (words[at - 1] == "--model") chosen = core::findLearner(words[at]);
        if (words[at].starts_with("--model=")) chosen = core::findLearner(words[at].substr(words[at].find('=') + 1));
    }
    std::vector<core::Descriptor> rules;
    for (const core::Learner* learner : core::learners())
        if (!chosen || learner == chosen)
            for (const core::Kind kind : learner->kinds) core::append(rules, learner->rules(kind));
    return rules;
}

/// The last of the words is `before` and then the value so far.
Offers offerValues(const OptionSyntax& option, const core::Strings& words, const std::string& before) {
    const std::string& typed = words.back();
    Offers offers;
    if (option.value.starts_with("K=")) {
        std::vector<core::Descriptor> rules = parametersFor(words);
        if (option.names.front() == "vary")
            for (const char* name : {"model", "rounds"}) rules.push_back(*core::findSetting(name));
        for (const core::Descriptor& rule : rules) {
            const std::string start = fmt::format("{}{}=", before, rule.name);
            if (!typed.starts_with(start))
                offers.add(typed, start, rule.help);
            else
                for (const std::string& word : rule.words)
                    offers.add(typed, typed.substr(0, typed.find_last_of("=,") + 1) + word);
        }
        return offers;
    }
    if (const core::Setting* setting = core::findSetting(option.names.front()))
        for (const std::string& word : setting->words) offers.add(typed, before + word);
    // In a value's name, such as "NAME|PLACE|best", capitals stand for something and the rest is meant as it is.
    std::istringstream alternatives(option.value);
    for (std::string word; std::getline(alternatives, word, '|');) {
        if (word == "DIR") offers.paths = "folders";
        if (word == "FILE" || word == "LOG" || word == "MODEL" || word == "CSV") offers.paths = "files";
        if (std::ranges::none_of(word, [](char letter) { return letter >= 'A' && letter <= 'Z'; }))
            offers.add(typed, before + word);
    }
    return offers;
}

Offers offerArguments(const CommandEntry& command, const core::Strings& words) {
    const std::string& typed = words.back();
    Offers offers;
    for (const OptionSyntax& option : optionsOf(command))
        for (const std::string& name : option.names) {
            const std::string spelt = "--" + name;
            if (!option.value.empty() && words[words.size() - 2] == spelt) return offerValues(option, words, "");
            if (!option.value.empty() && typed.starts_with(spelt + '=')) return offerValues(option, words, spelt + '=');
            offers.add(typed, spelt, option.help);
        }
    if (typed.starts_with('-')) return offers;
    if (command.name != "completion") return {.paths = "files"};
    offers = {};
    for (const std::string& shell : shellNames.all()) offers.add(typed, shell);
    return offers;
}

Offers offersFor(const core::Strings& words) {
    const std::string& typed = words.back();
    Offers offers;
    for (const CommandEntry& command : makeCommands()) {
        if (words.size() > 2 && words[1] == command.name) return offerArguments(command, words);
        if (words.size() == 2) offers.add(typed, command.name, command.description);
    }
    if (words.size() == 2 && typed.starts_with('-'))
        for (const char* option : {"--help", "--version"}) offers.add(typed, option);
    if (offers.words.empty()) offers.paths = "files"; // For the window to open.
    return offers;
}

class Completion final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("SHELL", m_shell, core::joined(shellNames.all(), ", "), false);
        arguments.text("--line", "TEXT", m_line, "For the scripts: list what can complete this command line");
    }

    Report run(const Context&) override {
        if (m_line.empty()) {
            const std::string script(std::array{bashScript, zshScript, fishScript}[int(shellNames.parse(m_shell))]);
            return {.json = {{"script", script}}, .text = script};
        }
        const Offers offers = offersFor(wordsOfLine(m_line));
        Report report{.json = {{"paths", offers.paths}, {"words", offers.words}}, .text = offers.paths + '\n'};
        for (const auto& [word, help] : offers.words)
            report.text += help.empty() ? word + '\n' : fmt::format("{} {}\n", word, core::wordAsOptions(help));
        return report;
    }

private:
    std::string m_shell;
    std::string m_line;
};

} // namespace

CommandEntry completionCommand() {
    return {"completion", "Print the script with which a shell completes these commands",
            std::make_unique<Completion>()};
}

} // namespace cli
