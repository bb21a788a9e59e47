#include "app/cli/answer_output.h"
#include "app/cli/terminal.h"
#include "core/report/answers/answers.h"
#include "core/tuning/analysis/task_weights.h"

#include <fmt/core.h>

namespace cli {
namespace {

class Best final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("LOG", m_input.files, "Tuners' logs, or tables with a cost");
        arguments.text("--weights", "FILE", m_weights,
                       "How often each task runs: a table with the columns task and weight");
        arguments.count("--trials", m_moreTrials, "Share this many more trials out among the tasks");
        arguments.text(
            "--records", "FILE", m_records,
            "Save each task's best records in the tuner's own format, or as a table if FILE ends in .csv or .xlsx");
        arguments.count("--top", m_top, "How many records of each task to save");
        arguments.flag("--across", m_across, "Find the configurations that suit all the tasks");
        arguments.choice("--criterion", m_criterion, core::tuning::compromiseNames,
                         "Which slowdown --across keeps least: the geometric mean (default) or the worst");
        arguments.texts("--objective", "NAME", m_objectives,
                        "Give two or more measurements for their trade-off front; NAME:max if higher is better");
        m_output.declare(arguments);
        m_input.declare(arguments);
    }

    Report run(const Context& context) override {
        refuseIdleOptions();
        core::Strings inputs = m_input.files;
        if (!m_weights.empty()) inputs.push_back(m_weights);
        m_output.check(inputs, m_records, context);
        Report report;
        const core::SharedDataset data = readTrials(m_input, context, report.warnings, objectives());
        const auto log = core::tuning::TunedLog::of(m_across ? core::tuning::TunedLog::withFilesAsTasks(data) : data,
                                                    context.control.quiet());
        const core::Numbers weights =
            m_weights.empty()
                ? core::Numbers{}
                : taskWeights(log, core::tuning::readTaskWeights(m_weights, context.control.quiet()), report.warnings);
        const core::tuning::Overview overview = overviewOf(log, weights, m_moreTrials);
        core::append(report.warnings, overview.alerts);
        report.json = core::overviewJson(log, overview);
        if (m_across)
            reportAcross(log, weights, report, context);
        else if (m_objectives.size() > 1)
            reportFront(log, report, context);
        else
            reportOverview(log, overview, report, context);
        if (m_records.empty()) return report;
        const core::Strings written = core::saveWinners(log, m_top, m_records, report.warnings, context.control);
        report.json["records"] = written;
        report.text += fmt::format("\nWrote {}.\n", core::joined(written, " and "));
        return report;
    }

private:
    void refuseIdleOptions() const {
        if (m_criterion && !m_across) throw core::InputError("--criterion is for --across. Add that, or leave it out.");
        if (m_top != 1 && m_records.empty())
            throw core::InputError("--top is for --records. Add that, or leave it out.");
        if (m_objectives.size() == 1)
            throw core::InputError(
                "A front needs --objective twice or more. For the best in one measurement, use --cost.");
        if (!m_objectives.empty() && (m_across || !m_records.empty()))
            throw core::InputError("--across and --records go by one cost (--cost). Leave out --objective.");
    }

    [[nodiscard]] std::vector<core::Measurement> objectives() const {
        std::vector<core::Measurement> parsed;
        std::ranges::transform(m_objectives, std::back_inserter(parsed), core::tuning::parseObjective);
        return parsed;
    }

    void reportOverview(const core::tuning::TunedLog& log, const core::tuning::Overview& overview, Report& report,
                        const Context& context) const {
        report.text = core::summaryOf(log, overview) + '\n';
        if (!overview.caution.empty()) report.text += overview.caution + '\n';
        const auto figures = [&] {
            std::vector<core::Figure> all;
            for (const core::tuning::TunedTask& task : log.tasks) {
                core::Figure& figure = all.emplace_back(core::searchFigure(task));
                figure.name += fmt::format("_{}", all.size() - 1);
            }
            return all;
        };
        m_output.write(core::overviewSheet(log, overview), figures, report, context);
    }

    void reportAcross(const core::tuning::TunedLog& log, const core::Numbers& weights, Report& report,
                      const Context& context) const {
        const core::tuning::Portability across =
            portabilityOf(log, m_criterion.value_or(core::tuning::Compromise::Mean), weights, context.control);
        core::append(report.warnings, across.warnings);
        report.json.update(core::acrossJson(log, across));
        report.text = fmt::format("{}\n\n{}", core::summaryOf(across), layOut(core::portfoliosSheet(log, across)));
        m_output.write(
            core::lossesSheet(log, across), [&] { return std::vector{core::transferFigure(log, across)}; }, report,
            context);
    }

    void reportFront(const core::tuning::TunedLog& log, Report& report, const Context& context) const {
        const core::tuning::TradeOff front = tradeOffOf(log, log.largestTask(), objectives());
        core::append(report.warnings, front.warnings);
        if (log.tasks.size() > 1)
            report.warnings.push_back(fmt::format("The front is of the largest task, {}. Choose another (--task).",
                                                  core::inQuotes(log.tasks[front.task].name())));
        report.json.update(core::tradeOffJson(log, front));
        report.text = core::summaryOf(front) + '\n';
        m_output.write(
            core::tradeOffSheet(log, front), [&] { return std::vector{core::tradeOffFigure(log, front)}; }, report,
            context);
    }

    InputOptions m_input;
    AnswerOutput m_output;
    std::string m_weights;
    std::size_t m_moreTrials = 0;
    std::string m_records;
    std::size_t m_top = 1;
    bool m_across = false;
    std::optional<core::tuning::Compromise> m_criterion;
    core::Strings m_objectives;
};

} // namespace

CommandEntry bestCommand() {
    return {"best", "Say what tuning achieved, and save the winners", std::make_unique<Best>()};
}

} // namespace cli
