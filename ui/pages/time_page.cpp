#include "core/report/figures/time.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"

#include <QBoxLayout>
#include <QComboBox>

namespace ui {
namespace {

class TimePage final : public RunPage {
public:
    explicit TimePage(Session& session)
        : RunPage(session, "Time"),
          m_span(new QComboBox),
          m_overTime(new PlotView(session)),
          m_stretches(new SheetView(session, "Stretches", "stretch_table")) {
        m_span->setObjectName("span");
        for (const int count : {30, 120, 500}) m_span->addItem(QString("the last %1 times").arg(count), count);
        m_span->addItem("all", INT_MAX);
        m_span->setCurrentIndex(1);
        addControl("Show", m_span);
        connect(m_span, &QComboBox::activated, this, &TimePage::invalidate);
        auto* row = new QHBoxLayout;
        row->addWidget(makePlot("stretches"), 4);
        row->addWidget(m_stretches, 7);
        body()->addWidget(m_overTime, 5);
        body()->addLayout(row, 4);
    }

    [[nodiscard]] bool applies() const override {
        const std::optional<core::Scene> scene = session().scene();
        const core::SharedDataset& shown = scene ? scene->run().data : session().source().dataset;
        return shown && shown->hasTime();
    }

private:
    void present(core::Scene& scene) override {
        m_overTime->compute([scene, span = std::size_t(m_span->currentData().toInt())](const core::Control&) {
            core::Figure figure = core::overTimeFigure(scene);
            if (!figure.isEmpty() && figure.series.front().x.size() > span)
                figure.x.low = figure.series.front().x.rbegin()[std::ptrdiff_t(span) - 1];
            return figure;
        });
        m_stretches->compute([run = scene.current.run](const core::Control&) { return core::stretchesSheet(*run); });
    }

    QComboBox* m_span;
    PlotView* m_overTime;
    SheetView* m_stretches;
};

} // namespace

Page* makeTimePage(Session& session) {
    return new TimePage(session);
}

} // namespace ui
