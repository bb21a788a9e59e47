#include "ui/pages/best/answer_view.h"

#include "core/tuning/analysis/task_weights.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

#include <QFileInfo>
#include <QMenu>
#include <QPushButton>

#include <fmt/core.h>

namespace ui {

AnswerView::AnswerView(Session& session)
    : m_session(session),
      m_job(session.jobs()),
      m_reading(session.jobs()),
      m_answer(makeLabel({}, "title", true)),
      m_warnings(makeLabel({}, "problem", true)),
      m_controls(makeRow({m_answer})),
      m_invitation(new QWidget),
      m_invitationText(makeLabel({}, "muted", true)),
      m_nextStep(makeButton(
          {}, [this] { m_takeStep(); }, "primary")),
      m_cards(new QWidget),
      m_body(new QVBoxLayout(m_cards)) {
    m_answer->setObjectName("answer");
    m_answer->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_warnings->setObjectName("answerWarnings");
    m_warnings->hide();
    m_controls->setStretch(0, 1);
    m_controls->setContentsMargins(10, 0, 0, 0);
    m_warnings->setContentsMargins(10, 0, 0, 0);
    m_invitationText->setObjectName("invitation");
    layOutInvitation(*m_invitation, m_invitationText, m_nextStep);
    m_invitation->hide();
    m_body->setContentsMargins({});
    m_body->setSpacing(8);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(m_controls);
    layout->addWidget(m_warnings);
    layout->addWidget(m_invitation, 1);
    layout->addWidget(m_cards, 1);
    layout->addStretch();
    m_job.onFailure = [this](const Failure& failure) {
        inviteToColumns(inWindowTerms(withoutFile(failure.message.toStdString(), m_log->table().location())));
    };
    connect(&session, &Session::tuningChanged, this, &AnswerView::invalidate);
    connect(&session, &Session::taskChanged, this, [this] {
        if (isVisible() && m_log)
            followTask();
        else if (showsOneTask())
            invalidate();
    });
}

void AnswerView::setLog(SharedLog log) {
    m_job.stop();
    m_log = std::move(log);
    if (!m_log) say({}, {}, false);
    invalidate();
}

void AnswerView::invalidate() {
    m_isStale = !isVisible();
    if (m_isStale || !m_log) return;
    for (const auto& [button, files] : m_fileButtons) {
        const std::vector<core::RelatedFile>& chosen = m_session.source().tuning.*files;
        const QString name =
            chosen.empty() ? "none" : QFileInfo(qs(chosen.front().table->sources.front().path)).fileName();
        button->setText(button->objectName() + ": " + literalCaption(name.size() > 18 ? name.left(17) + "…" : name));
    }
    refresh();
}

void AnswerView::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    if (m_isStale) invalidate();
}

void AnswerView::addControl(const QString& label, QWidget* control) {
    if (!label.isEmpty()) {
        m_controls->addWidget(makeLabel(label, "muted"));
        control->setObjectName(label);
        control->setAccessibleName(label);
    }
    m_controls->addWidget(control);
}

void AnswerView::addFileButton(const QString& subject, Files files, const Reader& read) {
    auto* button = new QPushButton(subject);
    button->setObjectName(subject);
    button->setMenu(new QMenu(button));
    const auto load = [this, subject, files, read](const core::Strings& paths) {
        m_reading.start(
            "Reading " + QFileInfo(qs(paths.front())).fileName(),
            [read, paths, source = m_session.source()](const core::Control& control) {
                return read(paths.front(), source, control);
            },
            [this, files, id = m_session.source().id](core::RelatedFile file) {
                keepFile(id, files, {std::move(file)});
            });
    };
    const auto ask = [this, subject, load] { askFilesToOpen(this, subject, "All files (*)", load); };
    const auto clear = [this, files] { keepFile(m_session.source().id, files, {}); };
    button->menu()->addAction("Choose a file…", this, ask)->setObjectName("Choose " + subject);
    button->menu()->addAction("Use none", this, clear)->setObjectName("Clear " + subject);
    m_fileButtons.emplace_back(button, files);
    addControl({}, button);
}

void AnswerView::keepFile(SourceId id, Files files, std::vector<core::RelatedFile> chosen) {
    m_session.showSource(id);
    if (m_session.source().id != id) return; // It has been closed.
    core::TuningChoices choices = m_session.source().tuning;
    choices.*files = std::move(chosen);
    m_session.setTuning(std::move(choices));
}

void AnswerView::say(const std::string& answer, const core::Strings& warnings, bool hasCards) {
    constexpr std::size_t mostShown = 3;
    m_answer->setText(qs(answer));
    m_invitation->hide();
    m_cards->setVisible(hasCards);
    m_warnings->setVisible(!warnings.empty());
    if (warnings.empty()) return;
    core::Strings shown = warnings;
    if (shown.size() > mostShown) {
        shown.resize(mostShown);
        shown.back() = fmt::format("{} more warnings. Hover here to read them all.", warnings.size() - mostShown + 1);
    }
    m_warnings->setText(warningLines(shown, m_log->table().location()));
    m_warnings->setToolTip(literalTip(warningLines(warnings, m_log->table().location())));
}

void AnswerView::invite(const QString& text, const QString& step, const std::function<void()>& take) {
    say({}, {}, false);
    m_invitationText->setText(text);
    m_nextStep->setText(step);
    m_takeStep = take;
    m_invitation->show();
}

void AnswerView::inviteToColumns(const QString& text) {
    invite(text, "Check the columns", [this] { emit m_session.pageRequested("Data"); });
}

std::size_t chosenTaskIn(const core::tuning::TunedLog& log, const Source& source) {
    const auto chosen = std::ranges::find(log.tasks, source.tuning.task, &core::tuning::TunedTask::name);
    return chosen == log.tasks.end() ? log.largestTask() : std::size_t(chosen - log.tasks.begin());
}

core::Numbers weightsIn(const core::TuningChoices& choices, const core::tuning::TunedLog& log,
                        core::Strings& warnings) {
    return choices.weights.empty() ? core::Numbers{} : taskWeights(log, choices.weights.front(), warnings);
}

} // namespace ui
