#include "core/report/figures/tuning.h"
#include "core/tuning/suggest.h"
#include "ui/pages/tuning/views.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/widgets.h"

#include <QSpinBox>

namespace ui {
namespace {

namespace tuning = core::tuning;

/// What to measure next, above the search so far.
class SuggestionsView final : public TuningView {
public:
    SuggestionsView(Session& session, QWidget* candidatesButton)
        : m_job(session.jobs()),
          m_best(new BestConfiguration),
          m_count(makeCountBox("Suggestions", tuning::SuggestRequest{}.count, tuning::mostSuggestions)),
          m_summary(makeLabel({}, "title", true)),
          m_notes(makeLabel({}, "note", true)),
          m_table(new SheetView(session, "Measure these next", "suggestions")),
          m_progress(new PlotView(session)) {
        m_summary->setObjectName("suggestionsSummary");
        m_notes->setObjectName("suggestionsNotes");
        m_table->fitHeight(5);
        m_table->hide();
        QHBoxLayout* head = makeRow({m_summary, makeLabel("Suggestions", "muted"), m_count, candidatesButton});
        head->setStretch(0, 1);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->addWidget(m_best);
        layout->addLayout(head);
        layout->addWidget(m_notes);
        layout->addWidget(m_table);
        layout->addWidget(m_progress, 1);
        connect(m_count, &QSpinBox::valueChanged, this, [this] { suggest(); });
        connect(&m_job, &Job::stopped, this, [this] { showNoBatch("Stopped.", {}); });
        m_job.onFailure = [this](const Failure& failure) {
            showNoBatch("No suggestions.", {failure.message.toStdString()});
        };
    }

private:
    void present(bool continues) override {
        const tuning::Landscape& landscape = subject()->landscape;
        m_best->present(qs(landscape.summary), qs(landscape.bestKnobs), qs(landscape.bestJson));
        m_progress->compute(
            [shown = subject()](const core::Control&) { return core::progressFigure(shown->landscape); });
        if (!continues) showNoBatch("Looking for the next trials…", {});
        // A log that grows faster than a batch is planned would otherwise never get one.
        if (!continues || !m_job.isRunning()) suggest();
    }

    void suggest() {
        if (!subject()) return;
        m_job.start(
            "Suggesting",
            [asked = subject(), count = std::size_t(m_count->value())](const core::Control& control) {
                return tuning::suggest({asked->log, asked->candidates, asked->priors, count, asked->setup.seed},
                                       control);
            },
            [this, asked = subject()](const tuning::Suggestions& suggestions) {
                showBatch(suggestions);
                if (asked != subject()) suggest();
            });
    }

    void showBatch(const tuning::Suggestions& suggestions) {
        if (suggestions.batch.empty()) {
            showNoBatch(qs(tuning::summaryOf(suggestions)),
                        {"List other candidates, or see under Strategies how few trials would have found the best."});
            return;
        }
        explain(qs(tuning::summaryOf(suggestions)), suggestions.warnings);
        m_table->setSheet(tuning::readableSheet(suggestions));
        m_table->setSavedSheet(tuning::suggestionsSheet(suggestions));
        m_table->show();
    }

    void showNoBatch(const QString& summary, const core::Strings& notes) {
        explain(summary, notes);
        m_table->hide();
    }

    void explain(const QString& summary, const core::Strings& notes) {
        m_summary->setText(summary);
        m_notes->setText(paragraphOf(notes, subject()->log.source));
        m_notes->setVisible(!notes.empty());
    }

    Job m_job;
    BestConfiguration* m_best;
    QSpinBox* m_count;
    QLabel* m_summary;
    QLabel* m_notes;
    SheetView* m_table;
    PlotView* m_progress;
};

} // namespace

TuningView* makeSuggestionsView(Session& session, QWidget* candidatesButton) {
    return new SuggestionsView(session, candidatesButton);
}

} // namespace ui
