#include "core/report/explanation_tables.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/widgets.h"

#include <QTableView>

namespace ui {
namespace {

class FeaturesPage final : public RunPage {
public:
    explicit FeaturesPage(Session& session)
        : RunPage(session, "Features"),
          m_weighing(session.jobs()),
          m_slicing(session.jobs()),
          m_importance(new PlotView(session)),
          m_table(new SheetView(session, "Slices with the worst error", "slices")) {
        m_table->layout()->addWidget(
            makeLabel("The ratio is to the mean error of all rows. Choose a slice to select its rows in every view.",
                      "note", true));
        m_table->view()->setSelectionMode(QAbstractItemView::SingleSelection);
        auto* row = new QHBoxLayout;
        row->addWidget(m_importance, 1);
        row->addWidget(m_table, 1);
        body()->addLayout(row, 1);
        connect(m_table->view()->selectionModel(), &QItemSelectionModel::selectionChanged, this,
                [this](const QItemSelection& chosen) {
                    if (!chosen.isEmpty())
                        this->session().select(
                            core::Selection(m_slices.at(m_table->model().sheetRow(chosen.front().top())).rows), this);
                });
        connect(&m_weighing, &Job::stopped, this, [this] { m_shown = nullptr; });
    }

private:
    void present(core::Scene& scene) override {
        const core::SharedRun run = scene.current.run;
        if (std::exchange(m_shown, run) == run) return;
        m_importance->setFigure(std::make_shared<const core::Figure>(
            core::Figure{"importance", "Feature importance", "Waiting for the models' answers…"}));
        if (!run->isComplete()) return;
        m_weighing.start(
            "Weighing the features",
            [run, colour = scene.current.colour](const core::Control& control) {
                return std::make_shared<const core::Figure>(
                    core::importanceFigure(*run, core::featureImportance(*run, control), colour));
            },
            [this](core::SharedFigure figure) { m_importance->setFigure(std::move(figure)); });
        m_slicing.start(
            {}, [run](const core::Control& control) { return core::worstSlices(*run, 15, control); },
            [this](std::vector<core::ErrorSlice> slices) {
                m_slices = std::move(slices);
                m_table->setSheet(core::slicesSheet(m_slices));
            });
    }

    Job m_weighing;
    Job m_slicing;
    PlotView* m_importance;
    SheetView* m_table;
    core::SharedRun m_shown;
    std::vector<core::ErrorSlice> m_slices;
};

} // namespace

Page* makeFeaturesPage(Session& session) {
    return new FeaturesPage(session);
}

} // namespace ui
