#include "core/report/figures/shift.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/widgets.h"

#include <QPushButton>
#include <QTableView>

#include <fmt/core.h>

namespace ui {
namespace {

/// How the run's test file differs from its training rows.
class TestFilePage final : public RunPage {
public:
    explicit TestFilePage(Session& session)
        : RunPage(session, "Test file"),
          m_facts(makeLabel({}, "", true)),
          m_select(makeButton(
              "Select those rows", [this] { this->session().select(core::Selection(m_run->shift->sharedRows), this); },
              "link")),
          m_columns(new SheetView(session, "Columns", "shifts")),
          m_plot(new PlotView(session)) {
        m_facts->setObjectName("testFacts");
        m_select->setObjectName("selectShared");
        QHBoxLayout* head = makeRow({m_facts, m_select});
        head->setStretch(0, 1);
        QFrame* card = makeCard();
        static_cast<QBoxLayout*>(card->layout())->addLayout(head);
        m_columns->layout()->addWidget(makeLabel("A distance of 0 means that the files are alike, and 1 that they have "
                                                 "no value in common. Numbers show their "
                                                 "median and quartiles. Choose a column to plot it.",
                                                 "note", true));
        m_columns->view()->setSelectionMode(QAbstractItemView::SingleSelection);
        body()->addWidget(card);
        body()->addWidget(m_columns, 1);
        body()->addWidget(m_plot, 1);
        connect(m_columns->view()->selectionModel(), &QItemSelectionModel::selectionChanged, this,
                [this](const QItemSelection& chosen) {
                    if (!chosen.isEmpty()) plot(m_columns->model().sheetRow(chosen.front().top()));
                });
    }

    [[nodiscard]] bool applies() const override {
        const std::optional<core::Scene> scene = session().scene();
        return scene && scene->run().shift;
    }

private:
    void present(core::Scene& scene) override {
        if (std::exchange(m_run, scene.current.run) == m_run) return;
        const core::Table& table = *m_run->data->table;
        const core::FileShift& shift = *m_run->shift;
        m_facts->setText(
            qs(fmt::format("{} has {}. Columns that have shifted: {} of {}. Rows that training has too: {}.",
                           std::filesystem::path(m_run->experiment.testFile).filename().string(),
                           core::counted(table.test->rows(), "row"), shift.shiftedNames(table).size(),
                           shift.columns.size(), shift.sharedRows.size())));
        m_select->setVisible(!shift.sharedRows.empty());
        m_columns->setSheet(core::shiftSheet(*m_run));
        plot(0);
    }

    void plot(std::size_t place) {
        if (place < m_run->shift->columns.size())
            m_plot->compute(
                [run = m_run, place](const core::Control&) { return core::columnShiftFigure(*run, place); });
    }

    core::SharedRun m_run;
    QLabel* m_facts;
    QPushButton* m_select;
    SheetView* m_columns;
    PlotView* m_plot;
};

} // namespace

Page* makeTestFilePage(Session& session) {
    return new TestFilePage(session);
}

} // namespace ui
