#include "core/validation/decision_notes.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/widgets/form.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QPushButton>
#include <QSlider>
#include <QStackedWidget>

#include <fmt/core.h>

namespace ui {
namespace {

/// For classes: what a threshold on one class's probability gains and loses. It starts at the run's own threshold.
/// Another is a preview, until the user has it run.
class ThresholdPage final : public RunPage {
public:
    explicit ThresholdPage(Session& session)
        : RunPage(session, "Threshold"),
          m_class(new QComboBox),
          m_curves(new QComboBox),
          m_slider(new QSlider(Qt::Horizontal)),
          m_note(makeLabel({}, "muted", true)),
          m_use(makeButton(
              {}, [this] { runWithPreview(); }, "primary")),
          m_back(makeButton("Back", [this] { endPreview(); }, "link")) {
        m_class->setObjectName("positiveClass");
        m_class->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_class->setMinimumContentsLength(10);
        m_curves->setObjectName("curves");
        m_curves->addItems({"ROC and calibration", "Cost and lift"});
        m_slider->setObjectName("thresholdSlider");
        m_slider->setRange(0, steps);
        m_slider->setMinimumWidth(200);
        m_note->setObjectName("thresholdNote");
        m_note->setMinimumHeight(2 * fontMetrics().lineSpacing()); // So that the plots stay put as the slider moves.
        m_use->setObjectName("useThreshold");
        m_back->setObjectName("endPreview");
        addControl("Class", m_class);
        addControl("Threshold", m_slider);
        addControl("Show", m_curves);
        connect(m_class, &QComboBox::activated, this, [this](int index) {
            m_previewClass = index;
            invalidate();
        });
        connect(m_slider, &QSlider::valueChanged, this, [this](int value) {
            m_preview = double(value) / steps;
            invalidate();
        });
        QHBoxLayout* line = makeRow({m_note, m_back, m_use});
        line->setStretch(0, 1);
        body()->addLayout(line);
        auto* grid = new QGridLayout;
        grid->addWidget(makePlot("threshold"), 0, 0);
        grid->addWidget(makePlot("precision_recall"), 1, 0);
        addChoiceOfPlots(*grid, 0, "roc", "expected_cost");
        addChoiceOfPlots(*grid, 1, "calibration", "lift");
        for (const int index : {0, 1}) {
            grid->setColumnStretch(index, 1);
            grid->setRowStretch(index, 1);
        }
        body()->addLayout(grid, 1);
    }

private:
    static constexpr int steps = 100;

    void addChoiceOfPlots(QGridLayout& grid, int row, std::string_view first, std::string_view second) {
        auto* stack = new QStackedWidget;
        for (const std::string_view name : {first, second}) stack->addWidget(makePlot(name));
        connect(m_curves, &QComboBox::currentIndexChanged, stack, &QStackedWidget::setCurrentIndex);
        grid.addWidget(stack, row, 1);
    }

    void present(core::Scene& scene) override {
        const core::Run& run = scene.run();
        if (std::exchange(m_run, scene.current.run) != scene.current.run) {
            forgetPreview();
            if (run.experiment.decision.costs()) m_curves->setCurrentIndex(1);
        }
        scene.positive = m_previewClass;
        scene.threshold = m_preview;
        m_shown = {scene.shownThreshold(), scene.positiveClass()};
        QStringList names;
        for (const std::string& name : run.data->classes) names << qs(name);
        Form::setItems(m_class, names, names[qsizetype(m_shown.positive)]);
        const QSignalBlocker quiet(m_slider);
        m_slider->setValue(qRound(m_shown.value * steps));

        const bool canUse = run.data->kind == core::Kind::Binary && scene.previewsThreshold();
        m_use->setText("Run with " + qs(core::formatFixed(m_shown.value, 2)));
        m_use->setVisible(canUse);
        m_back->setVisible(canUse);
        setLook(m_note, canUse ? "problem" : "muted");
        m_note->setText(qs(noteOn(run, canUse)));
    }

    static std::string noteOn(const core::Run& run, bool previews) {
        if (run.data->kind != core::Kind::Binary)
            return "One class is set against the rest here. Among more than two, the prediction is always the most "
                   "probable.";
        if (previews)
            return fmt::format("This is a preview. Scores, exports and models keep the run's threshold of {} until you "
                               "run with this one{}.",
                               core::formatRounded(core::thresholdOf(run).value),
                               run.experiment.decision.costs() ? ", in place of the costs" : "");
        if (run.experiment.decision.setsThreshold()) return core::decisionNote(run);
        return "The prediction is the more probable class. Move the slider to try another threshold, or have one "
               "chosen "
               "from what a false alarm and a miss cost (Settings > Decision).";
    }

    void forgetPreview() {
        m_previewClass = SIZE_MAX;
        m_preview = core::undefined;
    }

    void endPreview() {
        forgetPreview();
        invalidate();
    }

    void runWithPreview() {
        core::Experiment experiment = settingsOf(*m_run);
        experiment.decision = {.positive = m_run->data->classes[m_shown.positive], .threshold = m_shown.value};
        if (experiment.metric == core::Metric::ExpectedCost) experiment.metric.reset();
        session().setExperiment(experiment);
        session().run();
    }

    QComboBox* m_class;
    QComboBox* m_curves;
    QSlider* m_slider;
    QLabel* m_note;
    QPushButton* m_use;
    QPushButton* m_back;
    core::SharedRun m_run;
    core::Threshold m_shown;
    std::size_t m_previewClass = SIZE_MAX; ///< As in core::Scene, as is the next.
    double m_preview = core::undefined;
};

} // namespace

Page* makeThresholdPage(Session& session) {
    return new ThresholdPage(session);
}

} // namespace ui
