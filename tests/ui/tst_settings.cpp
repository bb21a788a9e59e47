#include "tests/cli/setting_samples.h"
#include "tests/support/window_driver.h"
#include "ui/widgets/field.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QLineEdit>
#include <QScrollArea>
#include <QSpinBox>

using namespace core;
using namespace test;

namespace {

void enter(const ui::Field& field, const Strings& value) {
    QWidget* control = field.control();
    auto* list = qobject_cast<QComboBox*>(control);
    if (auto* check = qobject_cast<QAbstractButton*>(control)) {
        check->click();
    } else if (list && !list->isEditable()) {
        list->setCurrentText(ui::qs(field.setting().captionOf(value.front())));
        emit list->activated(list->currentIndex());
    } else {
        QTest::keyClick(control, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(control, ui::qs(joined(value, ", ")));
    }
}

QString shownIn(const ui::Field& field) {
    const QWidget* control = field.control();
    if (const auto* check = qobject_cast<const QAbstractButton*>(control)) return check->isChecked() ? "true" : "";
    return control->property(qobject_cast<const QComboBox*>(control) ? "currentText" : "text").toString();
}

const Parameters& parametersIn(const Window& app) {
    return app.session.source().experiment.model.parameters;
}

} // namespace

class TestSettingsInWindow : public QObject {
    Q_OBJECT

private slots:
    void everyFieldTakesAndShowsItsValues() {
        const SharedTable table = tableOf("a,-b,c\n1,2,3\n");
        for (const Setting& setting : allSettings()) {
            if (setting.label.empty()) continue;
            for (const Strings& value : samplesOf(setting)) {
                Settings settings;
                QWidget holder;
                auto* form = new ui::Form;
                holder.setLayout(form);
                ui::Field typed(*form, setting, [&](const Strings& entered) { setting.replace(settings, entered); });
                typed.display({}, "unset", setting.words.empty() ? table->columnNames() : setting.words);
                enter(typed, value);
                QCOMPARE(setting.get(settings), value);

                ui::Field shown(*form, setting, [](const Strings&) { QFAIL("Showing a value is no edit."); });
                shown.display(settings, {settings.experiment, table.get()});
                QCOMPARE(shownIn(shown), ui::qs(setting.captionOf(joined(value, ", "))));
                QVERIFY(!shown.control()->toolTip().isEmpty());
            }
        }
    }

    void messagesNameThePlaceInTheWindow() {
        QCOMPARE(ui::inWindowTerms("Choose fewer (⟦folds⟧)."), "Choose fewer (Settings > Folds).");
        QCOMPARE(ui::inWindowTerms("(⟦minimize⟧ or ⟦maximize⟧)"), "(Settings > Better is > lower or higher)");
        QCOMPARE(ui::inWindowTerms("(⟦split by-task⟧)"), "(Settings > Split > by-task)");
        QCOMPARE(ui::inWindowTerms("\"⟦id⟧\" or --id (⟦id⟧)"), "\"⟦id⟧\" or --id (Data page > Role > id)");
    }

    void parametersHaveFieldsThatFollowTheModel() {
        Window app;
        app.open(examplePath("wine.csv"));
        QCOMPARE(app.find<QLineEdit>("max_depth").placeholderText(), "6");
        VERIFY_CONTAINS(app.find("eta").toolTip().toStdString(), "learning_rate");
        QVERIFY(!app.shows("subsample"));
        app.snap("settings");
        app.click("moreParameters");
        app.type("subsample", "2");
        VERIFY_CONTAINS(app.text("problem"), "subsample cannot be \"2\"");
        QVERIFY(!app.find("run").isEnabled());
        app.type("subsample", "0.5");
        app.choose("grow_policy", "lossguide");
        app.snap("settings_unfolded");
        const auto& scroll = *app.find("settings").findChild<QScrollArea*>();
        QVERIFY(scroll.widget()->width() <= scroll.viewport()->width());
        app.click("moreParameters");
        QVERIFY(app.shows("subsample") && !app.shows("gamma") && app.find("run").isEnabled());
        QCOMPARE(parametersIn(app), (Parameters{{"grow_policy", "lossguide"}, {"subsample", "0.5"}}));

        app.choose("Model", "mlp");
        QVERIFY(parametersIn(app).empty() && app.shows("layers") && !app.shows("max_depth"));
        app.choose("Model", "cnn");
        QVERIFY(app.shows("image"));
        app.snap("settings_cnn");
    }

    void anAliasIsShownInItsParametersField() {
        Window app;
        app.open(examplePath("diabetes.csv"));
        Experiment experiment = app.session.source().experiment;
        experiment.model.parameters = {{"learning_rate", "0.1"}, {"objective", "reg:gamma"}};
        experiment.seed = UINT64_MAX;
        app.session.setExperiment(experiment);
        QCOMPARE(app.find<QLineEdit>("eta").text(), "0.1");
        QCOMPARE(app.find<QSpinBox>("Seed").text(), "18446744073709551615");
        app.type("eta", "0.2");
        QCOMPARE(app.session.source().experiment.seed, UINT64_MAX);
        app.choose("Metric", "mae");
        app.choose("Kind", "ranking"); // It has no such objective or metric.
        QCOMPARE(app.find<QComboBox>("Metric").currentText(), "spearman (auto)");
        QCOMPARE(parametersIn(app), (Parameters{{"eta", "0.2"}}));
    }

    void runTakesWhatIsStillBeingTyped() {
        Window app;
        app.open(examplePath("diabetes.csv"));
        app.type("Rounds", "2");
        app.type("max_depth", "3");
        app.type("Folds", "1");
        app.run();
        QCOMPARE(app.currentRun().experiment.folds, 2U);
        QCOMPARE(app.currentRun().experiment.model.parameters.at("max_depth"), "3");

        app.trigger("Judge the predictions in this table");
        app.type("Column", "");
        app.type("Column", "bmi");
        app.trigger("Run");
        QCOMPARE(app.currentRun().experiment.given.columns, Strings{"bmi"});
    }

    void theReadingDialogKeepsWhatItDoesNotList() {
        const Scratch scratch;
        Window app;
        const ReadOptions reading{.separator = ':', .textColumns = {"a"}, .missingWords = {"1,5"}};
        app.session.open({.paths = {scratch.write("a.csv", "a:b\n1:2\n3:4\n")}, .reading = reading});
        app.settle();
        app.click("readingOptions");
        QCOMPARE(app.find<QComboBox>("Separator").currentText(), ":");
        app.type("Lines above the table", "0");
        app.snap("reading_options");
        app.click("read");
        ReadOptions expected = reading;
        expected.skipLines = 0;
        QVERIFY(app.session.source().reading == expected);
    }
};

QTEST_MAIN(TestSettingsInWindow)
#include "tst_settings.moc"
