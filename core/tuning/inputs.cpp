#include "core/tuning/inputs.h"

#include <algorithm>

namespace core::tuning {
namespace {

/// What the log's own cells show to be no knob, such as a counter, is none in the other files either.
Roles rolesBeside(const Dataset* log, const RelatedFile& file) {
    Roles roles = file.roles;
    if (!log || log->table->log || file.table->log) return roles;
    for (const std::string& name : log->roles.ignore)
        if (file.table->find(name) && std::ranges::count(roles.ignore, name) == 0) roles.ignore.push_back(name);
    return roles;
}

/// With no log yet, the candidates may be an earlier log, whose measurements are no knobs.
Roles rolesOfCandidates(const Dataset* log, const RelatedFile& file, Strings& warnings) {
    Roles roles = rolesBeside(log, file);
    if (log || file.table->log || roles.cost.empty()) return roles;
    const Dataset measured = makeDataset(file.table, roles);
    warnings = measured.warnings;
    roles.ignore = measured.roles.ignore;
    return roles;
}

} // namespace

SuggestRequest assemble(const Dataset* log, const TuningFiles& files) {
    SuggestRequest request;
    const auto withReading = [&](Trials trials) {
        trials.textColumns = files.textColumns;
        trials.missingWords = files.missingWords;
        return trials;
    };
    if (log) request.log = withReading(trialsOf(*log, files.task));
    if (const auto& file = files.candidates) {
        Strings warnings;
        const Roles roles = rolesOfCandidates(log, *file, warnings);
        request.candidates = withReading(candidatesOf(file->table, roles, log ? request.log->task : files.task));
        append(request.candidates->warnings, warnings);
    }
    for (const RelatedFile& file : files.priors) {
        const Dataset data = makeDataset(file.table, rolesBeside(log, file));
        const std::size_t first = request.priors.size();
        for (Trials& task : trialsByTask(data)) request.priors.push_back(withReading(std::move(task)));
        append(request.priors[first].warnings, data.warnings);
    }
    return request;
}

Roles withGoalOf(const SpaceFile& file, Roles roles) {
    if (!file.namesGoals || !roles.target.empty()) return roles;
    if (roles.cost.empty()) roles.cost = file.goals.front().name;
    for (const Goal& goal : file.goals)
        if (roles.direction == Direction::Unknown && equalIgnoringCase(goal.name, roles.cost))
            roles.direction = goal.direction;
    return roles;
}

void addSpace(SuggestRequest& request, const SpaceFile& file, const Table* log) {
    request.space = file.space;
    if (!log || !request.log) return;
    const auto isCost = [&](const Goal& goal) { return equalIgnoringCase(goal.name, request.log->costName); };
    if (std::ranges::none_of(file.goals, isCost)) return;
    for (const Goal& goal : file.goals)
        if (!isCost(goal))
            request.further.push_back(
                {goal.direction, gather(log->columns[log->require(goal.name)].asNumbers().values, request.log->rows)});
}

} // namespace core::tuning
