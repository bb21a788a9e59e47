#include "core/validation/faults.h"
#include "ui/pages/debug/finding_card.h"
#include "ui/pages/debug/stage_strip.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/scrolling_column.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QPushButton>
#include <QTableView>

#include <fmt/core.h>

namespace ui {
namespace {

/// Findings, and the table that they are about.
struct Report {
    std::shared_ptr<const core::Findings> findings;
    core::SharedTable table;
    std::optional<core::InjectedFault> fault;
};

class DebugPage final : public Page {
public:
    explicit DebugPage(Session& session)
        : Page(session, "Debug"),
          m_injection(session.jobs()),
          m_strip(new StageStrip),
          m_status(makeLabel({}, "title", true)),
          m_run(makeButton(
              "Run in debug mode", [&session] { session.runInDebugMode(); }, "link")),
          m_faults(new QComboBox),
          m_faultText(makeLabel({}, "note", true)),
          m_list(new SheetView(session, "Findings", "findings")),
          m_card(new FindingCard(session)),
          m_ranges(new PlotView(session)),
          m_values(new PlotView(session)),
          m_operations(new SheetView(session, "Last operations", "last_operations")) {
        layOut();
        followList();
        m_injection.onFailure = [this](const Failure& failure) {
            emit this->session().announced({failure.message, true});
        };
        connect(&session, &Session::sceneChanged, this, &DebugPage::invalidate);
        connect(&session, &Session::runningChanged, this, &DebugPage::invalidate);
        connect(&session, &Session::findingsChanged, this, [this] {
            m_injection.stop();
            const Source& source = this->session().source();
            setReport({std::make_shared<const core::Findings>(source.findings), source.table});
        });
    }

private:
    QFrame* makeHead() {
        m_status->setObjectName("debugStatus");
        m_run->setObjectName("runInDebugMode");
        m_faults->setObjectName("fault");
        m_faults->setAccessibleName("Fault to inject");
        connect(m_faults, &QComboBox::currentIndexChanged, this,
                [this] { m_faultText->setText(qs(core::infoOf(chosenFault()).description)); });
        for (std::size_t index = 0; index < core::injectedFaultNames.words.size(); ++index)
            m_faults->addItem(qs(core::infoOf(core::InjectedFault(index)).title));
        QPushButton* button = makeButton("Inject", [this] { inject(); });
        button->setObjectName("inject");
        button->setToolTip(
            "Run with this fault, and see how the checks find it. Your data and settings stay as they are.");

        QFrame* card = makeCard();
        auto* column = static_cast<QBoxLayout*>(card->layout());
        column->setContentsMargins(12, 8, 12, 8);
        QHBoxLayout* status = makeRow({m_status, m_run});
        status->setStretch(0, 1);
        QHBoxLayout* teaching = makeRow({makeLabel("Try a fault", "muted"), m_faults, button, m_faultText});
        teaching->setStretch(3, 1);
        column->addLayout(status);
        column->addWidget(m_strip);
        column->addLayout(teaching);
        return card;
    }

    void layOut() {
        m_list->fitHeight(4);
        m_operations->fitHeight(10);
        for (PlotView* plot : {m_ranges, m_values}) plot->setMinimumHeight(280);
        auto* scroll = new QScrollArea;
        QVBoxLayout* column = makeScrollingColumn(*scroll);
        for (QWidget* part : std::initializer_list<QWidget*>{makeHead(), m_list, m_card}) column->addWidget(part);
        auto* plots = new QHBoxLayout;
        for (PlotView* plot : {m_ranges, m_values}) plots->addWidget(plot, 1);
        column->addLayout(plots);
        column->addWidget(m_operations);
        column->addStretch(1);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(0, 8, 0, 0);
        layout->addWidget(scroll);
    }

    /// The arrow keys move between findings, and a click or Enter goes on to the cell.
    void followList() {
        QTableView* view = m_list->view();
        view->setSelectionMode(QAbstractItemView::SingleSelection);
        connect(view->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
                [this](const QModelIndex& index) {
                    if (index.isValid()) present(findingAt(index));
                });
        for (const auto signal : {&QTableView::clicked, &QTableView::activated})
            connect(view, signal, this, [this](const QModelIndex& index) {
                if (const core::Location cell = findingAt(index).location; cell.line > 0)
                    emit session().cellRequested(cell);
            });
    }

    [[nodiscard]] const core::Finding& findingAt(const QModelIndex& index) const {
        return m_listed.findings->at(m_list->model().sheetRow(index.row()));
    }

    [[nodiscard]] core::InjectedFault chosenFault() const { return core::InjectedFault(m_faults->currentIndex()); }

    void inject() {
        core::Experiment experiment = session().source().experiment;
        experiment.debug = true;
        experiment.given = {};
        experiment.learningCurves = experiment.compareSplits = false;
        emit session().announced({});
        m_injection.start(
            "Running with a fault",
            [fault = chosenFault(), table = session().source().table, experiment](const core::Control& control) {
                const core::FaultyRun faulty = core::inject(fault, table, experiment);
                return Report{std::make_shared<const core::Findings>(faulty.findings(control)), faulty.table, fault};
            },
            [this](Report report) {
                if (report.findings->empty())
                    emit session().announced({"No check objected: the run survived this fault."});
                setReport(std::move(report));
            });
    }

    void setReport(Report report) {
        m_report = std::move(report);
        invalidate();
    }

    void refresh() override {
        const core::Findings& findings = *m_report.findings;
        const std::optional<core::Scene> scene = session().scene();
        const bool passed = scene && scene->run().experiment.debug && !session().isRunning();
        m_strip->setStates(!findings.empty() ? core::stageStates(findings)
                           : passed          ? core::stageStates(scene->run())
                                             : core::StageStates{});
        m_status->setText(status(passed ? scene->current.caption() : ""));
        if (std::exchange(m_listed, m_report).findings == m_report.findings) return;
        m_list->setSheet({}); // Drops a sorted order at once, which would point into the earlier findings.
        m_list->setSheet(core::findingsSheet(
            m_listed.findings, [](const std::string& message) { return inWindowTerms(qs(message)).toStdString(); }));
        m_list->setVisible(findings.size() > 1 || (!findings.empty() && findings.front().location.line > 0));
        for (QWidget* part : std::initializer_list<QWidget*>{m_card, m_ranges, m_values, m_operations}) part->hide();
        if (!findings.empty()) present(findings.front());
    }

    /// `passedRun` names the current run, if that was made in debug mode.
    [[nodiscard]] QString status(const std::string& passedRun) const {
        const std::string found = core::counted(m_report.findings->size(), "finding");
        if (m_report.fault && !m_report.findings->empty())
            return qs(fmt::format("{}, injected into a copy: {}.", core::infoOf(*m_report.fault).title, found));
        if (!m_report.findings->empty()) return qs(fmt::format("The run stopped with {}.", found));
        if (session().isRunning()) return "Running…";
        if (!passedRun.empty()) return qs(fmt::format("Run {} passed every check.", core::inQuotes(passedRun)));
        return "Debug mode finds the step at which a NaN (not a number) or an array of the wrong shape first appears.";
    }

    void present(const core::Finding& finding) {
        m_card->setFinding(finding);
        m_card->show();
        const auto draw = [](PlotView* plot, core::Figure figure) {
            plot->setVisible(!figure.isEmpty());
            plot->setFigure(std::make_shared<const core::Figure>(std::move(figure)));
        };
        // Evidence is of bounded size, so none of this needs a worker.
        draw(m_ranges, core::rangeFigure(finding));
        draw(m_values, core::valuesFigure(finding, *m_listed.table));
        m_operations->setVisible(finding.evidence && !finding.evidence->operations.empty());
        m_operations->setSheet(core::operationsSheet(finding));
    }

    Job m_injection;
    Report m_report{std::make_shared<const core::Findings>()};
    Report m_listed; ///< What the widgets show, which lags behind while the page is hidden.
    StageStrip* m_strip;
    QLabel* m_status;
    QPushButton* m_run;
    QComboBox* m_faults;
    QLabel* m_faultText;
    SheetView* m_list;
    FindingCard* m_card;
    PlotView* m_ranges;
    PlotView* m_values;
    SheetView* m_operations;
};

} // namespace

Page* makeDebugPage(Session& session) {
    return new DebugPage(session);
}

} // namespace ui
