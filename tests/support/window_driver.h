#pragma once

#include "tests/support/support.h"
#include "ui/plots/plot_view.h"
#include "ui/session/session.h"
#include "ui/shell/main_window.h"
#include "ui/tables/sheet_view.h"

namespace test {

/// The real window, shown at 1280 × 720 with settings of its own, and the means to work it as a user does. Every call
/// but those that say otherwise then waits for the work that it started. One that cannot be carried out throws.
class Window {
public:
    Window();
    ~Window();

    /// Waits until no job runs and no event is pending.
    void settle();
    /// Waits until `holds` does, without waiting for the jobs.
    static void waitFor(const std::function<bool()>& holds);

    /// Drops the file on the window.
    void open(const std::string& path);
    /// Presses Run.
    void run();
    void showPage(const QString& title);
    /// Clicks a visible button or check box by its object name.
    void click(const QString& name, bool waits = true);
    /// Triggers a menu's action by its object name.
    void trigger(const QString& name);
    void choose(const QString& box, const QString& item);
    /// Replaces the text of a line edit or spin box.
    void type(const QString& name, const QString& text);
    /// Gives the open file dialog a path, and accepts it.
    void answerFileDialog(const std::string& path);
    /// Drags over a plot between two points, given in its axes' units. Equal points make a click.
    void drag(const QString& plot, QPointF from, QPointF to);

    /// A visible widget.
    template <class Widget = QWidget> [[nodiscard]] Widget& find(const QString& name) {
        return static_cast<Widget&>(findVisible(name, Widget::staticMetaObject));
    }
    [[nodiscard]] bool shows(const QString& name);
    /// Of a visible label.
    [[nodiscard]] std::string text(const QString& label);
    /// Empty if it is hidden.
    [[nodiscard]] std::string banner();
    [[nodiscard]] QStringList pages();
    [[nodiscard]] const core::Figure& figure(const QString& name) { return *find<ui::PlotView>(name).figure(); }
    [[nodiscard]] core::Sheet sheet(const QString& name) { return find<ui::SheetView>(name).model().shownSheet(); }
    [[nodiscard]] const core::Run& currentRun() const;

    /// Saves NAME.png in the folder that FOLDSIGHT_SCREENSHOTS names, if it names one. Throws if the window has had
    /// to grow past 1280 × 720.
    void snap(const std::string& name);

private:
    /// Comes first, so that the window finds the settings in place.
    struct Home {
        Home();
        Scratch folder;
    } m_home;

    QWidget& findVisible(const QString& name, const QMetaObject& type);

public:
    ui::Session session;
    ui::MainWindow window{session};
};

} // namespace test
