#include "app/cli/model_report.h"
#include "app/cli/options.h"
#include "core/models/model_file.h"
#include "core/models/rank_cost_model.h"
#include "core/report/decision_tables.h"
#include "core/validation/decision_notes.h"
#include "core/validation/final_model.h"

#include <fmt/core.h>

namespace cli {
namespace {

class Train final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("FILE", m_options.input.files, "Tables, tuners' logs, or folders of them");
        arguments.text("--out", "MODEL", m_path, "Where to save the model");
        arguments.text("--round-log", "CSV", m_roundLog,
                       "Where to save the score that early stopping saw in each round");
        arguments.count("--gap", m_options.settings.gap,
                        "How many rows the model's own splits leave out before those they test");
        m_options.declareModel(arguments);
        m_options.input.declare(arguments);
    }

    Report run(const Context& context) override {
        m_options.input.protectFrom(m_path);
        m_options.input.protectFrom(m_roundLog);
        core::requireWritable({m_path, m_roundLog});
        const core::SharedTable table = m_options.input.read(context.control.part(0, 0.1));
        auto [model, rows, warnings] =
            core::trainFinalModel(table, m_options.experiment(context), context.control.part(0.1, 1));
        const core::ModelCard& card = model->card();
        if (m_path.empty())
            warnings.emplace_back("The model is not saved. Give it a file (--out).");
        else
            core::saveModel(*model, m_path);
        if (!m_roundLog.empty()) {
            if (card.roundScores.empty())
                warnings.emplace_back("This model does not stop early, so its round log is empty.");
            core::writeRoundLog(m_roundLog, card.roundScores);
        }
        const std::string kept = card.roundsRun == 0 ? ""
                                                     : fmt::format(" and kept {} of {}", card.roundsKept,
                                                                   core::counted(card.roundsRun, "round"));
        const std::string place = m_path.empty() ? "" : (kept.empty() ? " and saved it in " : " in ") + m_path;
        Report report{{{"model", card.learner},
                       {"kind", core::kindNames(card.kind)},
                       {"rows", rows},
                       {"rounds", card.roundsKept},
                       {"rounds_run", card.roundsRun}},
                      fmt::format("Trained {} on {}{}{}.\n", card.learner, core::counted(rows, "row"), kept, place),
                      warnings};
        core::addDecision(report.json, card);
        if (const std::string note = core::decisionNote(card); !note.empty()) report.text += note + '\n';
        addModelSummary(report, model->summary());
        return report;
    }

private:
    ExperimentOptions m_options;
    std::string m_path;
    std::string m_roundLog;
};

} // namespace

CommandEntry trainCommand() {
    return {"train", "Fit a model to all the data and save it", std::make_unique<Train>()};
}

} // namespace cli
