// Tuning a program from the window.

#include "tests/io/contents.h"
#include "tests/support/window_driver.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>

#include <filesystem>

using namespace core;
#include <unistd.h>

using namespace test;

namespace {

void snapTuneWindow(Window& app, const std::string& name) {
    if (const QString folder = qEnvironmentVariable("FOLDSIGHT_SCREENSHOTS"); !folder.isEmpty())
        app.find("tuneWindow").grab().save(folder + '/' + name.c_str() + ".png");
}

} // namespace

class TuneWindowTest : public QObject {
    Q_OBJECT

private slots:
    void workersGiveWayButTrialsDoNot() {
        const Scratch scratch;
        Window app;
        const int own = nice(0);
        int workers = own;
        ui::Job job(app.session.jobs());
        job.start({}, [](const core::Control&) { return nice(0); }, [&](int value) { workers = value; });
        app.settle();
        QCOMPARE(workers, std::min(own + 5, 19));
        app.open(scratch.write("s.toml", "run = ['sh', '-c', 'nice > seen; echo {a}']\n[knobs]\na = [5, 3]\n"));
        app.click("tryTrial");
        app.click("agree");
        QCOMPARE(std::stoi(readFile(scratch.path("seen"))), own);
    }

    void editsTriesStartsStopsAndGoesOn() {
        const Scratch scratch;
        const std::string text = "run = ['sh', '-c', 'touch ran; while [ -e wait ]; do sleep 0.05; done; echo {a}']\n"
                                 "[knobs]\na = [5, 3, 9]\n";
        Window app;
        app.open(scratch.write("s.toml", text));
        QCOMPARE(app.text("spaceCheck"), "1 knob and 3 combinations. ");
        auto& editor = app.find<QPlainTextEdit>("spaceText");
        editor.setPlainText(replaced(text, "{a}", "{b}").c_str());
        Window::waitFor([&] { return app.text("spaceCheck").starts_with("Line 1: {b} is no knob"); });
        QVERIFY(!app.find<QPushButton>("startTuning").isEnabled());
        editor.setPlainText(replaced(text, "9", "9, 2").c_str());
        Window::waitFor([&] { return app.find<QPushButton>("startTuning").isEnabled(); });

        app.click("tryTrial");
        VERIFY_CONTAINS(app.find<QMessageBox>("tuneQuestion").text().toStdString(), "sh -c touch ran;");
        QVERIFY(!std::filesystem::exists(scratch.path("ran")));
        app.click("agree");
        VERIFY_CONTAINS(app.text("tuneNote"), "gave cost =");
        VERIFY_CONTAINS(readFile(scratch.path("s.toml")), "9, 2");
        QVERIFY(!std::filesystem::exists(scratch.path("s.trials.jsonl")));

        app.type("Trials in all", "2");
        app.click("startTuning");
        VERIFY_CONTAINS(app.text("bestResult"), "after 2 trials");
        app.type("Trials in all", "4");
        std::filesystem::remove(scratch.path("ran"));
        (void)scratch.write("wait", "");
        app.click("startTuning", false);
        Window::waitFor([&] { return std::filesystem::exists(scratch.path("ran")); });
        app.click("startTuning");
        VERIFY_CONTAINS(app.text("tuneNote"), "Stopped");
        QCOMPARE(app.find<QPushButton>("startTuning").text(), "Go on");
        std::filesystem::remove(scratch.path("wait"));
        app.click("startTuning");
        QCOMPARE(app.text("bestKnobs"), "a = 2");
        app.click("copyBest");
        QCOMPARE(QGuiApplication::clipboard()->text(), "{\"a\":2}");

        app.click("openLog");
        app.find("tuneWindow").close();
        app.settle();
        QCOMPARE(app.text("bestResult"), "The best of 4 trials has the cost 2.");
    }

    void tunesTheExampleKernel() {
        Window app;
        app.click("Tune a C kernel");
        QCOMPARE(app.text("bestResult"), "Nothing has been run yet.");
        app.type("Trials in all", "24");
        app.click("startTuning");
        app.click("agree");
        VERIFY_CONTAINS(app.text("bestResult"), "after 24 trials. That is the mean of");
        snapTuneWindow(app, "tune");
    }
};

QTEST_MAIN(TuneWindowTest)
#include "tst_tune.moc"
