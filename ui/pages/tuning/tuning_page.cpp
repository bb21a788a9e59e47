#include "core/tuning/inputs.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/pages/log_problem.h"
#include "ui/pages/page.h"
#include "ui/pages/tuning/views.h"
#include "ui/widgets/widgets.h"

#include <QFileInfo>
#include <QMenu>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>

namespace ui {
namespace {

namespace tuning = core::tuning;
using RelatedFiles = std::vector<core::RelatedFile>;
SharedSubject makeSubject(const core::Dataset& dataset, const core::TuningChoices& choices,
                          const core::ReadOptions& reading, const TuningSetup& setup, const core::Control& control) {
    tuning::TuningFiles files{.task = choices.task,
                              .priors = choices.priors,
                              .textColumns = reading.textColumns,
                              .missingWords = reading.missingWords};
    if (!choices.candidates.empty()) files.candidates = choices.candidates.front();
    tuning::SuggestRequest request = tuning::assemble(&dataset, files);
    TuningSubject subject{std::move(*request.log), {}, std::move(request.candidates), std::move(request.priors), setup};
    subject.setup.task = subject.log.task;
    subject.log.warnings.clear(); // They are about the choice of task, which is in view here.
    subject.landscape = tuning::Landscape::of(subject.log, control);
    return std::make_shared<const TuningSubject>(std::move(subject));
}

/// Without its task, which is known once the log has been looked at.
TuningSetup setupOf(const Source& source) {
    TuningSetup setup{.source = source.id, .roles = source.dataset->roles, .seed = source.experiment.seed};
    for (const RelatedFiles* files : {&source.tuning.candidates, &source.tuning.priors})
        for (const core::RelatedFile& file : *files) setup.relatedTables.push_back(file.table);
    return setup;
}

QString captionOf(const QString& subject, const RelatedFiles& files, const QString& without) {
    if (files.empty()) return subject + ": " + without;
    if (files.size() > 1) return QString("%1: %2 logs").arg(subject).arg(files.size());
    const QString name = QFileInfo(qs(files.front().table->sources.front().path)).fileName();
    return subject + ": " + literalCaption(name.size() > 22 ? name.left(21) + "…" : name);
}

class TuningPage final : public Page {
public:
    explicit TuningPage(Session& session)
        : Page(session, "Tuning"),
          m_preparing(session.jobs()),
          m_candidates(
              makeFileButton("candidates", &core::TuningChoices::candidates, "Choose a table of knobs, or a log…")),
          m_priors(makeFileButton("priors", &core::TuningChoices::priors, "Add logs from other devices or sizes…")),
          m_problem(new LogProblem(session, "tuningProblem")),
          m_stack(new QStackedWidget),
          m_views{makeSuggestionsView(session, m_candidates), makeStrategiesView(session), makeKnobsView(session)} {
        auto* tabs = new QTabBar;
        tabs->setObjectName("tuningViews");
        tabs->setAccessibleName("Tuning views");
        tabs->setDrawBase(false);
        tabs->setUsesScrollButtons(false);
        for (const char* title : {"Next trials", "Strategies", "Knobs"}) tabs->addTab(title);
        for (TuningView* view : m_views) m_stack->addWidget(view);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->addLayout(makeRow({tabs, nullptr, m_priors}));
        layout->addWidget(m_problem, 1);
        layout->addWidget(m_stack, 1);
        connect(tabs, &QTabBar::currentChanged, m_stack, &QStackedWidget::setCurrentIndex);
        m_priors->setToolTip("Logs of the same program on other devices or sizes, which give the search a head start");
        m_candidates->setToolTip("The configurations that the next trials are chosen from");
        followSession();
    }

    [[nodiscard]] bool applies() const override {
        const core::SharedDataset& dataset = session().source().dataset;
        return dataset && dataset->kind == core::Kind::Ranking && !dataset->hasBlocks() && !dataset->table->sparse;
    }

private:
    void followSession() {
        m_preparing.onFailure = [this](const Failure& failure) {
            m_problem->explain(failure);
            m_stack->hide();
        };
        connect(&session(), &Session::tuningChanged, this, &TuningPage::startAfresh);
        connect(&session(), &Session::taskChanged, this, &TuningPage::startAfresh);
        connect(&session(), &Session::datasetChanged, this, &TuningPage::invalidate);
        connect(&session(), &Session::experimentChanged, this, [this] {
            if (std::exchange(m_seed, session().source().experiment.seed) != m_seed) startAfresh();
        });
    }

    [[nodiscard]] const core::TuningChoices& choices() const { return session().source().tuning; }

    void startAfresh() {
        m_preparing.stop();
        invalidate();
    }

    QPushButton* makeFileButton(const QString& name, RelatedFiles core::TuningChoices::* files,
                                const QString& invitation) {
        auto* button = new QPushButton;
        button->setObjectName(name);
        button->setMenu(new QMenu(button));
        const auto ask = [this, files, invitation] {
            askFilesToOpen(this, invitation.chopped(1), "All files (*)", [this, files](const core::Strings& paths) {
                if (files == &core::TuningChoices::priors)
                    session().addPriors(paths);
                else
                    session().setCandidates(paths.front());
            });
        };
        const auto clear = [this, files] {
            core::TuningChoices fewer = choices();
            (fewer.*files).clear();
            session().setTuning(fewer);
        };
        button->menu()->addAction(invitation, this, ask)->setObjectName("Choose " + name);
        button->menu()->addAction("Use none", this, clear)->setObjectName("Clear " + name);
        return button;
    }

    void refresh() override {
        const core::SharedDataset dataset = session().source().dataset;
        // Other roles, or a file that was written anew, may have other tasks.
        if (std::ranges::count(dataset->tasks.names, choices().task) == 0) session().rememberTunedTask({});
        m_candidates->setText(captionOf("Candidates", choices().candidates, "logged values"));
        m_priors->setText(captionOf("Priors", choices().priors, "none"));
        // Also where this task fails, so that another can be chosen.
        offerTasks({dataset->tasks.names, choices().task, choices().task.empty() ? "The largest" : ""});
        m_preparing.start(
            {},
            [dataset, chosen = choices(), reading = session().source().provenance.reading,
             setup = setupOf(session().source())](const core::Control& control) {
                return makeSubject(*dataset, chosen, reading, setup, control);
            },
            [this, dataset](const SharedSubject& subject) { present(*dataset, subject); });
    }

    void present(const core::Dataset& dataset, const SharedSubject& subject) {
        offerTasks({dataset.tasks.names, subject->log.task});
        session().rememberTunedTask(subject->log.task); // It stays in view when another outgrows it.
        for (TuningView* view : m_views) view->setSubject(subject);
        m_problem->hide();
        m_stack->show();
    }

    Job m_preparing;
    QPushButton* m_candidates;
    QPushButton* m_priors;
    LogProblem* m_problem;
    QStackedWidget* m_stack;
    std::array<TuningView*, 3> m_views;
    std::uint64_t m_seed = 0;
};

} // namespace

Page* makeTuningPage(Session& session) {
    return new TuningPage(session);
}

} // namespace ui
