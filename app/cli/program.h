#pragma once

#include "app/cli/command.h"

namespace cli {

enum ExitStatus { Done = 0, Failed = 1, BadInput = 2, HasFindings = 3, Interrupted = 130 };

/// Whether the words after the program's name are for `run`, and not files for the window to open.
[[nodiscard]] bool isCommandLine(const core::Strings& words);

/// With those that every command takes.
[[nodiscard]] std::vector<OptionSyntax> optionsOf(const CommandEntry& entry);

/// Says that there is no display for the window, or which command may have been meant, and returns the exit status.
[[nodiscard]] int refuseWindow(const core::Strings& words);

/// Runs the command that the words name, prints its report or error, and returns the exit status. Call it before any
/// thread is started, so that all of them leave Ctrl-C to it.
[[nodiscard]] int run(const core::Strings& words, const Services& services,
                      const std::vector<CommandEntry>& commands = makeCommands());

void printWarning(const std::string& warning);

/// How a command ended, before anything of it is printed.
struct Ending {
    ExitStatus status = Done;
    Report report;
    std::string error;
    bool asJson = false;
    core::Strings printedWarnings; ///< Those that could not wait. Only the JSON repeats them.

    /// Puts the process that failed before the error's message.
    void blame(const std::string& culprit);
};

/// The two halves of `run`, for a program that has its own way to stop and to show progress. `control.threads` is the
/// default of --threads. Neither throws.
[[nodiscard]] Ending attempt(const core::Strings& words, const Services& services,
                             const std::vector<CommandEntry>& commands, const core::Control& control);
[[nodiscard]] int conclude(Ending& ending);

} // namespace cli
