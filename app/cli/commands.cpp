#include "app/cli/command.h"

namespace cli {

CommandEntry cvCommand();
CommandEntry inspectCommand();
CommandEntry predictCommand();
CommandEntry replayCommand();
CommandEntry scoreCommand();
CommandEntry suggestCommand();
CommandEntry trainCommand();

std::vector<CommandEntry> makeCommands() {
    std::vector<CommandEntry> all;
    all.push_back(inspectCommand());
    all.push_back(cvCommand());
    all.push_back(scoreCommand());
    all.push_back(trainCommand());
    all.push_back(predictCommand());
    all.push_back(suggestCommand());
    all.push_back(replayCommand());
    return all;
}

} // namespace cli
