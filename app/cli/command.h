#pragma once

#include "app/cli/arguments.h"
#include "core/base/atomic_file.h"
#include "core/cluster/team.h"
#include "core/report/document.h"
#include "core/report/painter.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace cli {

/// Keys stay in the order in which they were added. NaN is written as null.
using Json = nlohmann::ordered_json;

/// What the program around the commands can do for them.
struct Services {
    /// Needs no display. Empty in a program without Qt.
    core::FigurePainter paint;
    /// Who shares the work of the commands that can share it. Only the leader's report is printed.
    core::Team* team = &core::alone();
    ProgramName program;
    core::DocumentPrinter print; ///< Set if `paint` is, and called after it.
    /// If set, it is called once the line is parsed, with the value of --threads.
    std::function<void(std::optional<std::size_t> threads)> beforeWork;

    /// Into a file of the kind that its extension names.
    void drawFigure(const core::Figure& figure, const std::filesystem::path& path) const {
        core::writeFile(path,
                        paint(std::make_shared<const core::Figure>(figure), path.extension().string().substr(1), {}));
    }
};

/// What every command is given.
struct Context {
    std::uint64_t seed = 0;
    bool debug = false;
    core::Control control; ///< Draws the progress bar, and stops on Ctrl-C.
    Services services;
};

/// What a command has to say: `json` with --json, else `text`.
struct Report {
    Json json = Json::object();
    std::string text;
    core::Strings warnings;
    bool failsCheck = false; ///< The command has done its work, and found what the user asked it to fail on.
};

/// Each command is defined in its own file and listed in commands.cpp.
class Command {
public:
    virtual ~Command() = default;
    virtual void declare(Arguments& arguments) = 0;
    /// Throws core's errors, which decide the exit status.
    [[nodiscard]] virtual Report run(const Context& context) = 0;
};

struct CommandEntry {
    std::string name;
    std::string description;
    std::unique_ptr<Command> command;
};

[[nodiscard]] std::vector<CommandEntry> makeCommands();

} // namespace cli
