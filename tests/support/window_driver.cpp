#include "tests/support/window_driver.h"

#include "ui/shell/application.h"
#include "ui/shell/page_tabs.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QSettings>
#include <QTabWidget>
#include <QTimer>

#include <fmt/core.h>

namespace test {
namespace {

constexpr int patience = 300'000; ///< In milliseconds. It ends a hang, and measures nothing.
constexpr QSize screenSize{1280, 720};

void require(bool holds, const QString& complaint) {
    if (!holds) throw std::runtime_error(complaint.toStdString());
}

} // namespace

Window::Home::Home() {
    qputenv("XDG_CACHE_HOME", folder.path("cache").c_str());
    qputenv("XDG_DATA_HOME", folder.path("data").c_str());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, QString::fromStdString(folder.path("settings")));
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    ui::prepareApplication();
    QSettings().setValue("autoByDefault", false); // xgboost is many times as quick.
}

Window::Window() {
    window.show();
    require(QTest::qWaitForWindowExposed(&window), "The window did not appear.");
    window.activateWindow();
}

Window::~Window() = default;

void Window::waitFor(const std::function<bool()>& holds) {
    // QTest::qWaitFor would sleep through 10 ms at a time, as the window's own event loop never does.
    QTimer wake;
    wake.start(1);
    for (const QDeadlineTimer deadline(patience); !holds();) {
        require(!deadline.hasExpired(), "What the test waited for did not happen.");
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

void Window::settle() {
    for (int quiet = 0; quiet < 3;) {
        QTest::qWait(1);
        quiet = session.jobs().isIdle() ? quiet + 1 : 0;
        waitFor([this] { return session.jobs().isIdle(); });
    }
}

QWidget& Window::findVisible(const QString& name, const QMetaObject& type) {
    // The Model stage has every setting.
    if (!shows(name) && window.findChild<QWidget*>("settings")->findChild<QWidget*>(name) && shows("stageModel")) {
        click("stageModel", false);
        QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    }
    for (QWidget* widget : window.findChildren<QWidget*>(name))
        if (widget->isVisible() && widget->metaObject()->inherits(&type)) return *widget;
    throw std::runtime_error(
        fmt::format("No visible {} is named {}. {}", type.className(), name.toStdString(), banner()));
}

bool Window::shows(const QString& name) {
    return std::ranges::any_of(window.findChildren<QWidget*>(name), &QWidget::isVisible);
}

void Window::open(const std::string& path) {
    QMimeData files;
    files.setUrls({QUrl::fromLocalFile(QString::fromStdString(path))});
    QDragEnterEvent enter(window.rect().center(), Qt::CopyAction, &files, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QDropEvent drop(window.rect().center(), Qt::CopyAction, &files, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &drop);
    settle();
}

void Window::run() {
    click("run");
}

void Window::showPage(const QString& title) {
    QTabBar& bar = *find<QTabWidget>("pages").tabBar();
    require(pages().contains(title), "There is no page " + title);
    // A lesson hides the stages' buttons.
    const QString stage = ui::PageTabs::stageOf(title);
    if (stage != ui::PageTabs::stageOf(bar.tabText(bar.currentIndex()))) {
        if (!shows("stage" + stage)) showPage("Summary");
        click("stage" + stage, false);
    }
    for (int index = 0; index < bar.count(); ++index)
        if (bar.tabText(index) == title) QTest::mouseClick(&bar, Qt::LeftButton, {}, bar.tabRect(index).center());
    settle();
}

QStringList Window::pages() {
    return static_cast<ui::PageTabs&>(find("pages")).titles();
}

void Window::click(const QString& name, bool waits) {
    auto& button = find<QAbstractButton>(name);
    require(button.isEnabled(), name + " is disabled.");
    QTest::mouseClick(&button, Qt::LeftButton, {}, {8, button.height() / 2});
    if (waits) settle();
}

void Window::trigger(const QString& name) {
    auto* action = window.findChild<QAction*>(name);
    require(action && action->isEnabled(), "No enabled action is named " + name);
    action->trigger();
    settle();
}

void Window::choose(const QString& box, const QString& item) {
    auto& list = find<QComboBox>(box);
    const int index = list.findText(item);
    require(index >= 0, box + " does not offer " + item);
    list.setCurrentIndex(index);
    emit list.activated(index);
    settle();
}

void Window::type(const QString& name, const QString& text) {
    QWidget& field = find(name);
    QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
    if (text.isEmpty()) QTest::keyClick(&field, Qt::Key_Backspace);
    QTest::keyClicks(&field, text);
    settle();
}

void Window::answerFileDialog(const std::string& path) {
    const QList<QFileDialog*> dialogs = window.findChildren<QFileDialog*>();
    const auto open = std::ranges::find_if(dialogs, &QWidget::isVisible);
    require(open != dialogs.end(), "No file dialog is open.");
    (*open)->findChild<QLineEdit*>("fileNameEdit")->setText(QString::fromStdString(path));
    static_cast<QDialog*>(*open)->accept();
    settle();
}

void Window::drag(const QString& plot, QPointF from, QPointF to) {
    const ui::Chart& chart = find<ui::PlotView>(plot).chart();
    const auto pixelOf = [&](QPointF point) { return chart.viewport().at(point.x(), point.y()).toPoint(); };
    QTest::mousePress(chart.widget(), Qt::LeftButton, {}, pixelOf(from));
    QTest::mouseMove(chart.widget(), pixelOf(to));
    QTest::mouseRelease(chart.widget(), Qt::LeftButton, {}, pixelOf(to));
    settle();
}

std::string Window::text(const QString& label) {
    return find<QLabel>(label).text().toStdString();
}

std::string Window::banner() {
    return shows("bannerText") ? text("bannerText") : "";
}

const core::Run& Window::currentRun() const {
    const ui::Source& source = session.source();
    require(source.currentRun.has_value(), "There is no run.");
    return *source.runs[*source.currentRun].run;
}

void Window::snap(const std::string& name) {
    settle();
    require(window.size() == screenSize,
            QString("%1 needs a window of %2 × %3.").arg(name.c_str()).arg(window.width()).arg(window.height()));
    const QString folder = qEnvironmentVariable("FOLDSIGHT_SCREENSHOTS");
    if (!folder.isEmpty())
        require(window.grab().save(folder + '/' + name.c_str() + ".png"), "Cannot write in " + folder);
}

} // namespace test
