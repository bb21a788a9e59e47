#include "core/tuning/live/tune.h"

#include "core/base/fingerprint.h"
#include "core/base/packing.h"
#include "core/base/parallel.h"
#include "core/tuning/live/evaluator.h"
#include "core/tuning/live/log_file.h"
#include "core/tuning/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <mutex>

namespace core::tuning {
namespace {

/// After this many first trials have failed alike, the fault lies in the commands and not in the knobs.
constexpr std::size_t hopelessTrials = 10;
constexpr std::size_t mostJobs = 256;

/// Whether they failed for one cause, with outputs that differ at most in numbers and in the trial's folder.
bool failedAlike(std::span<const LoggedTrial> trials) {
    const auto gistOf = [](const LoggedTrial& trial) {
        constexpr std::string_view folder = "foldsight-trial-XXXXXX";
        std::string text = trial.output;
        for (std::size_t at = 0; (at = text.find(folder.substr(0, folder.find('X')))) != std::string::npos;)
            text.erase(at, folder.size());
        std::erase_if(text, [](unsigned char letter) { return std::isalpha(letter) == 0; });
        return trial.failure + text;
    };
    const auto isLikeFirst = [&](const LoggedTrial& trial) { return gistOf(trial) == gistOf(trials.front()); };
    return !trials.empty() && !trials.front().failure.empty() && std::ranges::all_of(trials, isLikeFirst);
}

/// Whether the goal is to be searched as a run time is, and not as a loss.
bool isTimeLike(const Goal& goal) {
    const std::string name = caseKey(goal.name);
    return goal.direction == Direction::Minimize && name.find("loss") == name.npos && name.find("err") == name.npos;
}

Search searchFor(const SpaceFile& file, std::uint64_t seed, const std::vector<Trials>& priors, const Control& control) {
    return {file.space, directionsOf(file.goals), seed, isTimeLike(file.goals.front()), priors, control.quiet()};
}

/// The log and the search. Any thread may call it.
class Campaign {
public:
    Campaign(const SpaceFile& file, const TuneSettings& settings, const Control& control)
        : m_file(file),
          m_settings(settings),
          m_control(control),
          m_log(settings.log, control),
          m_earlier(m_log.trials().size()),
          m_standings(Standings::of(file, m_log.trials(), settings.log)),
          m_started(m_standings.trials),
          m_search(searchFor(file, settings.seed + falseStarts(), settings.priors, control)) {
        const auto fromStart = std::span(m_log.trials()).subspan(falseStarts());
        for (const auto& [configuration, values] :
             Standings::of(file, {fromStart.begin(), fromStart.end()}, {}).results)
            m_search.tell(configuration, values);
    }

    /// Fewer than `count` once the budget or the space is spent.
    Configurations ask(std::size_t count) {
        const std::scoped_lock lock(m_mutex);
        count = std::min(count, m_settings.budget - std::min(m_started, m_settings.budget));
        const Configurations asked = m_search.ask(count, m_control.quiet());
        m_started += asked.size();
        return asked;
    }

    void tell(const Configuration& configuration, const LoggedTrial& trial) {
        const std::scoped_lock lock(m_mutex);
        m_log.add(trial);
        m_standings = Standings::of(m_file, m_log.trials(), m_settings.log);
        if (!trial.isRepeat) m_search.tell(configuration, m_standings.results.back().second);
        if (m_settings.onTrial) m_settings.onTrial(trial, m_standings);
        const auto fresh = std::span(m_log.trials()).subspan(m_earlier);
        if (m_standings.front.empty() && fresh.size() == hopelessTrials && failedAlike(fresh))
            throw RunError(
                fmt::format("The first {} trials all failed alike, so check the commands in {}. The cause: {}",
                            hopelessTrials, m_file.path.string(), describeFailure(trial)));
        m_control.report(std::min(1.0, double(m_standings.trials) / double(m_settings.budget)));
    }

    /// One at a time, so that they do not slow each other.
    void repeatLeaders() {
        std::map<Configuration, BuiltTrial> built;
        while (const Contender* next = m_standings.nextRepeat(m_file.goals.front().direction)) {
            const auto& [configuration, program] =
                *built.try_emplace(next->configuration, m_file, next->configuration, m_control).first;
            LoggedTrial trial = program.measure(m_control);
            trial.config = next->config;
            trial.isRepeat = true;
            tell(configuration, trial);
        }
    }

    Standings conclude() {
        Standings result = m_standings;
        append(result.warnings, m_search.warnings());
        if (result.trials < m_settings.budget)
            result.warnings.emplace_back("No configuration is left: every valid one has been tried.");
        if (!result.front.empty()) return result;
        if (!result.lastFailure || result.unfit == result.trials)
            throw InputError({m_settings.log}, "none of its trials can be used, and they fill the budget. Raise that "
                                               "(⟦budget⟧), or start another log (⟦log⟧).");
        throw RunError(fmt::format("No trial has succeeded, so check the commands in {}. The last cause: {}",
                                   m_file.path.string(), describeFailure(*result.lastFailure)));
    }

private:
    /// How many trials at the start of the log say nothing about their knobs, because all failed alike.
    [[nodiscard]] std::size_t falseStarts() const {
        std::size_t count = 0;
        const auto all = std::span(m_log.trials());
        if (failedAlike(all)) return all.size();
        while (count + hopelessTrials <= all.size() && failedAlike(all.subspan(count, hopelessTrials)))
            count += hopelessTrials;
        return count;
    }

    const SpaceFile& m_file;
    const TuneSettings& m_settings;
    const Control& m_control;
    std::mutex m_mutex;
    LogFile m_log;
    std::size_t m_earlier; ///< The lines that the log had.
    Standings m_standings;
    std::size_t m_started;
    Search m_search;
};

/// Each job asks for its next trial as soon as it is free.
void runAlone(Campaign& campaign, const SpaceFile& file, std::size_t jobs, const Control& control) {
    std::stop_source stop;
    const std::stop_callback forward(control.stop, [&] { stop.request_stop(); });
    std::exception_ptr failure;
    parallelFor(jobs, {.threads = int(jobs)}, [&](std::size_t, const Control&) {
        try {
            const Control own{stop.get_token()};
            for (Configurations next; !(next = campaign.ask(1)).empty();)
                campaign.tell(next.front(), BuiltTrial(file, next.front(), own).measure(own));
        } catch (...) {
            if (stop.request_stop()) failure = std::current_exception();
        }
    });
    if (failure) std::rethrow_exception(failure);
    control.check();
}

/// In rounds of one trial for each job of each member. `campaign` is null except on the leader.
void runInTeam(Campaign* campaign, const SpaceFile& file, std::size_t jobs, const Control& control, Team& team) {
    const std::string sample = configJson(file.space, file.space.witnesses.back());
    requireSameInput(team, Fingerprint()(sample, file.space.combinations()).value(),
                     Fingerprint()(commandsHash(file), jobs).value());
    for (;;) {
        Configurations batch;
        unpack(team.exchange(pack(campaign ? campaign->ask(jobs * team.size()) : batch)).front(), batch);
        if (batch.empty()) return;
        const auto run = [&](std::size_t piece, const Control& own) {
            const LoggedTrial trial = BuiltTrial(file, batch[piece], own).measure(own);
            if (campaign) campaign->tell(batch[piece], trial);
            return trial.serialise();
        };
        const auto receive = [&](std::size_t piece, const std::string& line) {
            campaign->tell(batch[piece], LoggedTrial::parse(line));
        };
        shareOut(team, {allIndices(batch.size()), 0, run, receive}, {control.stop, {}, int(jobs)});
    }
}

} // namespace

Standings tune(const SpaceFile& file, const TuneSettings& settings, const Control& control, Team& team) {
    requireRunCommand(file);
    if (settings.budget == 0) throw InputError("Give a budget of at least one trial (⟦budget⟧).");
    if (settings.jobs == 0 || settings.jobs > mostJobs)
        throw InputError(fmt::format("Give 1 to {} jobs (⟦jobs⟧).", mostJobs));
    const auto campaign = team.leads() ? std::make_unique<Campaign>(file, settings, control) : nullptr;
    if (team.size() == 1)
        runAlone(*campaign, file, settings.jobs, control);
    else
        runInTeam(campaign.get(), file, settings.jobs, control, team);
    if (!campaign) return {};
    if (settings.confirms) campaign->repeatLeaders();
    return campaign->conclude();
}

Standings standingsIn(const SpaceFile& file, const std::filesystem::path& log, const Control& control) {
    return Standings::of(file, trialsInLog(log, control), log);
}

LoggedTrial tryOneTrial(const SpaceFile& file, std::uint64_t seed, const Control& control) {
    return BuiltTrial(file, searchFor(file, seed, {}, control).ask(1).at(0), control).measure(control);
}

} // namespace core::tuning
