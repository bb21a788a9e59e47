#include "app/cli/answer_output.h"
#include "core/report/answers/answers.h"

#include <fmt/core.h>

namespace cli {
namespace {

class Diff final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("BEFORE", m_before, "The earlier log");
        arguments.positional("AFTER", m_after, "The later log");
        arguments.option(
            "--tolerance", "PERCENT", [this](const std::string& text) { setTolerance(text); },
            "A change within this is unclear; it also judges the tasks that have no repeated timings");
        arguments.flag("--fail-if-slower", m_failsIfSlower,
                       "End with status 3 if a task is slower or, with no repeats and no tolerance, over 5% worse");
        m_output.declare(arguments);
        m_input.declare(arguments);
    }

    Report run(const Context& context) override {
        m_output.check({m_before, m_after}, {}, context);
        Report report;
        const auto read = [&](const std::string& path) {
            InputOptions input = m_input;
            input.files = {path};
            return core::tuning::TunedLog::of(readTrials(input, context, report.warnings), context.control.quiet());
        };
        const core::tuning::TunedLog before = read(m_before);
        const core::tuning::TunedLog after = read(m_after);
        const core::tuning::LogDiff diff = diffLogs(before, after, m_tolerance);
        core::append(report.warnings, diff.warnings);
        report.json = core::diffJson(before, after, diff);
        report.text = core::summaryOf(diff) + '\n';
        core::Strings failing;
        for (const core::tuning::TaskChange& change : diff.tasks)
            if (m_failsIfSlower && change.failsCheck)
                failing.push_back(core::inQuotes(after.tasks[change.after].name()));
        report.failsCheck = !failing.empty();
        if (report.failsCheck)
            report.warnings.push_back(fmt::format("The check fails on {}.", core::listed(failing, 5)));
        const auto figures = [&] {
            std::vector<core::Figure> all;
            for (const core::tuning::TaskChange& change : diff.tasks)
                all.emplace_back(core::searchFigure(after.tasks[change.after], &before.tasks[change.before])).name +=
                    fmt::format("_{}", change.after);
            return all;
        };
        m_output.write(core::diffSheet(after, diff), figures, report, context);
        return report;
    }

private:
    void setTolerance(std::string_view text) {
        const std::optional<double> percent =
            core::parsePlainNumber(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)));
        if (!percent || !(*percent >= 0 && *percent < core::infinity))
            throw core::InputError(
                fmt::format("{} is no tolerance. Give a percentage, such as 2.", core::inQuotes(text)));
        m_tolerance = *percent / 100;
    }

    std::string m_before;
    std::string m_after;
    std::optional<double> m_tolerance;
    bool m_failsIfSlower = false;
    InputOptions m_input;
    AnswerOutput m_output;
};

} // namespace

CommandEntry diffCommand() {
    return {"diff", "Say whether each task of a log is faster than in an earlier one", std::make_unique<Diff>()};
}

} // namespace cli
