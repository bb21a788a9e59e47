#include "core/study/tables.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"

#include <QSplitter>
#include <QVBoxLayout>

namespace ui {
namespace {

class RowsPage final : public RunPage {
public:
    explicit RowsPage(Session& session)
        : RunPage(session, "Rows"),
          m_table(new SheetView(session, "Predictions", "row_table", SheetView::Rows::OfTable)) {
        offerTasks();
        auto* splitter = new QSplitter(Qt::Vertical);
        splitter->setHandleWidth(8);
        splitter->addWidget(makePlot(core::rowsFigure));
        splitter->addWidget(m_table);
        splitter->setSizes({1000, 900});
        body()->addWidget(splitter, 1);
    }

private:
    void present(core::Scene& scene) override {
        m_table->compute([run = scene.current.run](const core::Control&) { return core::rowsSheet(run); });
    }

    SheetView* m_table;
};

} // namespace

Page* makeRowsPage(Session& session) {
    return new RowsPage(session);
}

} // namespace ui
