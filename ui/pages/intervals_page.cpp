#include "core/report/decision_tables.h"
#include "core/validation/decision_notes.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/widgets.h"

namespace ui {
namespace {

/// For a run with prediction intervals: how often they hold and how wide they are, overall and by slice.
class IntervalsPage final : public RunPage {
public:
    explicit IntervalsPage(Session& session)
        : RunPage(session, "Intervals"),
          m_noting(session.jobs()),
          m_slicing(session.jobs()),
          m_note(makeLabel({}, "", true)),
          m_table(new SheetView(session, "By slice", "coverage_by_slice", SheetView::Rows::Pickable)) {
        m_note->setObjectName("intervalNote");
        QFrame* card = makeCard();
        card->layout()->addWidget(m_note);
        body()->addWidget(card);
        auto* grid = new QGridLayout;
        grid->addWidget(makePlot("intervals"), 0, 0, 1, 2);
        grid->addWidget(makePlot("coverage"), 1, 0);
        grid->addWidget(m_table, 1, 1);
        for (const int index : {0, 1}) {
            grid->setColumnStretch(index, 3 + index);
            grid->setRowStretch(index, 1);
        }
        body()->addLayout(grid, 1);
        connect(m_table, &SheetView::rowPicked, this, [this](std::optional<std::size_t> line) {
            if (line) this->session().select(core::Selection(core::rowsAt(*m_run, m_slices.at(*line).positions)), this);
        });
    }

    [[nodiscard]] bool applies() const override {
        const std::optional<core::Scene> scene = session().scene();
        return scene && scene->run().experiment.decision.interval;
    }

private:
    void present(core::Scene& scene) override {
        const core::SharedRun run = scene.current.run;
        m_noting.start(
            {}, [run](const core::Control&) { return qs(core::decisionNote(*run)); },
            [this](const QString& note) { m_note->setText(note); });
        m_slicing.start(
            {}, [run](const core::Control& control) { return core::coverageBySlice(*run, control); },
            [this, run](std::vector<core::SliceCoverage> slices) {
                m_run = run;
                m_slices = std::move(slices);
                m_table->setSheet(core::coverageSheet(m_slices));
            });
    }

    Job m_noting;
    Job m_slicing;
    QLabel* m_note;
    SheetView* m_table;
    core::SharedRun m_run; ///< The one that m_slices are of.
    std::vector<core::SliceCoverage> m_slices;
};

} // namespace

Page* makeIntervalsPage(Session& session) {
    return new IntervalsPage(session);
}

} // namespace ui
