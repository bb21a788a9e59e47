#include "app/cli/arguments.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace cli {
namespace {

std::string placeholderOf(const core::Setting& setting) {
    if (!setting.placeholder.empty()) return setting.placeholder;
    if (!setting.words.empty()) return core::joined(setting.words, "|");
    return setting.type == core::Setting::Type::Whole ? "N" : "VALUE";
}

void refuseUnknown(const CLI::App& command) {
    const core::Strings extras = command.remaining();
    if (extras.empty()) return;
    core::Strings known;
    for (const CLI::Option* option : command.get_options()) known.push_back(option->get_name());
    throw core::InputError(fmt::format("{} does not take {}.{} See {} {} --help.", command.get_name(),
                                       core::inQuotes(extras.front()), core::didYouMean(extras.front(), known),
                                       command.get_parent()->get_name(), command.get_name()));
}

} // namespace

void Arguments::positional(const std::string& name, std::string& target, const std::string& help, bool required) {
    m_command.add_option(name, target, help)->type_name("")->required(required);
}

void Arguments::positional(const std::string& name, core::Strings& target, const std::string& help, bool required) {
    m_command.add_option(name, target, help)->type_name("")->required(required);
}

void Arguments::flag(const std::string& name, bool& target, const std::string& help) {
    flag(name, [&target] { target = true; }, help);
}

void Arguments::flag(const std::string& name, const std::function<void()>& given, const std::string& help) {
    m_command.add_flag_callback(name, given, help)->group(m_section);
}

void Arguments::option(const std::string& name, const std::string& value,
                       const std::function<void(const std::string&)>& take, const std::string& help) {
    m_command.add_option_function<std::string>(name, take, help)->type_name(value)->group(m_section)->take_last();
}

void Arguments::text(const std::string& name, const std::string& value, std::string& target, const std::string& help) {
    option(name, value, [&target](const std::string& text) { target = text; }, help);
}

void Arguments::texts(const std::string& name, const std::string& value, core::Strings& target,
                      const std::string& help) {
    m_command.add_option(name, target, help)->type_name(value)->group(m_section)->allow_extra_args(false);
}

void Arguments::count(const std::string& name, std::size_t& target, const std::string& help) {
    option(
        name, "N", [name, &target](const std::string& text) { target = core::parseCount(name.substr(2), text); },
        fmt::format("{} (default: {})", help, target));
}

void Arguments::count(const std::string& name, std::optional<std::size_t>& target, const std::string& help) {
    option(
        name, "N", [name, &target](const std::string& text) { target = core::parseCount(name.substr(2), text); }, help);
}

void Arguments::setting(const core::Setting& setting, const std::function<void(const std::string&)>& take) {
    std::string names = fmt::format("--{}", setting.name);
    for (const std::string& alias : setting.aliases) names += ",--" + alias;
    const std::string help = setting.defaultValue.empty()
                                 ? setting.help
                                 : fmt::format("{} (default: {})", setting.help, setting.defaultValue);
    if (setting.wordsAreFlags) {
        const auto taken = std::make_shared<std::string>();
        for (const std::string& word : setting.words)
            flag(
                "--" + word,
                [=] {
                    if (!taken->empty())
                        throw core::InputError(fmt::format("Choose --{} or --{}, not both.", *taken, word));
                    take(*taken = word);
                },
                fmt::format("{}: {}", setting.label, setting.captionOf(word)));
    } else if (setting.type == core::Setting::Type::Flag) {
        flag(names, [take] { take("true"); }, help);
    } else if (setting.type == core::Setting::Type::List) {
        m_command
            .add_option_function<core::Strings>(
                names, [take](const core::Strings& items) { std::ranges::for_each(items, take); }, help)
            ->type_name(placeholderOf(setting))
            ->group(m_section)
            ->allow_extra_args(false);
    } else if (setting.name == "cost") {
        const auto takeOne = [take](const core::Strings& costs) {
            if (!std::ranges::all_of(costs, [&](const auto& cost) { return core::equalIgnoringCase(cost, costs[0]); }))
                throw core::InputError(fmt::format("There can be one --cost, not {}. To weigh them against each other, "
                                                   "give each to \"best\" with --objective.",
                                                   core::joined(costs, " and ")));
            take(costs.front());
        };
        m_command.add_option_function<core::Strings>(names, takeOne, help)
            ->type_name(placeholderOf(setting))
            ->group(m_section)
            ->expected(1)
            ->take_all()
            ->allow_extra_args(false);
    } else {
        option(names, placeholderOf(setting), take, help);
    }
}

void Arguments::require(const std::string& name) {
    m_command.get_option(name)->required();
}

std::vector<OptionSyntax> optionsOf(const CommandSyntax& command) {
    CLI::App parser;
    Arguments arguments(parser);
    command.declare(arguments);
    std::vector<OptionSyntax> options;
    for (const CLI::Option* option : parser.get_options())
        if (option->nonpositional())
            options.push_back({option->get_lnames(), option->get_expected_max() == 0 ? "" : option->get_type_name(),
                               option->get_description()});
    return options;
}

std::optional<std::size_t> parseArguments(core::Strings words, const std::vector<CommandSyntax>& commands,
                                          const ProgramName& own) {
    CLI::App program(own.about, own.name);
    program.set_version_flag("--version", "Foldsight " FOLDSIGHT_VERSION);
    program.require_subcommand(1);
    program.get_formatter()->column_width(34);
    std::vector<CLI::App*> parsers;
    for (const CommandSyntax& command : commands) {
        parsers.push_back(program.add_subcommand(command.name, command.description)->allow_extras()->group("Commands"));
        Arguments arguments(*parsers.back());
        command.declare(arguments);
    }
    std::ranges::reverse(words);
    try {
        program.parse(words);
    } catch (const CLI::Success& request) {
        program.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        const std::vector<CLI::App*> named = program.get_subcommands();
        throw core::InputError(fmt::format("{}. See {} {}--help.", error.what(), own.name,
                                           named.empty() ? "" : named.front()->get_name() + ' '));
    }
    const auto chosen = std::ranges::find_if(parsers, &CLI::App::parsed);
    refuseUnknown(**chosen);
    return chosen - parsers.begin();
}

} // namespace cli
