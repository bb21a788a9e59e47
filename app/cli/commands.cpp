#include "app/cli/command.h"

namespace cli {

CommandEntry bestCommand();
CommandEntry compareCommand();
CommandEntry compareModelsCommand();
CommandEntry completionCommand();
CommandEntry cvCommand();
CommandEntry diffCommand();
CommandEntry exportCommand();
CommandEntry explainCommand();
CommandEntry inspectCommand();
CommandEntry predictCommand();
CommandEntry replayCommand();
CommandEntry scoreCommand();
CommandEntry suggestCommand();
CommandEntry sweepCommand();
CommandEntry trainCommand();
CommandEntry tuneCommand();
CommandEntry updateCommand();

std::vector<CommandEntry> makeCommands() {
    std::vector<CommandEntry> all;
    all.push_back(inspectCommand());
    all.push_back(cvCommand());
    all.push_back(scoreCommand());
    all.push_back(trainCommand());
    all.push_back(predictCommand());
    all.push_back(explainCommand());
    all.push_back(updateCommand());
    all.push_back(sweepCommand());
    all.push_back(compareModelsCommand());
    all.push_back(compareCommand());
    all.push_back(exportCommand());
    all.push_back(bestCommand());
    all.push_back(diffCommand());
    all.push_back(suggestCommand());
    all.push_back(replayCommand());
    all.push_back(tuneCommand());
    all.push_back(completionCommand());
    return all;
}

} // namespace cli
