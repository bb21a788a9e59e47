#include "core/report/figures/comparison.h"
#include "core/search/leaderboard.h"
#include "core/validation/decision.h"
#include "ui/dialogs/sweep_dialog.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/shell/comparing.h"
#include "ui/shell/studies.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/form.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/scrolling_column.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QPushButton>

namespace ui {
namespace {

/// All that the page shows, as a worker makes it.
struct Comparison {
    core::Leaderboard board;
    core::SharedFigure differences;
    core::SharedFigure sweep; ///< Null if there is none.
};

/// The current run's sweep or, if it is in none, the last.
core::SharedFigure sweepOf(const std::vector<RunEntry>& runs, const core::SharedRun& current, core::Metric metric) {
    const std::vector<RunEntry>* chosen = nullptr;
    const std::vector<std::vector<RunEntry>> sweeps = core::sweepsAmong(runs);
    for (const std::vector<RunEntry>& sweep : sweeps) {
        if (sweep.front().run->scores.contains(metric)) chosen = &sweep;
        if (std::ranges::count(sweep, current, &RunEntry::run) > 0) break;
    }
    return chosen ? std::make_shared<const core::Figure>(core::sweepFigure(*chosen, metric)) : nullptr;
}

class ComparePage final : public RunPage {
public:
    explicit ComparePage(Session& session)
        : RunPage(session, "Compare"),
          m_job(session.jobs()),
          m_metrics(new QComboBox),
          m_against(new QComboBox),
          m_verdict(makeLabel({}, "verdict", true)),
          m_note(makeLabel({}, "muted", true)),
          m_choose(makeButton({}, [this] { chooseReference(); })),
          m_start(makeButton(
              "Compare models", [&session] { compareModels(session); }, "primary")),
          m_table(new SheetView(session, "Leaderboard", "leaderboard")),
          m_plots(new QWidget),
          m_differences(new PlotView(session)),
          m_sweep(new PlotView(session)) {
        addChoices();
        auto* scroll = new QScrollArea;
        QVBoxLayout* column = makeScrollingColumn(*scroll);
        column->addWidget(makeVerdictCard());
        m_table->fitHeight(13);
        column->addWidget(m_table);
        QHBoxLayout* plots = makeRow({});
        for (PlotView* plot : {m_sweep, m_differences}) {
            plot->setMinimumHeight(240);
            plot->hide();
            plots->addWidget(plot, 1);
        }
        plots->setContentsMargins({});
        m_plots->setLayout(plots);
        column->addWidget(m_plots, 100);
        column->addStretch(1);
        body()->addWidget(scroll, 1);
        connect(&session, &Session::runningChanged, this, &ComparePage::invalidate);
    }

private:
    void addChoices() {
        m_metrics->setObjectName("comparedMetric");
        m_metrics->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        addControl("Rank by", m_metrics);
        connect(m_metrics, &QComboBox::activated, this, [this](int index) {
            core::Experiment experiment = session().source().experiment;
            experiment.metric = m_listedMetrics.at(index);
            session().setExperiment(experiment);
        });
        m_against->setObjectName("against");
        m_against->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_against->setMinimumContentsLength(24);
        addControl("Against", m_against);
        connect(m_against, &QComboBox::activated, this, [this](int index) {
            m_reference = index == 0 ? "" : session().source().runs.at(index - 1).name;
            invalidate();
        });
    }

    QFrame* makeVerdictCard() {
        QFrame* card = makeCard();
        m_verdict->setObjectName("comparison");
        m_note->setObjectName("comparisonNote");
        for (QLabel* label : {m_verdict, m_note}) {
            label->setTextInteractionFlags(Qt::TextSelectableByMouse);
            card->layout()->addWidget(label);
        }
        QPushButton* sweep = makeButton("Sweep a setting…", [this] { askAndSweep(session(), this); });
        QPushButton* copy =
            makeButton("Copy the chosen run as a command", [this] { copyAsCommand(session(), this); }, "link");
        m_start->setObjectName("startComparing");
        sweep->setObjectName("startSweep");
        copy->setObjectName("copyCommand");
        m_choose->setObjectName("chooseReference");
        m_choose->setToolTip(
            "Shows this run on every page, and puts its settings in the panel, for Run and Predict to use");
        m_choose->hide();
        static_cast<QBoxLayout*>(card->layout())->addLayout(makeRow({m_start, m_choose, sweep, copy, nullptr}));
        return card;
    }

    core::Metric listMetrics(const core::Run& run) {
        const core::Metric chosen = run.headline();
        const auto titleOf = [&](core::Metric metric) { return qs(core::titleOf(metric, run.experiment.model.at)); };
        QStringList titles;
        m_listedMetrics = core::metricsOf(run.data->kind, run.experiment.decision);
        for (const core::Metric metric : m_listedMetrics) titles << titleOf(metric);
        Form::setItems(m_metrics, titles, titleOf(chosen));
        for (int index = 0; index < m_metrics->count(); ++index)
            m_metrics->setItemData(index, literalTip(qs(core::infoOf(m_listedMetrics[index]).meaning)),
                                   Qt::ToolTipRole);
        m_metrics->setToolTip(m_metrics->currentData(Qt::ToolTipRole).toString());
        return chosen;
    }

    /// Returns the position of the run that the user chose, unless that is "the best".
    std::optional<std::size_t> listRuns(const std::vector<RunEntry>& runs) {
        QStringList names{"the best run"};
        for (const RunEntry& entry : runs) names << qs(entry.caption());
        Form::setItems(m_against, names, {});
        const auto chosen = std::ranges::find(runs, m_reference, &RunEntry::name);
        if (chosen == runs.end()) return std::nullopt;
        m_against->setCurrentIndex(int(chosen - runs.begin()) + 1);
        return chosen - runs.begin();
    }

    void present(core::Scene& scene) override {
        const std::vector<RunEntry>& runs = session().source().runs;
        const core::Metric metric = listMetrics(scene.run());
        const std::optional<std::size_t> reference = listRuns(runs);
        if (runs.empty()) {
            m_job.stop();
            invite();
            m_table->hide();
            m_plots->hide();
            return;
        }
        m_job.start(
            {},
            [runs, reference, metric, current = scene.current.run](const core::Control& control) {
                const std::size_t against = reference ? *reference : core::bestRun(runs, metric, current.get());
                const core::Leaderboard board = core::compareRuns(runs, against, metric, control);
                return Comparison{board, std::make_shared<const core::Figure>(core::differencesFigure(board)),
                                  sweepOf(runs, current, metric)};
            },
            [this](const Comparison& comparison) { display(comparison); });
    }

    void chooseReference() {
        const std::vector<RunEntry>& runs = session().source().runs;
        const auto found = std::ranges::find(runs, m_shownReference, &RunEntry::colour);
        if (found != runs.end()) session().showRun(found - runs.begin());
    }

    void invite() {
        m_start->setVisible(!session().isRunning() && !session().source().experiment.judgesGiven());
        m_choose->hide();
        m_verdict->setText("There is only one run so far, and a comparison needs two.");
        m_note->setText("Press Compare models, or let a sweep try several values. Or change the model, a parameter "
                        "or the features, keep the folds, and press Run.");
    }

    void display(const Comparison& comparison) {
        m_verdict->setText(inWindowTerms(qs(comparison.board.verdict())));
        m_note->setText(qs(comparison.board.caveat()));
        const core::NamedRun& reference = comparison.board.reference;
        m_shownReference = reference.colour;
        m_choose->setText(literalCaption(qs("Choose " + core::inQuotes(reference.caption()))));
        const std::optional<core::Scene> scene = session().scene();
        m_choose->setVisible(scene && scene->current.run != reference.run);
        m_start->hide();
        if (comparison.board.rivals.empty()) invite();
        if (session().isRunning())
            m_note->setText("More runs are under way. Each joins the leaderboard as it finishes.");
        m_table->setSheet(core::leaderboardSheet(comparison.board));
        m_table->show();
        m_differences->setFigure(comparison.differences);
        m_differences->setVisible(!comparison.differences->isEmpty());
        // A sweep is best read from its curve, and anything else from the table.
        static_cast<QBoxLayout*>(m_table->parentWidget()->layout())->insertWidget(comparison.sweep ? 2 : 1, m_table);
        if (comparison.sweep) m_sweep->setFigure(comparison.sweep);
        m_sweep->setVisible(comparison.sweep != nullptr);
        m_plots->setVisible(comparison.sweep || !comparison.differences->isEmpty());
        const int lines = 11 + 2 * int(comparison.differences->y.labels.size());
        m_plots->setMaximumHeight(comparison.sweep ? QWIDGETSIZE_MAX : std::max(240, lines * fontMetrics().height()));
    }

    Job m_job;
    QComboBox* m_metrics;
    QComboBox* m_against;
    QLabel* m_verdict;
    QLabel* m_note;
    QPushButton* m_choose;
    QPushButton* m_start;
    SheetView* m_table;
    QWidget* m_plots;
    PlotView* m_differences;
    PlotView* m_sweep;
    std::vector<core::Metric> m_listedMetrics;
    core::ColourIndex m_shownReference = 0;
    std::string m_reference; ///< The name of the run that the user chose, if any.
};

} // namespace

Page* makeComparePage(Session& session) {
    return new ComparePage(session);
}

} // namespace ui
