#include "app/cli/terminal.h"
#include "app/cli/tuning_input.h"
#include "core/cluster/jobs/shared_replay.h"
#include "core/io/saving.h"

#include <fmt/core.h>

namespace cli {
namespace {

namespace tuning = core::tuning;

/// Each once, in the order in which they were first named.
std::vector<tuning::StrategyKind> parseStrategies(const core::Strings& words) {
    std::vector<tuning::StrategyKind> kinds;
    for (const std::string& word : words)
        for (const std::string& name : word == "all" ? tuning::strategyNames.all() : core::Strings{word})
            if (const auto kind = tuning::strategyNames.parse(name); std::ranges::count(kinds, kind) == 0)
                kinds.push_back(kind);
    return kinds;
}

std::string arrivalKey(std::size_t tolerance) {
    return fmt::format("trials_to_{}_percent", tuning::tolerancePercents[tolerance]);
}

Json toJson(const tuning::StrategyResult& result) {
    Json json{{"strategy", tuning::strategyNames(result.strategy)},
              {"fraction_of_optimum", result.mean},
              {"p10", result.low},
              {"p90", result.high}};
    for (std::size_t at = 0; at < result.arrivals.size(); ++at)
        json[arrivalKey(at)] = {{"median", result.arrivals[at].medianTrials}, {"runs", result.arrivals[at].runs}};
    return json;
}

/// The first strategy's figures are at the top level, and those of the others in a list.
Json toJson(const tuning::Replay& replay) {
    Json json{{"budget", replay.settings.budget},  {"batch", replay.settings.batch},
              {"runs", replay.settings.runs},      {"configurations", replay.configurations},
              {"exhaustive", replay.isExhaustive}, {"optimum", replay.optimum}};
    json.update(toJson(replay.results.front()));
    json["other_strategies"] = Json::array();
    for (const tuning::StrategyResult& result : std::span(replay.results).subspan(1))
        json["other_strategies"].push_back(toJson(result));
    Json& exact = json["random_expectation"] = {{"fraction_of_optimum", replay.randomExpectation}};
    for (std::size_t at = 0; at < replay.randomMedianTrials.size(); ++at)
        exact[arrivalKey(at)] = {{"median", replay.randomMedianTrials[at]}};
    return json;
}

class Replay final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("LOG", m_files.input.files, "Measured trials, which stand in for the device");
        arguments.texts("--strategy", core::joined(tuning::strategyNames.all(), "|") + "|all", m_strategies,
                        "Repeat the option for several");
        arguments.count("--budget", m_settings.budget, "Trials per run");
        arguments.count("--batch", m_settings.batch, "Trials between two plans; akg and autotvm keep their own");
        arguments.count("--runs", m_settings.runs, "How often each strategy starts afresh");
        arguments.text("--out", "CSV|XLSX", m_path, "Where to save the curves");
        m_files.declare(arguments);
    }

    Report run(const Context& context) override {
        if (!m_strategies.empty()) m_settings.strategies = parseStrategies(m_strategies);
        m_settings.seed = context.seed;
        m_files.protectFrom(m_path);
        if (context.services.team->leads()) core::requireWritable({m_path});
        const tuning::SuggestRequest trials = m_files.read(context, true);
        const std::optional<tuning::Replay> shared =
            tuning::replayInTeam(*context.services.team, *trials.log, trials.priors, m_settings, context.control);
        if (!shared) return {};
        const tuning::Replay& replay = *shared;

        Report report{toJson(replay),
                      fmt::format("{}\n\n{}", tuning::summaryOf(replay), layOut(tuning::summarySheet(replay))),
                      m_files.warnings};
        core::append(report.warnings, replay.warnings);
        if (m_path.empty()) return report;
        core::saveSheet(m_path, tuning::curvesSheet(replay), context.control.quiet());
        report.text += fmt::format("\nWrote {}.\n", m_path);
        return report;
    }

private:
    TuningInput m_files;
    tuning::ReplaySettings m_settings;
    core::Strings m_strategies;
    std::string m_path;
};

} // namespace

CommandEntry replayCommand() {
    return {"replay", "Try search strategies against a measured log", std::make_unique<Replay>()};
}

} // namespace cli
