#pragma once

#include "core/tuning/analysis/tuned_log.h"
#include "ui/session/session.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QPushButton;
class QVBoxLayout;

/// The views of the Best page, each of which answers one question about a log.
namespace ui {

class PlotView;
class SheetView;

using SharedLog = std::shared_ptr<const core::tuning::TunedLog>;

/// An answer in one line, controls and warnings, above the cards. It does no work while it is hidden.
class AnswerView : public QWidget {
public:
    explicit AnswerView(Session& session);
    /// Null withdraws the earlier one.
    void setLog(SharedLog log);
    /// Whether some of it is about the chosen task.
    [[nodiscard]] virtual bool showsOneTask() const { return false; }

protected:
    using Files = std::vector<core::RelatedFile> core::TuningChoices::*;
    using Reader = std::function<core::RelatedFile(const std::string& path, const Source&, const core::Control&)>;

    [[nodiscard]] Session& session() const { return m_session; }
    [[nodiscard]] const SharedLog& log() const { return m_log; }
    [[nodiscard]] QVBoxLayout* body() const { return m_body; }
    /// For the work of `refresh`. Its failure takes the place of the answer.
    [[nodiscard]] Job& job() { return m_job; }

    /// Called only while there is a log.
    virtual void refresh() = 0;
    /// Called in place of refresh when only the chosen task has changed.
    virtual void followTask() {}
    void invalidate();
    void showEvent(QShowEvent* event) override;

    void addControl(const QString& label, QWidget* control);
    /// A button that chooses or clears one of the files that go with the source. `read` runs on a worker.
    void addFileButton(const QString& subject, Files files, const Reader& read);
    /// With `hasCards` false, only these words are shown.
    void say(const std::string& answer, const core::Strings& warnings = {}, bool hasCards = true);
    /// In place of an answer: what is lacking, and a button that leads on.
    void invite(const QString& text, const QString& step, const std::function<void()>& take);
    /// The same for a step that is taken on the Data page.
    void inviteToColumns(const QString& text);

private:
    void keepFile(SourceId id, Files files, std::vector<core::RelatedFile> chosen);

    Session& m_session;
    SharedLog m_log;
    bool m_isStale = false;
    Job m_job;
    Job m_reading;
    QLabel* m_answer;
    QLabel* m_warnings;
    QHBoxLayout* m_controls;
    QWidget* m_invitation;
    QLabel* m_invitationText;
    QPushButton* m_nextStep;
    std::function<void()> m_takeStep;
    QWidget* m_cards;
    QVBoxLayout* m_body;
    std::vector<std::pair<QPushButton*, Files>> m_fileButtons;
};

[[nodiscard]] AnswerView* makeOverviewView(Session& session);
[[nodiscard]] AnswerView* makeWinnersView(Session& session);
[[nodiscard]] AnswerView* makeAcrossView(Session& session);
[[nodiscard]] AnswerView* makeDiffView(Session& session);
[[nodiscard]] AnswerView* makeTradeOffView(Session& session);

/// The index of the source's chosen task in the log, or else of the largest.
[[nodiscard]] std::size_t chosenTaskIn(const core::tuning::TunedLog& log, const Source& source);

/// The source's weights for the log's tasks, or none. Any thread may call it.
[[nodiscard]] core::Numbers weightsIn(const core::TuningChoices& choices, const core::tuning::TunedLog& log,
                                      core::Strings& warnings);

} // namespace ui
