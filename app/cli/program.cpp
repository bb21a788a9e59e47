#include "app/cli/program.h"

#include "app/cli/findings.h"
#include "app/cli/terminal.h"
#include "core/base/parallel.h"
#include "core/report/result_json.h"
#include "core/settings/mentions.h"

#include <fmt/core.h>

#include <csignal>
#include <iostream>

namespace cli {
namespace {

/// The options that every command takes.
struct CommonOptions {
    bool json = false;
    core::Experiment settings; ///< Its seed and debug mode.
    std::optional<std::size_t> threads;

    void declare(Arguments& arguments) {
        arguments.section("For every command");
        arguments.flag("--json", json, "Print one JSON object");
        arguments.settings(core::Section::Common, settings);
        arguments.count("--threads", threads, "How many to work on (default: one per core); no result depends on it");
    }

    [[nodiscard]] CommandSyntax syntaxOf(const CommandEntry& entry) {
        return {entry.name, entry.description, [this, &entry](Arguments& arguments) {
                    entry.command->declare(arguments);
                    declare(arguments);
                }};
    }

    [[nodiscard]] int threadCount(int usual) const {
        constexpr std::size_t most = 1024;
        if (threads == 0U) throw core::InputError("Work needs at least one thread (--threads).");
        return threads ? int(std::min(*threads, most)) : usual;
    }
};

Ending failure(ExitStatus status, const std::string& message, const core::Location& where = {}) {
    Ending ending{.status = status, .error = core::wordAsOptions(message)};
    Json& error = ending.report.json["error"] = {{"message", ending.error}};
    error.update(core::resultJson(where));
    return ending;
}

Ending execute(const core::Strings& words, const Services& services, const std::vector<CommandEntry>& commands,
               core::Control control, CommonOptions& common) {
    std::vector<CommandSyntax> syntax;
    syntax.reserve(commands.size());
    for (const CommandEntry& entry : commands) syntax.push_back(common.syntaxOf(entry));
    const std::optional<std::size_t> chosen = parseArguments(words, syntax, services.program);
    if (!chosen) {
        common.json = false;
        return {};
    }
    control.threads = common.threadCount(control.threads);
    if (services.beforeWork) services.beforeWork(common.threads);
    Report report = commands[*chosen].command->run({common.settings.seed, common.settings.debug, control, services});
    return {report.failsCheck ? HasFindings : Done, std::move(report)};
}

/// Call it while an exception is being handled.
Ending explainException(bool debug) {
    try {
        throw;
    } catch (const core::Cancelled&) {
        return failure(Interrupted, "Interrupted.");
    } catch (const core::FindingsError& error) {
        return debug ? Ending{HasFindings, reportFindings(error.findings())}
                     : failure(BadInput, error.what(), error.location());
    } catch (const core::CheckFailure& error) {
        return debug ? Ending{HasFindings, reportFindings({error.finding})} : failure(Failed, error.what());
    } catch (const core::InputError& error) {
        return failure(BadInput, error.what(), error.location());
    } catch (const std::bad_alloc&) {
        return failure(Failed, "The memory ran out. Use fewer threads (--threads) or less data.");
    } catch (const std::exception& error) {
        return failure(Failed, error.what());
    }
}

void print(Ending& ending) {
    Report& report = ending.report;
    for (std::string& warning : report.warnings) warning = core::wordAsOptions(warning);
    std::ranges::for_each(report.warnings, printWarning);
    if (!ending.error.empty()) std::cerr << "foldsight: " << printable(ending.error) << '\n';
    core::append(report.warnings, ending.printedWarnings);
    report.json["warnings"] = report.warnings;
    std::cout << (ending.asJson ? report.json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'
                                : printable(report.text))
              << std::flush;
}

} // namespace

bool isCommandLine(const core::Strings& words) {
    const auto isOption = [](const std::string& word) { return word.starts_with('-'); };
    if (words.empty()) return false;
    return std::ranges::any_of(words, isOption) ||
           std::ranges::any_of(makeCommands(), [&](const CommandEntry& entry) { return entry.name == words.front(); });
}

std::vector<OptionSyntax> optionsOf(const CommandEntry& entry) {
    return optionsOf(CommonOptions().syntaxOf(entry));
}

int refuseWindow(const core::Strings& words) {
    core::Strings names;
    for (const CommandEntry& entry : makeCommands()) names.push_back(entry.name);
    std::cerr << "foldsight: There is no display for the window."
              << (words.empty() ? "" : core::didYouMean(words.front(), names))
              << " These commands need none: " << core::joined(names, ", ") << ".\n";
    return BadInput;
}

int run(const core::Strings& words, const Services& services, const std::vector<CommandEntry>& commands) {
    Json interrupted = failure(Interrupted, "Interrupted.").report.json;
    interrupted["warnings"] = Json::array();
    // It outlives the printing, which may wait on a pipe too.
    const Interruption interruption(std::chrono::milliseconds(500),
                                    std::ranges::count(words, "--json") > 0 ? interrupted.dump(2) + '\n' : "");
    Ending ending;
    {
        ProgressBar bar;
        const auto progress = [&](double fraction) { bar.show(fraction); };
        ending = attempt(words, services, commands, {interruption.token(), progress, core::availableThreads()});
    }
    return conclude(ending);
}

void printWarning(const std::string& warning) {
    std::cerr << "foldsight: warning: " + printable(warning) + '\n';
}

void Ending::blame(const std::string& culprit) {
    if (!error.empty()) report.json["error"]["message"] = error = fmt::format("{}: {}", culprit, error);
}

Ending attempt(const core::Strings& words, const Services& services, const std::vector<CommandEntry>& commands,
               const core::Control& control) {
    std::signal(SIGXFSZ, SIG_IGN); // So that a limit on the size of files is reported as a full disk is.
    // Known before parsing, so that a mistake in the line is reported as JSON too.
    CommonOptions common{.json = std::ranges::count(words, "--json") > 0};
    Ending ending;
    try {
        ending = execute(words, services, commands, control, common);
    } catch (...) {
        ending = explainException(common.settings.debug);
    }
    ending.asJson = common.json;
    return ending;
}

int conclude(Ending& ending) {
    print(ending);
    if (std::cout || ending.status != Done) return ending.status;
    std::cerr << "foldsight: The standard output cannot be written.\n";
    return Failed;
}

} // namespace cli
