#include "ui/pages/row_detail.h"

#include "core/report/explanation_tables.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/scrolling_column.h"
#include "ui/widgets/widgets.h"

namespace ui {

RowDetail::RowDetail(Session& session)
    : m_job(session.jobs()),
      m_title(makeLabel({}, "title")),
      m_story(makeLabel({}, "", true)),
      m_contributions(new PlotView(session)),
      m_differences(new SheetView(session, "Against the model's pick", "differences")),
      m_neighbours(new SheetView(session, "Nearest training rows", "neighbours")) {
    setObjectName("rowDetail");
    m_story->setObjectName("rowStory");
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QFrame* card = makeCard();
    card->layout()->addWidget(m_title);
    card->layout()->addWidget(m_story);
    m_contributions->setMinimumHeight(370); // Two lines for each label.
    m_differences->fitHeight(8);
    m_neighbours->fitHeight(5);
    QVBoxLayout* column = makeScrollingColumn(*this);
    column->addWidget(card);
    column->addWidget(m_contributions, 1);
    column->addWidget(m_differences);
    column->addWidget(m_neighbours);
    hide();
}

void RowDetail::explain(const core::SharedRun& run, const core::Selection& selection) {
    m_job.stop();
    if (selection.count() != 1 || selection.rows().front() >= run->data->table->rows()) {
        hide();
        return;
    }
    m_job.start(
        {},
        [run, row = selection.rows().front()](const core::Control& control) {
            return core::explainRow(*run, row, control);
        },
        [this, run](const core::RowExplanation& row) { present(*run, row); });
}

void RowDetail::present(const core::Run& run, const core::RowExplanation& row) {
    m_title->setText(QString("Row %1, on line %2").arg(row.row).arg(run.data->table->lines[row.row]));
    m_story->setText(qs(core::describeRow(run, row)));
    m_contributions->setFigure(std::make_shared<const core::Figure>(core::contributionsFigure(row)));
    m_differences->setSheet(core::differencesSheet(row));
    m_differences->setVisible(!row.differences.empty());
    m_neighbours->setSheet(core::neighboursSheet(row));
    m_neighbours->setVisible(!row.neighbours.empty());
    show();
}

} // namespace ui
