#pragma once

#include <QMainWindow>

class QSplitter;
class QStackedWidget;

namespace ui {

class PageTabs;
class Session;

/// Lays out the welcome page, the sidebar, the pages and the settings. The session must outlive it.
class MainWindow : public QMainWindow {
public:
    explicit MainWindow(Session& session);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* makeWorkspace();
    void followSession();

    Session& m_session;
    QStackedWidget* m_screens;
    QSplitter* m_workspace;
    PageTabs* m_tabs;
    QWidget* m_banner;
    bool m_mayClose = false; ///< The user has answered for all work that is under way or unsaved.
};

} // namespace ui
