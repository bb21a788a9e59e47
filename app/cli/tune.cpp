#include "core/tuning/live/tune.h"

#include "app/cli/terminal.h"
#include "app/cli/tuning_input.h"

#include <fmt/core.h>

namespace cli {
namespace {

Json contenderJson(const core::tuning::Contender& contender) {
    const core::Interval interval = contender.interval();
    return {{"config", Json::parse(contender.config)},
            {"measurements", contender.measurements},
            {"repeats", contender.repeats.size()},
            {"low", interval.low},
            {"high", interval.high}};
}

class Tune final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("SPACE", m_space, "A TOML file with the knobs, and the commands that measure them");
        arguments.count("--budget", m_settings.budget, "Trials in all, with those already in the log");
        arguments.text("--log", "FILE", m_log,
                       "Where each trial is appended (default: SPACE's name with .trials.jsonl)");
        arguments.count("--jobs", m_settings.jobs, "Trials to run side by side");
        m_priors.declare(arguments);
    }

    Report run(const Context& context) override {
        const core::tuning::SpaceFile file = core::tuning::readSpaceFile(m_space, context.control);
        m_settings.log = m_log.empty() ? file.defaultLog().string() : m_log;
        m_settings.seed = context.seed;
        m_settings.priors = m_priors.read(context, false).priors;
        const core::tuning::Standings standings =
            core::tuning::tune(file, m_settings, context.control, *context.services.team);

        Report report{.warnings = file.warnings};
        if (standings.front.empty()) return report;
        core::append(report.warnings, m_priors.warnings);
        core::append(report.warnings, standings.warnings);
        report.json = {{"trials", standings.trials},
                       {"failed", standings.failed},
                       {"best", contenderJson(standings.front.front())},
                       {"unit", standings.inSeconds ? Json("s") : Json()},
                       {"log", m_settings.log}};
        for (const core::tuning::Contender& member : standings.front)
            report.json["front"].push_back(contenderJson(member));
        report.text = fmt::format("{}\n\n{}\nThe trials are in {}.\n", core::tuning::summaryOf(file, standings),
                                  layOut(core::tuning::frontSheet(file, standings)), m_settings.log.string());
        return report;
    }

private:
    std::string m_space;
    std::string m_log;
    core::tuning::TuneSettings m_settings;
    TuningInput m_priors;
};

} // namespace

CommandEntry tuneCommand() {
    return {"tune", "Search a declared space by building and running a program", std::make_unique<Tune>()};
}

} // namespace cli
