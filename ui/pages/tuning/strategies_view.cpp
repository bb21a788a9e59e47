#include "core/report/figures/tuning.h"
#include "ui/pages/tuning/views.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/widgets.h"

#include <QPushButton>
#include <QSpinBox>

namespace ui {
namespace {

namespace tuning = core::tuning;

/// Replays every strategy against the log.
class StrategiesView final : public TuningView {
public:
    explicit StrategiesView(Session& session)
        : m_job(session.jobs()),
          m_budget(makeCountBox("Trials", tuning::ReplaySettings{}.budget, 9999)),
          m_batch(makeCountBox("Batch", tuning::ReplaySettings{}.batch, 999)),
          m_runs(makeCountBox("Runs", tuning::ReplaySettings{}.runs, 999)),
          m_summary(makeLabel({}, "title", true)),
          m_notes(makeLabel({}, "note", true)),
          m_plot(new PlotView(session)),
          m_table(
              new SheetView(session, "Median trials to come near the best, and the fraction reached", "strategies")) {
        m_summary->setObjectName("replaySummary");
        m_notes->setObjectName("replayNotes");
        m_table->fitHeight(6);
        QPushButton* start = makeButton("Replay", [this] { replay(); }, "primary");
        start->setObjectName("replay");
        QHBoxLayout* head = makeRow({m_summary});
        head->setStretch(0, 1);
        for (QSpinBox* box : {m_budget, m_batch, m_runs})
            head->addLayout(makeRow({makeLabel(box->objectName(), "muted"), box}));
        head->addWidget(start);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->addLayout(head);
        layout->addWidget(m_notes);
        layout->addWidget(m_plot, 1);
        layout->addWidget(m_table);
        connect(&m_job, &Job::runningChanged, start, &QWidget::setDisabled);
        m_job.onFailure = [this](const Failure& failure) {
            invite(paragraphOf({failure.message.toStdString()}, subject()->log.source));
        };
    }

private:
    void present(bool continues) override {
        if (continues) return;
        m_job.stop();
        invite("Replay lets five search strategies tune again, with this log in the place of the device. Each sees a "
               "cost only by spending a trial on it.");
    }

    void invite(const QString& text) {
        m_summary->setText("How few trials would have found the best?");
        m_plot->setFigure(
            std::make_shared<const core::Figure>(core::Figure{.name = "replay", .caption = text.toStdString()}));
        m_notes->hide();
        m_table->hide();
    }

    void replay() {
        if (!subject()) return;
        const tuning::ReplaySettings settings{tuning::allStrategies(), std::size_t(m_budget->value()),
                                              std::size_t(m_batch->value()), std::size_t(m_runs->value()),
                                              subject()->seed};
        m_job.start(
            "Replaying",
            [asked = subject(), settings](const core::Control& control) {
                return tuning::replay(asked->log, asked->priors, settings, control);
            },
            [this](const tuning::Replay& result) { showResult(result); });
    }

    void showResult(const tuning::Replay& result) {
        m_summary->setText(qs(tuning::summaryOf(result)));
        m_notes->setText(paragraphOf(result.warnings, subject()->log.source));
        m_notes->setVisible(!result.warnings.empty());
        m_plot->setFigure(std::make_shared<const core::Figure>(core::replayFigure(result)));
        m_table->setSheet(tuning::summarySheet(result));
        m_table->show();
    }

    Job m_job;
    QSpinBox* m_budget;
    QSpinBox* m_batch;
    QSpinBox* m_runs;
    QLabel* m_summary;
    QLabel* m_notes;
    PlotView* m_plot;
    SheetView* m_table;
};

} // namespace

TuningView* makeStrategiesView(Session& session) {
    return new StrategiesView(session);
}

} // namespace ui
