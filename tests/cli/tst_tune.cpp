// `foldsight tune`, on shell scripts that stand in for programs.

#include "tests/support/support.h"

#include <QProcess>

#include <fmt/core.h>

#include <csignal>
#include <filesystem>
#include <set>
#include <sstream>

using namespace core;
using namespace test;

namespace {

/// A space whose trials run `script` with the knob as $1.
class Project {
public:
    explicit Project(const std::string& script, const std::string& knobs = "a = { low = 1, high = 30 }",
                     const std::string& settings = {}) {
        rewrite(script, knobs, settings);
    }

    void rewrite(const std::string& script, const std::string& knobs, const std::string& settings = {}) const {
        (void)folder.write("trial.sh", script);
        (void)folder.write("s.toml",
                           fmt::format("run = ['sh', 'trial.sh', '{{a}}']\n{}\n[knobs]\n{}\n", settings, knobs));
    }

    [[nodiscard]] Strings words(int budget, const Strings& more = {}) const {
        Strings all{"tune", folder.path("s.toml"), "--json", "--budget", std::to_string(budget)};
        append(all, more);
        return all;
    }

    [[nodiscard]] Json tune(int budget, const Strings& more = {}) const {
        const Outcome outcome = runProgram(words(budget, more));
        if (outcome.status != 0) throw std::runtime_error(outcome.errors);
        return Json::parse(outcome.output);
    }

    void start(QProcess& process, int budget, const Strings& more = {}) const {
        QStringList arguments;
        for (const std::string& word : words(budget, more)) arguments << word.c_str();
        process.start(programPath().c_str(), arguments);
    }

    [[nodiscard]] std::string log() const { return folder.path("s.trials.jsonl"); }

    /// Without the repeats.
    [[nodiscard]] std::vector<Json> trials() const {
        std::vector<Json> all;
        std::istringstream lines(readFile(log()));
        for (std::string line; std::getline(lines, line);)
            if (Json trial = Json::parse(line); !trial.contains("repeat")) all.push_back(std::move(trial));
        return all;
    }

    /// Whether the process whose number a script wrote to "child" still runs.
    [[nodiscard]] bool childLives() const {
        QFile status(fmt::format("/proc/{}/stat", trimmed(readFile(folder.path("child")))).c_str());
        return status.open(QIODevice::ReadOnly) && !status.readAll().contains(") Z ");
    }

    Scratch folder;
};

const std::string bowl = "echo progress; echo $(( ($1 - 7) * ($1 - 7) + 1 ))\n";
const std::string hang = "sleep 300 & echo $! > c; mv c child; wait\n";

} // namespace

class TuneTest : public QObject {
    Q_OBJECT

private slots:
    void findsTheBestAndGoesOn() {
        const Project project(bowl);
        QCOMPARE(project.tune(9).at("trials").get<int>(), 9);
        const Json result = project.tune(16, {"--jobs", "2"});
        QCOMPARE(result.at("best").at("config").dump(), "{\"a\":7}");
        QCOMPARE(result.at("best").at("measurements").at("cost").get<double>(), 1.0);
        QCOMPARE(result.at("best").at("repeats").get<int>(), 1);
        std::set<int> tried;
        for (const Json& trial : project.trials()) tried.insert(trial.at("config").at("a").get<int>());
        QCOMPARE(tried.size(), 16U);
        const std::string before = readFile(project.log());
        QCOMPARE(project.tune(16).at("best"), result.at("best"));
        QCOMPARE(readFile(project.log()), before);

        QCOMPARE(openDataset(project.log())->size(), 16U);
        QCOMPARE(runProgram({"replay", project.log(), "--runs", "1"}).status, 0);
        const Json next = Json::parse(
            runProgram({"suggest", project.log(), "--space", project.folder.path("s.toml"), "--json"}).output);
        for (const Json& each : next.at("suggestions")) QVERIFY(!tried.contains(each.at("config").at("a").get<int>()));
        const Project other(bowl);
        QCOMPARE(other.tune(1, {"--prior", project.log()}).at("best").at("config").dump(), "{\"a\":7}");
    }

    void eachFailureHasItsCause() {
        const Project project("case $1 in 1) echo boom >&2; exit 3;; 2) kill -SEGV $$;; 3) " + hang +
                                  ";; 4) echo nan;; 5) yes;; 6) echo done;; *) echo 5;; esac",
                              "a = { low = 1, high = 7 }", "timeout = 2");
        const Json result = project.tune(10, {"--jobs", "7"});
        QCOMPARE(result.at("trials").get<int>(), 7);
        QCOMPARE(result.at("failed").get<int>(), 6);
        QCOMPARE(result.at("best").at("config").dump(), "{\"a\":7}");
        std::map<int, std::string> causes;
        for (const Json& trial : project.trials())
            causes[trial.at("config").at("a")] = trial.value("failure", "") + '|' + trial.value("output", "");
        QCOMPARE(causes[1], "exit status 3|boom\n");
        VERIFY_CONTAINS(causes[2], "signal 11");
        QCOMPARE(causes[3], "timeout after 2 s|");
        VERIFY_CONTAINS(causes[4], "not finite");
        QVERIFY(causes[5].starts_with("timeout") && causes[5].size() < 3000);
        QTRY_VERIFY(!project.childLives());
    }

    void stopsWhenTheFirstTrialsFailAlike() {
        const Project project("echo \"no kernel $1\" >&2; exit 1");
        const Outcome outcome = runProgram(project.words(30));
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "exit status 1. Its output ends:\nno kernel");
        QCOMPARE(project.trials().size(), 10U);
        project.rewrite(bowl, "a = { low = 1, high = 30 }");
        QCOMPARE(project.tune(40).at("failed").get<int>(), 10);
        QCOMPARE(project.trials().size(), 40U);
    }

    void aSignalEndsTheTrialAndLosesNoOther() {
        for (const int signal : {SIGINT, SIGKILL}) {
            const Project project(fmt::format("echo >> count; if [ $(wc -l < count) = 4 ]; then {}fi; {}", hang, bowl));
            QProcess process;
            project.start(process, 6);
            QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(project.folder.path("child")), 60'000);
            VERIFY_CONTAINS(runProgram(project.words(6)).errors, "another search is writing this log");
            kill(pid_t(process.processId()), signal);
            QVERIFY(process.waitForFinished());
            QTRY_VERIFY(!project.childLives());
            QCOMPARE(project.trials().size(), 3U);
            (void)project.folder.write("s.trials.jsonl", readFile(project.log()) + "{\"foldsight_trial\":1,\"con");
            QCOMPARE(project.tune(6).at("trials").get<int>(), 6);
            QCOMPARE(project.trials().size(), 6U);
        }
    }

    void aLuckyFirstResultDoesNotWin() {
        const Project project("echo >> n$1; n=$(wc -l < n$1); [ $1$n = 31 ] && echo 1 || echo $((10 * $1 + n % 2))",
                              "a = [1, 2, 3]");
        const Json best = project.tune(3).at("best");
        QCOMPARE(best.at("config").dump(), "{\"a\":1}");
        QCOMPARE(best.at("repeats").get<int>(), 10);
        // Five each of 10 and 11: the mean, give or take t(9) = 2.2622 times a standard error of 1/6.
        VERIFY_NEAR(best.at("measurements").at("cost").get<double>(), 10.5, 1e-12);
        VERIFY_NEAR(best.at("high").get<double>(), 10.5 + 2.2622 / 6, 1e-4);
        QCOMPARE(project.trials().size(), 3U);
    }

    void bestNamesTheConfirmedWinner() {
        // Each first run is lucky, so those that are not repeated look better than the repeats of the others.
        const Project project("[ -e n$1 ] && echo $((100 + $1)) || echo $1; touch n$1", "a = { low = 1, high = 8 }");
        QCOMPARE(project.tune(8).at("best").at("config").dump(), "{\"a\":1}");
        QCOMPARE(runProgram({"best", project.log(), "--json"}).json().at("tasks").at(0).at("config").dump(),
                 "{\"a\":1}");
    }

    void aMendedScriptGetsAnotherTry() {
        const Project project("echo '{\"time\": \"3\", \"n\": 7}'", "a = [7, 8]");
        VERIFY_CONTAINS(runProgram(project.words(9)).errors, "no number");
        project.rewrite(bowl, "a = [7, 8]");
        QCOMPARE(project.tune(9).at("best").at("config").dump(), "{\"a\":7}");
    }

    void suggestFollowsTheSpacesObjectives() {
        const Project project(bowl, "a = { low = 1, high = 40 }\n[objectives]\nscore = 'maximize'");
        std::string rows = "a,score,energy\n";
        for (int a = 3; a <= 30; a += 3) rows += fmt::format("{0},{0},{1}\n", a, a * a);
        const Strings words{"suggest", project.folder.write("log.csv", rows), "--space", project.folder.path("s.toml"),
                            "--json"};
        QVERIFY(runProgram(words).json().at("suggestions").at(0).at("config").at("a").get<int>() > 30);
        project.rewrite(bowl, "a = { low = 1, high = 40 }\n[objectives]\nscore = 'maximize'\nenergy = 'minimize'");
        std::set<int> picks;
        const Json both = runProgram(words).json();
        for (const Json& each : both.at("suggestions")) picks.insert(each.at("config").at("a").get<int>());
        QVERIFY(*picks.begin() < 15 && *picks.rbegin() > 25);
    }

    void diffJudgesCostsBelowZero() {
        const Scratch scratch;
        const Strings files{scratch.write("a.csv", "k,score\n1,-1\n2,-7\n"),
                            scratch.write("b.csv", "k,score\n1,-50\n2,-70\n")};
        for (const int first : {0, 1})
            QCOMPARE(runProgram(
                         {"diff", files[first], files[1 - first], "--cost", "score", "--maximize", "--fail-if-slower"})
                         .status,
                     first == 0 ? 3 : 0);
    }

    void aChangedSpaceUsesWhatStillFits() {
        const Project project(bowl, "a = [7, 8, 9]");
        (void)project.tune(3);
        project.rewrite(bowl, "a = [8, 9, 10]");
        const Json result = project.tune(9);
        QCOMPARE(result.at("trials").get<int>(), 4);
        QCOMPARE(result.at("best").at("config").dump(), "{\"a\":8}");
        VERIFY_CONTAINS(result.at("warnings").dump(), "1 trial cannot be used");
    }

    void severalObjectivesGiveTheFront() {
        const Project project("echo \"{\\\"time\\\": $1, \\\"gain\\\": $(($1 % 3)), \\\"note\\\": 4}\"",
                              "a = [1, 2, 3, 4, 5]\n[objectives]\ntime = 'minimize'\ngain = 'maximize'");
        const Json front = project.tune(5).at("front");
        QCOMPARE(front.size(), 2U);
        QCOMPARE(front[1].at("measurements"), Json({{"time", 2}, {"gain", 2}, {"note", 4}}));
        QCOMPARE(tableOf(readFile(project.log()), {.objective = "gain"})->log->tasks[0].direction, Direction::Maximize);
    }

    void buildsInAFolderOfItsOwnAndTimesASilentRun() {
        const Project project("sleep 0.$1", "a = [1]", "build = ['sh', '-c', 'echo {dir} > where; touch {dir}/made']");
        const Json result = project.tune(1);
        QCOMPARE(result.at("unit").get<std::string>(), "s");
        QVERIFY(result.at("best").at("measurements").at("cost").get<double>() >= 0.1);
        QVERIFY(!std::filesystem::exists(std::string(trimmed(readFile(project.folder.path("where"))))));
    }

    void leavesOtherFilesAlone() {
        const Project project(bowl);
        const std::string table = project.folder.write("mine.csv", "a,time\n1,2");
        QCOMPARE(runProgram(project.words(2, {"--log", table})).status, 2);
        QCOMPARE(readFile(table), "a,time\n1,2");
    }

    void sweepSearchesARange() {
        const Outcome outcome =
            runProgram({"sweep", examplePath("diabetes.csv"), "--vary", "eta=0..1", "--vary", "max_depth=1..4",
                        "--rounds", "8", "--folds", "2", "--budget", "11", "--json"});
        const Json result = Json::parse(outcome.output);
        QCOMPARE(result.at("runs").size(), 11U);
        VERIFY_CONTAINS(result.at("warnings").dump(), "flatters");
        VERIFY_CONTAINS(runProgram({"sweep", examplePath("diabetes.csv"), "--vary", "max_depth=-3..4"}).errors,
                        "max_depth");
    }
};

QTEST_GUILESS_MAIN(TuneTest)
#include "tst_tune.moc"
