#include "core/study/study.h"

#include "core/study/sweep.h"

namespace core {

Study Study::of(const SharedRun& run, const ReadOptions& reading) {
    return {run->data->table, {reading}, run->experiment, {nameRun(run, 0)}};
}

Ink Study::nextInk() const {
    return runs.empty() ? 0 : std::ranges::max(runs, {}, &StudyRun::ink).ink + 1;
}

void Study::add(const SharedRun& run, const Strings& varied) {
    runs.push_back(nameRun(run, nextInk(), varied));
}

StudyRun nameRun(const SharedRun& run, Ink ink, const Strings& varied) {
    Strings settings;
    for (const std::string& name : varied) settings.push_back(concat(name, '=', settingOf(run->experiment, name)));
    const std::string traits =
        varied.empty() ? concat(run->modelName(), ' ', listed(spellParameters(run->experiment.model.parameters), 2))
                       : listed(settings);
    return {{run, concat(ink + 1, ' ', trimmed(traits)), ink}, varied.empty(), varied};
}

std::size_t findRun(const std::vector<StudyRun>& runs, const std::string& choice) {
    Strings names;
    for (const StudyRun& run : runs) names.push_back(run.name);
    if (const auto named = std::ranges::find(names, choice); named != names.end()) return named - names.begin();
    for (std::size_t index = 0; index < runs.size(); ++index)
        if (concat(index + 1) == choice) return index;
    throw InputError(concat("There is no run ", inQuotes(choice), ". Give a place from 1 to ", runs.size(),
                            ", or one of: ", listed(names), '.'));
}

} // namespace core
