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

/// A source's replay, which goes on and stays while another source is in view.
struct SourceReplay {
    explicit SourceReplay(Jobs& jobs) : job(jobs) {}

    Job job;
    TuningSetup setup;
    std::optional<tuning::Replay> result;
    QString failure;
};

/// Replays every strategy against the log.
class StrategiesView final : public TuningView {
public:
    explicit StrategiesView(Session& session)
        : m_session(session),
          m_budget(makeCountBox("Trials", tuning::ReplaySettings{}.budget, 9999)),
          m_batch(makeCountBox("Batch", tuning::ReplaySettings{}.batch, 999)),
          m_runs(makeCountBox("Runs", tuning::ReplaySettings{}.runs, 999)),
          m_start(makeButton(
              "Replay", [this] { replay(); }, "primary")),
          m_summary(makeLabel({}, "title", true)),
          m_notes(makeLabel({}, "note", true)),
          m_plot(new PlotView(session)),
          m_table(
              new SheetView(session, "Median trials to come near the best, and the fraction reached", "strategies")) {
        m_summary->setObjectName("replaySummary");
        m_notes->setObjectName("replayNotes");
        m_table->fitHeight(6);
        m_start->setObjectName("replay");
        QHBoxLayout* head = makeRow({m_summary});
        head->setStretch(0, 1);
        for (QSpinBox* box : {m_budget, m_batch, m_runs})
            head->addLayout(makeRow({makeLabel(box->objectName(), "muted"), box}));
        head->addWidget(m_start);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->addLayout(head);
        layout->addWidget(m_notes);
        layout->addWidget(m_plot, 1);
        layout->addWidget(m_table);
        connect(&session, &Session::workChanged, this, [this] {
            std::erase_if(m_replays, [this](const auto& entry) { return !m_session.source(entry.first).table; });
        });
    }

private:
    void present(bool continues) override {
        if (continues) return;
        const TuningSetup& setup = subject()->setup;
        if (m_replays.contains(setup.source) && m_replays.at(setup.source).setup != setup)
            m_replays.erase(setup.source);
        if (const auto [entry, isNew] = m_replays.try_emplace(setup.source, m_session.jobs()); isNew) {
            entry->second.setup = setup;
            connect(&entry->second.job, &Job::finished, this, [this, source = setup.source] {
                if (source == subject()->setup.source) showOutcome();
            });
        }
        showOutcome();
    }

    void showOutcome() {
        const SourceReplay& own = m_replays.at(subject()->setup.source);
        m_start->setEnabled(!own.job.isRunning());
        if (own.result)
            showResult(*own.result);
        else if (!own.failure.isEmpty())
            invite(own.failure);
        else
            invite("Press Replay to race five search strategies. Nothing is measured: each trial looks up its cost in "
                   "this log.");
    }

    void invite(const QString& text) {
        m_summary->setText("How few trials would have found the best?");
        m_plot->setFigure(
            std::make_shared<const core::Figure>(core::Figure{.name = "replay", .caption = text.toStdString()}));
        m_notes->hide();
        m_table->hide();
    }

    void replay() {
        if (!subject() || !m_replays.contains(subject()->setup.source)) return;
        const tuning::ReplaySettings settings{tuning::allStrategies(), std::size_t(m_budget->value()),
                                              std::size_t(m_batch->value()), std::size_t(m_runs->value()),
                                              subject()->setup.seed};
        SourceReplay& own = m_replays.at(subject()->setup.source);
        own.job.onFailure = [&own, log = subject()->log.source](const Failure& failure) {
            own.result.reset();
            own.failure = paragraphOf({failure.message.toStdString()}, log);
        };
        m_start->setEnabled(false);
        own.job.start(
            "Replaying",
            [asked = subject(), settings](const core::Control& control) {
                return tuning::replay(asked->log, asked->priors, settings, control);
            },
            [&own](tuning::Replay result) { own.result = std::move(result); });
    }

    void showResult(const tuning::Replay& result) {
        m_summary->setText(qs(tuning::summaryOf(result)));
        m_notes->setText(paragraphOf(result.warnings, subject()->log.source));
        m_notes->setVisible(!result.warnings.empty());
        m_plot->setFigure(std::make_shared<const core::Figure>(core::replayFigure(result)));
        m_table->setSheet(tuning::summarySheet(result));
        m_table->show();
    }

    Session& m_session;
    std::map<SourceId, SourceReplay> m_replays;
    QSpinBox* m_budget;
    QSpinBox* m_batch;
    QSpinBox* m_runs;
    QPushButton* m_start;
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
