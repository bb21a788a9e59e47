#include "core/io/related.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/pages/page.h"
#include "ui/pages/tuning/views.h"
#include "ui/widgets/form.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QFileInfo>
#include <QMenu>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>

namespace ui {
namespace {

namespace tuning = core::tuning;
using RelatedFiles = std::vector<core::RelatedFile>;

/// What the user has chosen for one source.
struct Choices {
    std::string task;        ///< Without one, the largest.
    RelatedFiles candidates; ///< One at most.
    RelatedFiles priors;
};

SharedSubject makeSubject(const core::Dataset& dataset, const Choices& choices, std::uint64_t seed,
                          const core::Control& control) {
    TuningSubject subject{.log = tuning::trialsOf(dataset, choices.task), .seed = seed};
    subject.log.warnings.clear(); // They are about the choice of task, which is in view here.
    subject.landscape = tuning::Landscape::of(subject.log, control);
    for (const core::RelatedFile& file : choices.candidates)
        subject.candidates = tuning::candidatesOf(file.table, file.roles, subject.log.task);
    for (const core::RelatedFile& file : choices.priors)
        core::append(subject.priors, tuning::trialsByTask(core::makeDataset(file.table, file.roles)));
    return std::make_shared<const TuningSubject>(std::move(subject));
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
          m_reading(session.jobs()),
          m_tasks(new QComboBox),
          m_candidates(makeFileButton("candidates", &Choices::candidates, "Choose a table of knobs, or a log…")),
          m_priors(makeFileButton("priors", &Choices::priors, "Add logs from other devices or sizes…")),
          m_problem(makeLabel({}, "problem", true)),
          m_stack(new QStackedWidget),
          m_views{makeSuggestionsView(session, m_candidates), makeStrategiesView(session), makeKnobsView(session)} {
        auto* tabs = new QTabBar;
        tabs->setObjectName("tuningViews");
        tabs->setAccessibleName("Tuning views");
        tabs->setDrawBase(false);
        tabs->setUsesScrollButtons(false);
        for (const char* title : {"Next trials", "Strategies", "Knobs"}) tabs->addTab(title);
        for (TuningView* view : m_views) m_stack->addWidget(view);
        m_tasks->setObjectName("tunedTask");
        m_tasks->setAccessibleName("Task");
        m_tasks->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_tasks->setMinimumContentsLength(20);
        m_problem->setObjectName("tuningProblem");
        m_problem->setAlignment(Qt::AlignCenter);
        m_problem->hide();
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->addLayout(makeRow({tabs, nullptr, m_tasks, m_priors}));
        layout->addWidget(m_problem, 1);
        layout->addWidget(m_stack, 1);
        connect(tabs, &QTabBar::currentChanged, m_stack, &QStackedWidget::setCurrentIndex);
        connect(m_tasks, &QComboBox::activated, this, [this] {
            choices().task = m_tasks->currentText().toStdString();
            startAfresh();
        });
        followSession();
    }

    [[nodiscard]] bool applies() const override {
        const core::SharedDataset& dataset = session().source().dataset;
        return dataset && dataset->kind == core::Kind::Ranking && !dataset->hasBlocks() && !dataset->table->sparse;
    }

private:
    void followSession() {
        m_preparing.onFailure = [this](const Failure& failure) {
            m_problem->setText(paragraphOf({failure.message.toStdString()}, session().source().table->location()));
            m_problem->show();
            m_stack->hide();
        };
        connect(&session(), &Session::sourcesChanged, this, [this] {
            if (m_paths == session().source().paths) return;
            m_paths = session().source().paths;
            m_reading.stop();
            startAfresh();
        });
        connect(&session(), &Session::datasetChanged, this, [this] {
            const core::SharedDataset& dataset = session().source().dataset;
            if (dataset && std::exchange(m_roles, dataset->roles) != m_roles) m_continues = false;
            invalidate();
        });
        connect(&session(), &Session::experimentChanged, this, [this] {
            if (std::exchange(m_seed, session().source().experiment.seed) != m_seed) startAfresh();
        });
    }

    Choices& choices() { return m_choices[m_paths]; }

    void startAfresh() {
        m_preparing.stop();
        m_continues = false;
        invalidate();
    }

    QPushButton* makeFileButton(const QString& name, RelatedFiles Choices::* files, const QString& invitation) {
        auto* button = new QPushButton;
        button->setObjectName(name);
        button->setMenu(new QMenu(button));
        const auto ask = [this, files, invitation] {
            askFilesToOpen(this, invitation.chopped(1), "All files (*)",
                           [this, files](const core::Strings& paths) { read(paths, files); });
        };
        const auto clear = [this, files] {
            (choices().*files).clear();
            startAfresh();
        };
        button->menu()->addAction(invitation, this, ask)->setObjectName("Choose " + name);
        button->menu()->addAction("Use none", this, clear)->setObjectName("Clear " + name);
        return button;
    }

    void read(const core::Strings& paths, RelatedFiles Choices::* files) {
        const bool arePriors = files == &Choices::priors;
        m_reading.start(
            arePriors ? "Reading the priors" : "Reading the candidates",
            [paths, arePriors, reading = session().source().reading, roles = m_roles](const core::Control& control) {
                RelatedFiles added;
                for (const std::string& path : std::span(paths).first(arePriors ? paths.size() : 1)) {
                    const core::RelatedFile& file =
                        added.emplace_back(core::readRelated(path, reading, roles, control));
                    // A file of no use is refused now, so that the page keeps what it has.
                    if (arePriors) (void)tuning::trialsByTask(core::makeDataset(file.table, file.roles));
                }
                return added;
            },
            [this, files, arePriors](const RelatedFiles& added) {
                if (!arePriors) (choices().*files).clear();
                core::append(choices().*files, added);
                core::Strings warnings;
                for (const core::RelatedFile& file : added) core::append(warnings, file.warnings);
                emit session().announced({qs(core::joined(warnings, " "))});
                startAfresh();
            });
    }

    void refresh() override {
        const core::SharedDataset dataset = session().source().dataset;
        m_candidates->setText(captionOf("Candidates", choices().candidates, "logged values"));
        m_priors->setText(captionOf("Priors", choices().priors, "none"));
        m_tasks->setVisible(dataset->tasks.names.size() > 1);
        m_preparing.start(
            {},
            [dataset, chosen = choices(), seed = m_seed](const core::Control& control) {
                return makeSubject(*dataset, chosen, seed, control);
            },
            [this, dataset](const SharedSubject& subject) { present(*dataset, subject); });
    }

    void present(const core::Dataset& dataset, const SharedSubject& subject) {
        QStringList names;
        for (const std::string& name : dataset.tasks.names) names << qs(name);
        Form::setItems(m_tasks, names, qs(subject->log.task));
        m_tasks->setToolTip(literalTip(m_tasks->currentText()));
        choices().task = subject->log.task; // It stays in view when another outgrows it.
        const bool continues = std::exchange(m_continues, true);
        for (TuningView* view : m_views) view->setSubject(subject, continues);
        m_problem->hide();
        m_stack->show();
    }

    Job m_preparing;
    Job m_reading;
    QComboBox* m_tasks;
    QPushButton* m_candidates;
    QPushButton* m_priors;
    QLabel* m_problem;
    QStackedWidget* m_stack;
    std::array<TuningView*, 3> m_views;
    std::map<core::Strings, Choices> m_choices; ///< By the source's files.
    // What the views' subject was made from, apart from the trials, and whether all that still holds.
    core::Strings m_paths;
    core::Roles m_roles;
    std::uint64_t m_seed = 0;
    bool m_continues = false;
};

} // namespace

Page* makeTuningPage(Session& session) {
    return new TuningPage(session);
}

} // namespace ui
