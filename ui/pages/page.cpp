#include "ui/pages/page.h"

#include "ui/plots/plot_view.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

#include <QPushButton>

namespace ui {

Page::Page(Session& session, const QString& title) : m_session(session) {
    setObjectName(title);
    setAccessibleName(title);
    connect(&session, &Session::sourcesChanged, this, [this] { offerTasks({}); });
}

void Page::offerTasks(const TaskOffer& offer) {
    if (std::exchange(m_taskOffer, offer) != offer) emit taskOfferChanged();
}

std::optional<core::Kind> Page::kind() const {
    if (const std::optional<core::Scene> scene = m_session.scene()) return scene->run().data->kind;
    const core::SharedDataset& dataset = m_session.source().dataset;
    return dataset ? std::optional(dataset->kind) : std::nullopt;
}

void Page::invalidate() {
    if (!std::exchange(m_stale, true)) QMetaObject::invokeMethod(this, &Page::refreshIfStale, Qt::QueuedConnection);
}

void Page::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refreshIfStale();
}

void Page::refreshIfStale() {
    if (!m_stale || !isVisible()) return;
    m_stale = false;
    if (!m_session.isEmpty() && applies()) refresh();
}

RunPage::RunPage(Session& session, const QString& title)
    : Page(session, title),
      m_invitation(new QWidget),
      m_invitationText(makeLabel({}, "muted", true)),
      m_nextStep(makeButton(
          {},
          [&session] {
              if (session.source().problem.isEmpty())
                  session.run();
              else
                  emit session.pageRequested("Data");
          },
          "primary")),
      m_earlierData(makeLabel({}, "problem", true)),
      m_content(new QWidget),
      m_controls(makeRow({nullptr})),
      m_body(new QVBoxLayout(m_content)) {
    layOutInvitation(*m_invitation, m_invitationText, m_nextStep);
    m_body->setContentsMargins({});
    m_body->setSpacing(8);
    m_earlierData->setObjectName("earlierData");
    m_body->addWidget(m_earlierData);
    m_body->addLayout(m_controls);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->addWidget(m_invitation);
    layout->addWidget(m_content);
    m_content->hide();
    connect(&session, &Session::sceneChanged, this, &RunPage::invalidate);
    connect(&session, &Session::tableChanged, this, &RunPage::noteEarlierData);
    const auto inviteAgain = [this] {
        if (!this->session().scene()) invalidate();
    };
    connect(&session, &Session::runningChanged, this, inviteAgain);
    connect(&session, &Session::datasetChanged, this, inviteAgain);
}

void RunPage::addControl(const QString& label, QWidget* control) {
    auto* holder = new QWidget;
    QHBoxLayout* row = makeRow({makeLabel(label, "muted"), control});
    row->setContentsMargins(2, 0, 8, 0);
    holder->setLayout(row);
    control->setAccessibleName(label);
    m_controls->insertWidget(m_controls->count() - 1, holder);
}

PlotView* RunPage::makePlot(FigureMaker make) {
    return m_plots.emplace_back(new PlotView(session()), std::move(make)).first;
}

PlotView* RunPage::makePlot(std::string_view name) {
    return makePlot(m_registered.emplace_back(&core::figureNamed(name))->make);
}

bool RunPage::applies() const {
    return std::ranges::all_of(m_registered, [this](const core::FigureEntry* entry) { return entry->suits(kind()); });
}

void RunPage::noteEarlierData() {
    const std::optional<core::Scene> scene = session().scene();
    const core::SharedTable& newest = session().source().table;
    const bool isEarlier = scene && scene->run().data->source() != newest;
    m_earlierData->setVisible(isEarlier);
    if (!isEarlier) return;
    m_earlierData->setText(QString("⚠ This run is of an earlier version of the data, with %1. Run again for the "
                                   "present one, with %2.")
                               .arg(qs(core::counted(scene->run().data->source()->rows(), "row")),
                                    qs(core::counted(newest->rows(), "row"))));
}

void RunPage::refresh() {
    noteEarlierData();
    std::optional<core::Scene> scene = session().scene();
    m_invitation->setVisible(!scene);
    m_content->setVisible(scene.has_value());
    if (!scene) {
        offerTasks({});
        const QString& problem = session().source().problem;
        m_invitationText->setText(session().isRunning() ? "Training. This page fills in as folds finish."
                                  : !problem.isEmpty()  ? inWindowTerms(problem)
                                                        : "Nothing has been run on this data yet. A run trains a model "
                                                          "on some of the rows, and tests it on the others.");
        m_nextStep->setText(problem.isEmpty() ? "Run" : "Check the columns");
        m_nextStep->setVisible(!session().isRunning());
        return;
    }
    if (m_followsTask) {
        const core::Strings names = scene->run().tasks.size() > 1 ? scene->run().data->tasks.names : core::Strings{};
        offerTasks({names, scene->task && !names.empty() ? names.at(*scene->task) : "",
                    QString("All %1, weighted equally").arg(names.size())});
    } else {
        scene->task.reset();
    }
    present(*scene);
    for (const auto& [plot, maker] : m_plots)
        plot->compute([make = maker, shown = *scene](const core::Control&) { return make(shown); });
}

} // namespace ui
