// Completion, by pressing Tab in a real bash.

#include "core/models/learner.h"
#include "tests/mpi/processes.h"

#include <QRegularExpression>

using namespace core;
using namespace test;

namespace {

Json offersAfter(const std::string& line) {
    return runProgram({"completion", "--json", "--line", line}).json().at("words");
}

} // namespace

class TestCompletion : public QObject {
    Q_OBJECT

private slots:
    void bashCompletes_data() {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("completed");
        QTest::newRow("a command") << "insp" << "inspect ";
        QTest::newRow("a file for the window") << "ta" << "table.csv ";
        QTest::newRow("a file with a space") << "cv my" << "cv my\\ rows.csv ";
        QTest::newRow("a setting") << "cv --repe" << "cv --repeats ";
        QTest::newRow("a command's own option") << "replay --strat" << "replay --strategy ";
        QTest::newRow("not another command's") << "cv --strat" << "cv --strat";
        QTest::newRow("a setting's choice") << "cv --json --model ml" << "cv --json --model mlp ";
        QTest::newRow("an option's choice") << "cv --plots s" << "cv --plots svg ";
        QTest::newRow("a choice after =") << "cv --split=ro" << "cv --split=rolling ";
        QTest::newRow("a parameter") << "cv --model mlp --param lay" << "cv --model mlp --param layers=";
        QTest::newRow("not another model's") << "cv --model=xgboost --param lay" << "cv --model=xgboost --param lay";
        QTest::newRow("a parameter's choice") << "cv --param effort=q" << "cv --param effort=quick ";
        QTest::newRow("one of a list") << "sweep --vary model=mlp,xg" << "sweep --vary model=mlp,xgboost ";
        QTest::newRow("a file as a value") << "cv --test ta" << "cv --test table.csv ";
        QTest::newRow("a file after a flag") << "cv --json ta" << "cv --json table.csv ";
        QTest::newRow("only folders") << "cv --out t" << "cv --out trials/";
        QTest::newRow("no file as a number") << "cv --folds ta" << "cv --folds ta";
        QTest::newRow("a shell") << "completion z" << "completion zsh ";
    }

    void bashCompletes() {
        QFETCH(QString, typed);
        QFETCH(QString, completed);
        const Scratch scratch;
        for (const char* name : {"table.csv", "my rows.csv", "trials/log.json"}) {
            std::filesystem::create_directories(std::filesystem::path(scratch.path(name)).parent_path());
            (void)scratch.write(name, "");
        }
        // Ctrl-T prints the line as it stands, and empties it.
        const std::string start = scratch.write("start", R"sh(PATH=$PROGRAMS:$PATH
            eval "$(foldsight completion bash)"
            bind -x '"\C-t": echo -n "$READLINE_LINE"; READLINE_LINE=')sh");
        const std::string keys = scratch.write("keys", "foldsight " + typed.toStdString() + "\t\x14\n");
        const Outcome outcome =
            Process({"env", "-C", scratch.path(), "PROGRAMS=" + programPath(""), "HISTFILE=", "INPUTRC=/dev/null",
                     "TERM=xterm", "setsid", "--wait", "sh", "-c", R"(bash --rcfile "$0" -i <"$1")", start, keys})
                .finish();
        QCOMPARE(outcome.output, "foldsight " + completed.toStdString());
    }

    void offersEveryOptionOfTheHelp() {
        const Json commands = offersAfter("foldsight ");
        QVERIFY(commands.contains("cv"));
        const QRegularExpression option("^  (?:-h,)?(--[a-z-]+)", QRegularExpression::MultilineOption);
        for (const auto& command : commands.items()) {
            const Json offered = offersAfter("foldsight " + command.key() + " --");
            const QString help = QString::fromStdString(runProgram({command.key(), "--help"}).output);
            QVERIFY(help.contains(option));
            for (const QRegularExpressionMatch& match : option.globalMatch(help))
                QVERIFY2(offered.contains(match.captured(1).toStdString()), qPrintable(match.captured(1)));
        }
    }

    void offersEveryParameterOfEachModel() {
        for (const Learner* learner : learners()) {
            const Json offered = offersAfter(fmt::format("foldsight cv --model {} --param ", learner->name));
            for (const ParameterRule& rule : learner->rules(learner->kinds.front()))
                QVERIFY(offered.contains(fmt::format("{}=", rule.name)));
        }
    }

    void refusesAnUnknownShell() {
        const Outcome outcome = runProgram({"completion", "csh"});
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.errors, "zsh");
    }
};

QTEST_GUILESS_MAIN(TestCompletion)
#include "tst_completion.moc"
