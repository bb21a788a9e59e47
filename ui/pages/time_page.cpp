#include "core/report/figures/time.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"

namespace ui {
namespace {

class TimePage final : public RunPage {
public:
    explicit TimePage(Session& session)
        : RunPage(session, "Time"),
          m_overTime(makePlot("over_time")),
          m_stretches(new SheetView(session, "Stretches", "stretch_table")) {
        auto* row = new QHBoxLayout;
        row->addWidget(makePlot("stretches"), 1);
        row->addWidget(m_stretches, 1);
        body()->addWidget(m_overTime, 5);
        body()->addLayout(row, 4);
    }

    [[nodiscard]] bool applies() const override {
        const std::optional<core::Scene> scene = session().scene();
        const core::SharedDataset& data = scene ? scene->run().data : session().source().dataset;
        return data && data->hasTime();
    }

private:
    void present(core::Scene& scene) override {
        m_overTime->setVisible(scene.run().data->kind != core::Kind::Ranking);
        m_stretches->compute([run = scene.current.run](const core::Control&) { return core::stretchesSheet(*run); });
    }

    PlotView* m_overTime;
    SheetView* m_stretches;
};

} // namespace

Page* makeTimePage(Session& session) {
    return new TimePage(session);
}

} // namespace ui
