#pragma once

#include <QTabWidget>

#include <map>

class QAbstractButton;

namespace ui {

class Page;
class Session;

/// The pages, grouped into the stages of a job. It has tabs for the pages of one stage that apply to the source.
class PageTabs : public QTabWidget {
public:
    explicit PageTabs(Session& session);

    /// A button for each stage that has a page to offer. The caller places it.
    [[nodiscard]] QWidget* stageButtons() const { return m_stageButtons; }
    /// The titles of the pages that apply, in all stages.
    [[nodiscard]] QStringList titles() const;
    /// Does nothing unless the page applies.
    void showPage(const QString& title);

    /// That of the current page.
    [[nodiscard]] QString stage() const { return stageOf(tabText(currentIndex())); }
    [[nodiscard]] static QString stageOf(const QString& title);

    /// It takes the room that is left. To answer these, Qt would wrap the text of every hidden page anew.
    [[nodiscard]] bool hasHeightForWidth() const override { return false; }
    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }

private:
    void showStage(const QString& stage);
    /// Leaves only the tabs of that page's stage, and makes it the current one.
    void arrangeFor(const QString& title);

    Session& m_session;
    QWidget* m_stageButtons;
    std::map<QString, QAbstractButton*> m_buttons;
    std::map<QString, QString> m_lastShown; ///< By stage.
};

} // namespace ui
