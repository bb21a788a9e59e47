#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/widgets/form.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QSlider>

namespace ui {
namespace {

/// For classes: what a threshold on one class's probability gains and loses.
class ThresholdPage final : public RunPage {
public:
    explicit ThresholdPage(Session& session)
        : RunPage(session, "Threshold"), m_class(new QComboBox), m_threshold(new QSlider(Qt::Horizontal)) {
        m_class->setObjectName("positiveClass");
        m_class->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_class->setMinimumContentsLength(14);
        m_threshold->setObjectName("thresholdSlider");
        m_threshold->setRange(0, steps);
        m_threshold->setValue(steps / 2);
        m_threshold->setMinimumWidth(260);
        addControl("Class", m_class);
        addControl("Threshold", m_threshold);
        connect(m_class, &QComboBox::activated, this, [this] {
            m_chosen = m_class->currentText().toStdString();
            invalidate();
        });
        connect(m_threshold, &QSlider::valueChanged, this, &ThresholdPage::invalidate);
        auto* grid = new QGridLayout;
        for (const char* name : {"roc", "precision_recall", "calibration", "threshold"})
            grid->addWidget(makePlot(name), grid->count() / 2, grid->count() % 2);
        for (const int index : {0, 1}) {
            grid->setColumnStretch(index, 1);
            grid->setRowStretch(index, 1);
        }
        body()->addLayout(grid, 1);
    }

private:
    static constexpr int steps = 100;

    void present(core::Scene& scene) override {
        const core::Strings& classes = scene.run().data->classes;
        scene.positive = std::ranges::find(classes, m_chosen) - classes.begin();
        scene.threshold = double(m_threshold->value()) / steps;
        QStringList names;
        for (const std::string& name : classes) names << qs(name);
        Form::setItems(m_class, names, names[qsizetype(scene.positiveClass())]);
    }

    QComboBox* m_class;
    QSlider* m_threshold;
    std::string m_chosen;
};

} // namespace

Page* makeThresholdPage(Session& session) {
    return new ThresholdPage(session);
}

} // namespace ui
