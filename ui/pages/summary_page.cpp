#include "core/report/figures/comparison.h"
#include "core/report/tables.h"
#include "core/search/leaderboard.h"
#include "core/validation/time_order.h"
#include "core/validation/verdict.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/scrolling_column.h"
#include "ui/widgets/widgets.h"

#include <QPushButton>

namespace ui {
namespace {

core::Figure leadingFigure(const core::Scene& scene) {
    return scene.run().data->kind == core::Kind::Ranking ? core::recallFigure(scene) : core::agreementFigure(scene);
}

/// Null while the run is under way, or is the only one.
core::SharedFigure differencesFrom(const std::vector<RunEntry>& runs, const core::SharedRun& run,
                                   const core::Control& control) {
    const auto own = std::ranges::find(runs, run, &RunEntry::run);
    if (own == runs.end() || runs.size() < 2) return nullptr;
    return std::make_shared<const core::Figure>(
        core::differencesFigure(core::compareRuns(runs, own - runs.begin(), run->headline(), control)));
}

class SummaryPage final : public RunPage {
public:
    explicit SummaryPage(Session& session)
        : RunPage(session, "Summary"),
          m_judging(session.jobs()),
          m_comparing(session.jobs()),
          m_verdict(makeLabel({}, "verdict", true)),
          m_rivals(makeLabel({}, "", true)),
          m_notes(makeLabel({}, "muted", true)),
          m_warnings(makeLabel({}, "problem", true)),
          m_remedy(makeButton(
              {}, [this] { runInTimeOrder(); }, "link")),
          m_finding(session.jobs()),
          m_differences(new PlotView(session)),
          m_metrics(new SheetView(session, "Held-out scores", "metrics")),
          m_tasks(new SheetView(session, "By task", "tasks")) {
        m_verdict->setObjectName("verdict");
        m_rivals->setObjectName("verdictRivals");
        m_rivals->hide();
        m_notes->setObjectName("verdictNotes");
        m_warnings->setObjectName("runWarnings");
        QFrame* card = makeCard();
        for (QLabel* label : {m_verdict, m_rivals, m_notes, m_warnings}) {
            label->setTextInteractionFlags(Qt::TextSelectableByMouse);
            card->layout()->addWidget(label);
        }
        m_remedy->setObjectName("inTimeOrder");
        static_cast<QBoxLayout*>(card->layout())->addLayout(makeRow({m_remedy, nullptr}));
        m_metrics->fitHeight(10);
        m_tasks->fitHeight(10);
        PlotView* plot = makePlot(leadingFigure);
        plot->setProperty("isMainPlot", true);
        m_differences->hide();
        QHBoxLayout* plots = makeRow({plot, m_differences});
        for (const int index : {0, 1}) plots->setStretch(index, 1);

        auto* scroll = new QScrollArea;
        QVBoxLayout* column = makeScrollingColumn(*scroll);
        column->addWidget(card);
        column->addLayout(plots, 1);
        column->addWidget(m_metrics);
        column->addWidget(m_tasks);
        body()->addWidget(scroll, 1);
    }

private:
    void present(core::Scene& scene) override {
        const core::Run& run = scene.run();
        giveVerdict(scene.current.run);
        nameRivals(scene.current.run);
        m_warnings->setText(warningLines(run.warnings, run.data->source()->location()));
        m_warnings->setVisible(!run.warnings.empty());
        offerTimeOrder(scene.current.run);
        m_metrics->setSheet(core::summarySheet(run));
        m_tasks->setVisible(run.tasks.size() > 1);
        m_tasks->compute(
            [shared = scene.current.run](const core::Control&) { return core::taskSummarySheet(*shared); });
    }

    void giveVerdict(const core::SharedRun& run) {
        m_judging.start(
            {}, [run](const core::Control&) { return core::verdictOf(*run); },
            [this](const core::Verdict& verdict) {
                m_verdict->setText(inWindowTerms(qs(verdict.sentence)));
                m_notes->setText(inWindowTerms(qs("• " + core::joined(verdict.notes, "\n• "))));
                m_notes->setVisible(!verdict.notes.empty());
            });
    }

    void nameRivals(const core::SharedRun& run) {
        m_rivals->hide();
        m_differences->hide();
        m_comparing.start(
            {},
            [runs = session().source().runs, run](const core::Control& control) {
                return std::pair(core::verdictAmong(runs, run, control), differencesFrom(runs, run, control));
            },
            [this](const std::pair<std::string, core::SharedFigure>& standing) {
                const auto& [sentence, differences] = standing;
                if (differences) m_differences->setFigure(differences);
                m_differences->setVisible(differences && !sentence.empty());
                m_rivals->setText(inWindowTerms(qs(sentence)));
                m_rivals->setVisible(!sentence.empty());
            });
    }

    void offerTimeOrder(const core::SharedRun& run) {
        m_remedy->hide();
        m_finding.start(
            {}, [run](const core::Control&) { return core::inTimeOrder(*run->data, settingsOf(*run)); },
            [this](const std::optional<core::Experiment>& ordered) {
                if (!ordered) return;
                m_ordered = *ordered;
                m_remedy->setText(
                    literalCaption("Run again in the order of " + qs(core::inQuotes(m_ordered.roles.time))));
                m_remedy->show();
            });
    }

    void runInTimeOrder() {
        session().setExperiment(m_ordered);
        session().run();
    }

    Job m_judging;
    Job m_comparing;
    QLabel* m_verdict;
    QLabel* m_rivals;
    QLabel* m_notes;
    QLabel* m_warnings;
    QPushButton* m_remedy;
    Job m_finding;
    core::Experiment m_ordered; ///< What the remedy runs.
    PlotView* m_differences;
    SheetView* m_metrics;
    SheetView* m_tasks;
};

} // namespace

Page* makeSummaryPage(Session& session) {
    return new SummaryPage(session);
}

} // namespace ui
