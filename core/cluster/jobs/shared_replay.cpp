#include "core/cluster/jobs/shared_replay.h"

#include "core/base/fingerprint.h"
#include "core/base/packing.h"
#include "core/data/fingerprints.h"
#include "core/models/trees/booster.h"

namespace core::tuning {
namespace {

void requireSameReplay(Team& team, const Trials& log, const std::vector<Trials>& priors,
                       const ReplaySettings& settings) {
    Fingerprint data;
    const auto add = [&](const Trials& trials) { data(fingerprintOf(trials.columns), trials.costs, trials.direction); };
    add(log);
    std::ranges::for_each(priors, add);
    Fingerprint choices;
    choices(settings.strategies, settings.budget, settings.batch, settings.runs, settings.seed, xgboostVersion());
    requireSameInput(team, data.value(), choices.value());
}

} // namespace

std::optional<Replay> replayInTeam(Team& team, const Trials& log, const std::vector<Trials>& priors,
                                   const ReplaySettings& settings, const Control& control) {
    if (team.size() == 1) return replay(log, priors, settings, control);
    const Replayer replayer(log, priors, settings, control.quiet());
    requireSameReplay(team, log, priors, settings);
    std::vector<ReplayRun> runs(replayer.runCount());
    shareOut(
        team,
        {.pieces = allIndices(runs.size()),
         .run = [&](std::size_t index, const Control& own) { return pack(runs[index] = replayer.run(index, own)); },
         .receive = [&](std::size_t index, const std::string& bytes) { unpack(bytes, runs[index]); }},
        control);
    return team.leads() ? std::optional(replayer.reduce(runs)) : std::nullopt;
}

} // namespace core::tuning
