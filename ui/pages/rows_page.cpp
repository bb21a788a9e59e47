#include "core/explain/errors.h"
#include "core/report/tables.h"
#include "ui/pages/page.h"
#include "ui/pages/row_detail.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QPushButton>
#include <QSplitter>

namespace ui {
namespace {

core::Indices largestErrors(const core::Run& run) {
    return core::rowsWithHighest(run, core::sampleErrors(run));
}

core::Indices leastStable(const core::Run& run) {
    return core::rowsWithHighest(run, run.rows.spreads);
}

class RowsPage final : public RunPage {
public:
    explicit RowsPage(Session& session)
        : RunPage(session, "Rows"),
          m_finding(session.jobs()),
          m_table(new SheetView(session, "Predictions", "row_table", SheetView::Rows::OfTable)),
          m_detail(new RowDetail(session)),
          m_wrong(finder("Wrong in every repeat", "Often a sign of a wrong label", core::rowsAlwaysWrong)),
          m_overlooked(finder("Fast but ranked low", "In the best tenth of their task, and in the model's worse half",
                              core::rowsFastButRankedLow)),
          m_unstable(finder("Least stable", "The 5% whose predictions vary most over the repeats", leastStable)),
          m_others(new QCheckBox("other runs")) {
        auto* finders = new QWidget;
        finders->setLayout(
            makeRow({m_wrong, m_overlooked, finder("Largest errors", "The worst 5%", largestErrors), m_unstable}));
        finders->layout()->setContentsMargins({});
        addControl("Select", finders);
        m_others->setObjectName("otherRuns");
        m_others->setToolTip("Also draws the runs that are ticked in the list of runs");
        connect(m_others, &QCheckBox::clicked, this, &RowsPage::invalidate);
        addControl("Show", m_others);
        // Until a run says which apply. All at once would widen the window.
        for (QWidget* control : std::initializer_list<QWidget*>{m_wrong, m_overlooked, m_others->parentWidget()})
            control->hide();
        followChosenTask();

        auto* views = new QSplitter(Qt::Vertical);
        views->setHandleWidth(8);
        views->addWidget(makePlot(core::rowsFigure));
        views->addWidget(m_table);
        views->setSizes({1000, 900});
        auto* splitter = new QSplitter;
        splitter->setHandleWidth(8);
        splitter->addWidget(views);
        splitter->addWidget(m_detail);
        splitter->setSizes({1400, 1000});
        body()->addWidget(splitter, 1);
        connect(&session, &Session::selectionChanged, this, &RowsPage::explainSelection);
    }

private:
    QPushButton* finder(const QString& name, const QString& tip, core::Indices (*rowsOf)(const core::Run&)) {
        QPushButton* button = makeButton(
            name,
            [this, name, rowsOf] {
                m_finding.start(
                    {}, [run = m_run, rowsOf](const core::Control&) { return core::Selection(rowsOf(*run)); },
                    [this, name](const core::Selection& rows) {
                        session().select(rows, this);
                        if (rows.isEmpty()) emit session().announced({name + ": there is no such row."});
                    });
            },
            "link");
        button->setObjectName(name);
        button->setToolTip(tip);
        return button;
    }

    void present(core::Scene& scene) override {
        m_run = scene.current.run;
        m_others->parentWidget()->setVisible(!scene.others.empty());
        if (!m_others->isChecked()) scene.others.clear();
        m_wrong->setVisible(core::hasClasses(m_run->data->kind));
        m_overlooked->setVisible(m_run->data->kind == core::Kind::Ranking);
        m_unstable->setVisible(m_run->experiment.repeats > 1);
        m_table->startAt(m_run->data->table->firstTestRow());
        m_table->compute([run = m_run](const core::Control&) { return core::rowsSheet(run); });
        explainSelection();
    }

    void showEvent(QShowEvent* event) override {
        RunPage::showEvent(event);
        explainSelection();
    }

    void explainSelection() {
        if (m_run && isVisible()) m_detail->explain(m_run, session().selection());
    }

    Job m_finding;
    core::SharedRun m_run;
    SheetView* m_table;
    RowDetail* m_detail;
    QPushButton* m_wrong;
    QPushButton* m_overlooked;
    QPushButton* m_unstable;
    QCheckBox* m_others;
};

} // namespace

Page* makeRowsPage(Session& session) {
    return new RowsPage(session);
}

} // namespace ui
