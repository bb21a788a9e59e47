#include "core/study/study.h"

#include <fmt/core.h>

namespace core {

Study Study::of(const SharedRun& run, const ReadOptions& reading) {
    return {run->data->source(), {reading}, run->experiment, {nameRun(run, 0)}};
}

ColourIndex Study::nextColour() const {
    return runs.empty() ? 0 : std::ranges::max(runs, {}, &StudyRun::colour).colour + 1;
}

void Study::add(const SharedRun& run, const Strings& varied) {
    runs.push_back(nameRun(run, nextColour(), varied, runs));
    chosenRun.reset();
}

std::optional<std::size_t> Study::runToShow() const {
    if (runs.empty()) return std::nullopt;
    if (chosenRun && *chosenRun < runs.size()) return chosenRun;
    for (std::size_t index = runs.size(); index-- > 0;)
        if (runs[index].run->experiment == experiment) return index;
    return runs.size() - 1;
}

std::size_t findRun(const std::vector<StudyRun>& runs, const std::string& choice) {
    Strings names;
    for (const StudyRun& run : runs) names.push_back(run.name);
    if (const auto named = std::ranges::find(names, choice); named != names.end()) return named - names.begin();
    for (std::size_t index = 0; index < runs.size(); ++index)
        if (fmt::format("{}", index + 1) == choice || runs[index].caption() == choice) return index;
    throw InputError(fmt::format("There is no run {}. Give a place from 1 to {}, or one of: {}.", inQuotes(choice),
                                 runs.size(), listed(names)));
}

} // namespace core
