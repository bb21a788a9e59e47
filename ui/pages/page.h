#pragma once

#include "ui/session/session.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QPushButton;
class QVBoxLayout;

namespace ui {

class PlotView;

/// What the window's task selector lists while a page is in front.
struct TaskOffer {
    core::Strings names; ///< With fewer than two, there is nothing to choose.
    std::string shown;   ///< One of them, or empty.
    QString unchosen;    ///< What the page shows while `shown` is empty. A page that needs one task has none.

    bool operator==(const TaskOffer&) const = default;
};

/// One tab of the window. It does no work while it is hidden. Its object name is its title.
class Page : public QWidget {
    Q_OBJECT

public:
    Page(Session& session, const QString& title);

    /// Whether it has anything to offer for the current source. Otherwise its tab is hidden.
    [[nodiscard]] virtual bool applies() const { return true; }
    [[nodiscard]] const TaskOffer& taskOffer() const { return m_taskOffer; }

signals:
    void taskOfferChanged();

protected:
    [[nodiscard]] Session& session() const { return m_session; }
    /// The kind of the run in view or, before any, of the dataset.
    [[nodiscard]] std::optional<core::Kind> kind() const;

    /// The user's choice comes back through Session::setTask. An offer ends when another source is shown.
    void offerTasks(const TaskOffer& offer);
    /// Has refresh called soon, or when the page is next shown. Connect the session's signals to it.
    void invalidate();
    /// Called only while the source has a table.
    virtual void refresh() = 0;
    void showEvent(QShowEvent* event) override;

private:
    void refreshIfStale();

    Session& m_session;
    bool m_stale = true;
    TaskOffer m_taskOffer;
};

/// A page about the session's scene. Before any run it invites one.
class RunPage : public Page {
public:
    using FigureMaker = std::function<core::Figure(const core::Scene&)>;

    RunPage(Session& session, const QString& title);

    /// Whether the data's kind has all the figures of core's registry that the page shows.
    [[nodiscard]] bool applies() const override;

protected:
    /// Where the page's cards go.
    [[nodiscard]] QVBoxLayout* body() const { return m_body; }
    /// Puts a labelled control in the bar above them.
    void addControl(const QString& label, QWidget* control);
    /// Has the scene narrowed to the chosen task. Otherwise it is of all tasks.
    void followChosenTask() { m_followsTask = true; }
    /// A plot that is made again whenever the scene changes. The caller places it.
    [[nodiscard]] PlotView* makePlot(FigureMaker make);
    /// The same for a figure of core's registry.
    [[nodiscard]] PlotView* makePlot(std::string_view name);
    /// For what else the page shows. It may adjust the scene, from which the plots are then made.
    virtual void present(core::Scene& /*scene*/) {}

private:
    void refresh() final;
    void noteEarlierData();

    QWidget* m_invitation;
    QLabel* m_invitationText;
    QPushButton* m_nextStep;
    QLabel* m_earlierData;
    QWidget* m_content;
    QHBoxLayout* m_controls;
    QVBoxLayout* m_body;
    bool m_followsTask = false;
    std::vector<std::pair<PlotView*, FigureMaker>> m_plots;
    std::vector<const core::FigureEntry*> m_registered;
};

/// Every page, in the order of the tabs. Each is defined in its own file and listed in pages.cpp.
[[nodiscard]] std::vector<Page*> makePages(Session& session);

} // namespace ui
