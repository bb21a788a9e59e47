#pragma once

#include "core/validation/settings.h"

#include <functional>

namespace CLI {
class App;
}

namespace cli {

/// Where a command declares what it takes. Targets are written when the line is parsed, and must live until then.
/// Only this class sees CLI11, whose header is slow to compile.
class Arguments {
public:
    explicit Arguments(CLI::App& command) : m_command(command) {}

    /// The heading in --help for the options that follow.
    void section(std::string title) { m_section = std::move(title); }

    void positional(const std::string& name, std::string& target, const std::string& help, bool required = true);
    void positional(const std::string& name, core::Strings& target, const std::string& help, bool required = true);

    void flag(const std::string& name, bool& target, const std::string& help);
    void flag(const std::string& name, const std::function<void()>& given, const std::string& help);

    /// `value` is what --help calls the option's value, such as "COL". `take` may throw InputError.
    void option(const std::string& name, const std::string& value, const std::function<void(const std::string&)>& take,
                const std::string& help);
    void text(const std::string& name, const std::string& value, std::string& target, const std::string& help);
    /// May be given several times.
    void texts(const std::string& name, const std::string& value, core::Strings& target, const std::string& help);
    /// The target's present value is shown as the default.
    void count(const std::string& name, std::size_t& target, const std::string& help);
    void count(const std::string& name, std::optional<std::size_t>& target, const std::string& help);

    template <class Target, class Enum, std::size_t Count>
    void choice(const std::string& name, Target& target, const core::Names<Enum, Count>& names,
                const std::string& help) {
        option(
            name, core::joined(names.all(), "|"),
            [&target, names](const std::string& word) { target = names.parse(word); }, help);
    }

    /// The options of a section of core's settings. `target` is the part of core::Settings that holds them.
    template <class Part> void settings(core::Section section, Part& target) {
        for (const core::Setting& each : core::allSettings())
            if (each.section == section)
                setting(each, [&each, &target](const std::string& text) {
                    core::Settings all;
                    all.part<Part>() = target;
                    each.set(all, text);
                    target = all.part<Part>();
                });
    }

    /// Makes an option that was declared before a required one.
    void require(const std::string& name);

private:
    void setting(const core::Setting& setting, const std::function<void(const std::string&)>& take);

    CLI::App& m_command;
    std::string m_section = "Options";
};

/// A command, as the parser needs to know it.
struct CommandSyntax {
    std::string name;
    std::string description;
    std::function<void(Arguments&)> declare;
};

/// An option, as --help shows it.
struct OptionSyntax {
    core::Strings names; ///< Without the dashes, the main one first.
    std::string value;   ///< What its value is called. Empty for a flag.
    std::string help;
};

[[nodiscard]] std::vector<OptionSyntax> optionsOf(const CommandSyntax& command);

/// What --help and the messages about usage say of the program.
struct ProgramName {
    std::string name = "foldsight";
    std::string about = "Foldsight judges models on datasets and on auto-tuners' trial logs.\n"
                        "Without a command, foldsight [FILE...] opens the window.";
};

/// Returns the index of the command that the words name, after writing its targets; or nothing, after printing the
/// help or the version that they asked for. Throws InputError.
[[nodiscard]] std::optional<std::size_t> parseArguments(core::Strings words, const std::vector<CommandSyntax>& commands,
                                                        const ProgramName& own);

} // namespace cli
