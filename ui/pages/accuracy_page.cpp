#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>

namespace ui {
namespace {

class AccuracyPage final : public RunPage {
public:
    explicit AccuracyPage(Session& session) : RunPage(session, "Accuracy"), m_metrics(new QComboBox) {
        m_metrics->setObjectName("shownMetric");
        m_metrics->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        addControl("Metric", m_metrics);
        connect(m_metrics, &QComboBox::activated, this, [this] {
            m_chosen = core::Metric(m_metrics->currentData().toInt());
            invalidate();
        });
        auto* grid = new QGridLayout;
        grid->addWidget(makePlot("folds"), 0, 0);
        grid->addWidget(makePlot("learning_curve"), 1, 0);
        grid->addWidget(makePlot("agreement"), 0, 1, 2, 1);
        for (const int index : {0, 1}) {
            grid->setColumnStretch(index, 1);
            grid->setRowStretch(index, 1);
        }
        body()->addLayout(grid, 1);
    }

private:
    void present(core::Scene& scene) override {
        const core::Run& run = scene.run();
        scene.metric = m_chosen && run.scores.contains(*m_chosen) ? *m_chosen : run.headline();
        m_metrics->clear();
        for (const auto& [metric, value] : run.scores) {
            m_metrics->addItem(qs(core::titleOf(metric, run.experiment.model.at)), int(metric));
            m_metrics->setItemData(m_metrics->count() - 1, literalTip(qs(core::infoOf(metric).meaning)),
                                   Qt::ToolTipRole);
        }
        m_metrics->setCurrentIndex(m_metrics->findData(int(*scene.metric)));
    }

    QComboBox* m_metrics;
    std::optional<core::Metric> m_chosen;
};

} // namespace

Page* makeAccuracyPage(Session& session) {
    return new AccuracyPage(session);
}

} // namespace ui
