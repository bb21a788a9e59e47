#include "ui/shell/application.h"

#include "ui/plots/drawing.h"
#include "ui/shell/main_window.h"
#include "ui/shell/opening.h"
#include "ui/shell/recovery.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QIcon>
#include <QSettings>

#include <clocale>

namespace ui {
namespace {

/// A QApplication that reads no arguments.
class Application {
public:
    Application() { prepareApplication(); }

private:
    std::string m_name = "foldsight";
    int m_count = 1;
    std::array<char*, 2> m_arguments{m_name.data(), nullptr};
    QApplication m_application{m_count, m_arguments.data()};
};

} // namespace

void prepareApplication() {
    // Qt has just taken on the user's locale, in which XGBoost would misread its parameters.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setOrganizationName("foldsight");
    QApplication::setApplicationName("foldsight");
    QApplication::setApplicationVersion(FOLDSIGHT_VERSION);
    QApplication::setWindowIcon(QIcon(":/foldsight.svg"));
    applyTheme(QSettings().value("dark").toBool());
}

int runWindow(const core::Strings& paths) {
    const Application application;
    Session session;
    MainWindow window(session);
    window.show();
    Recovery recovery(session);
    recovery.offerLeftovers(&window);
    if (!paths.empty()) openPaths(session, paths);
    return QApplication::exec();
}

std::string paintFigure(const core::SharedFigure& figure, const std::string& format, const core::PlotSize& size) {
    if (!qApp) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {}); // They concern desktops.
        static const Application* const kept = new Application; // Qt cannot be torn down after main has returned.
        Q_UNUSED(kept)
    }
    return Drawing(figure, {size.width, size.height}).encode(format, size.dotsPerInch);
}

} // namespace ui
