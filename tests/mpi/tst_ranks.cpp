// foldsight-mpi under the real mpirun, and --resume.

#include "core/base/parallel.h"
#include "core/study/study_file.h"
#include "tests/mpi/processes.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

namespace fs = std::filesystem;

Strings operator+(Strings words, const Strings& more) {
    append(words, more);
    return words;
}

/// Every CSV file in a folder.
std::map<std::string, std::string> tablesIn(const std::string& folder) {
    std::map<std::string, std::string> tables;
    for (const fs::path& path : fs::directory_iterator(folder))
        if (path.extension() == ".csv") tables[path.filename()] = readFile(path);
    return tables;
}

Strings modelsIn(const std::string& folder) {
    const Study study = loadStudy(folder + "/study.foldsight");
    Strings models;
    for (const SharedFold& fold : study.runs.at(0).run->folds) models.push_back(fold->model->serialise());
    return models;
}

/// Without the hidden drafts.
Strings keptIn(const std::string& folder) {
    Strings paths;
    std::error_code absent;
    for (const fs::path& path : fs::directory_iterator(folder + "/.resume", absent))
        if (path.extension() == ".fold") paths.push_back(path);
    return paths;
}

bool holdsOnlyKeptFolds(const std::string& folder) {
    return std::distance(fs::directory_iterator(folder), {}) == 1 && !keptIn(folder).empty();
}

std::size_t messagesIn(const Outcome& outcome) {
    return QByteArray::fromStdString(outcome.errors).count("foldsight: ");
}

Json withoutFiles(Json report) {
    report.erase("files");
    return report;
}

/// Rank 0 gets the first words, and rank 1 the second.
Strings twoUnlikeRanks(const Strings& first, const Strings& second) {
    return onRanks(1, first) + Strings{":", "-n", "1", programPath("foldsight-mpi")} + second;
}

/// Long enough to be interrupted between its first fold and its last.
Strings longRun(const std::string& out) {
    return {"cv", examplePath("diabetes.csv"), "--repeats", "12", "--rounds", "25", "--threads", "1", "--json", "--out",
            out};
}

Strings endlessRun(const std::string& file) {
    return {"cv", file, "--rounds", "100000000", "--threads", "1", "--json"};
}

} // namespace

class TestRanks : public QObject {
    Q_OBJECT

    Scratch m_whole; ///< What longRun gives when nothing disturbs it.
    double m_wholeRmse = 0;

    void verifyResumed(const Outcome& resumed, const std::string& out, std::size_t kept) {
        QVERIFY2(resumed.status == 0, resumed.errors.c_str());
        QCOMPARE(resumed.json()["resumed_folds"].get<std::size_t>(), kept);
        QCOMPARE(resumed.json()["metrics"]["rmse"].get<double>(), m_wholeRmse);
        QVERIFY(tablesIn(out) == tablesIn(m_whole.path()));
        QVERIFY(!fs::exists(out + "/.resume"));
    }

private slots:
    void initTestCase() { m_wholeRmse = runProgram(longRun(m_whole.path())).json()["metrics"]["rmse"]; }

    void outputsEqualOneProcess_data() {
        QTest::addColumn<Strings>("words");
        QTest::addColumn<Indices>("rankCounts");
        const std::string wine = examplePath("wine.csv");
        QTest::newRow("uneven folds and repeats")
            << Strings{wine, "--folds", "7", "--repeats", "2", "--rounds", "2"} << Indices{1, 2, 3};
        QTest::newRow("more ranks than folds")
            << Strings{examplePath("breast_cancer.csv"), "--folds", "2", "--rounds", "3"} << Indices{3};
        QTest::newRow("a network, on two threads a rank")
            << Strings{wine, "--model", "mlp", "--rounds", "2", "--threads", "2", "--learning-curves"} << Indices{2};
        QTest::newRow("early stopping") << Strings{examplePath("diabetes.csv"), "--param", "early_stopping_rounds=2"}
                                        << Indices{2};
        QTest::newRow("auto and its members")
            << Strings{wine, "--model", "auto", "--param", "effort=quick", "--folds", "2"} << Indices{2};
        QTest::newRow("a threshold from costs")
            << Strings{examplePath("breast_cancer.csv"), "--rounds", "2", "--error-costs", "1,20"} << Indices{2};
        QTest::newRow("intervals")
            << Strings{examplePath("diabetes.csv"), "--rounds", "2", "--folds", "2", "--interval", "0.9"} << Indices{2};
        QTest::newRow("a log, on two splits")
            << Strings{examplePath("matmul_cpu.json.gz"), "--model", "akg", "--rounds", "4", "--compare-splits"}
            << Indices{2};
    }

    void outputsEqualOneProcess() {
        QFETCH(Strings, words);
        QFETCH(Indices, rankCounts);
        const Scratch scratch;
        const Strings command = Strings{"cv", "--json", "--seed", "7"} + words + Strings{"--out"};
        const Outcome single = runProgram(command + Strings{scratch.path("single")});
        QVERIFY(tablesIn(scratch.path("single")).size() >= 3);
        for (const std::size_t ranks : rankCounts) {
            const std::string out = scratch.path(fmt::format("{}", ranks));
            const Outcome shared = Process(onRanks(ranks, command + Strings{out})).finish();
            QVERIFY2(shared.status == 0, shared.errors.c_str());
            QCOMPARE(withoutFiles(shared.json()).dump(), withoutFiles(single.json()).dump());
            QVERIFY(tablesIn(out) == tablesIn(scratch.path("single")));
            QVERIFY(modelsIn(out) == modelsIn(scratch.path("single")));
        }
    }

    void eachRankRunsTrials() {
        const Scratch scratch;
        const std::string space = scratch.write(
            "s.toml",
            "run = ['sh', '-c', 'touch rank$OMPI_COMM_WORLD_RANK; echo {a}']\n[knobs]\na = [4, 2, 6, 8, 9]\n");
        const Outcome outcome = Process(onRanks(2, {"tune", space, "--budget", "5", "--json"})).finish();
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        QCOMPARE(outcome.json().at("best").at("config").dump(), "{\"a\":2}");
        QCOMPARE(openDataset(scratch.path("s.trials.jsonl"))->size(), 5U);
        QVERIFY(std::filesystem::exists(scratch.path("rank0")) && std::filesystem::exists(scratch.path("rank1")));
    }

    void replayEqualsOneProcess() {
        const Scratch scratch;
        const Strings command{"replay", examplePath("matmul_cpu.json.gz"), "--budget", "24", "--runs", "2", "--json",
                              "--out"};
        const Outcome single = runProgram(command + Strings{scratch.path("single.csv")});
        for (const std::size_t ranks : {2, 3}) {
            const std::string out = scratch.path(fmt::format("{}.csv", ranks));
            const Outcome shared = Process(onRanks(ranks, command + Strings{out})).finish();
            QVERIFY2(shared.status == 0, shared.errors.c_str());
            QCOMPARE(withoutFiles(shared.json()).dump(), withoutFiles(single.json()).dump());
            QCOMPARE(readFile(out), readFile(scratch.path("single.csv")));
        }
    }

    void countsANetworksAccuracyOverUnevenShards() {
        const Scratch scratch;
        std::string training = "x,side\n";
        for (int x = 1; x <= 40; ++x) training += fmt::format("{},left\n{},right\n", -x, x);
        const std::string model = scratch.path("model");
        QCOMPARE(
            runProgram({"train", scratch.write("training.csv", training), "--model", "mlp", "--out", model}).status, 0);

        const auto counts = [&](const std::string& rows) {
            const Strings command{"accuracy", model, scratch.write("test.csv", "side,x\n" + rows), "--json"};
            const Json report = Process(onRanks(3, command)).finish().json();
            return report.contains("error")
                       ? report["error"]["message"].get<std::string>()
                       : fmt::format("{}/{}", report["correct"].get<int>(), report["total"].get<int>());
        };
        QCOMPARE(counts("left,-30\nleft,30\nright,25\nright,35\nright,-20\nleft,-25\nleft,-35\n"), "5/7");
        QCOMPARE(counts("right,30\nright,-30\n"), "1/2"); // One rank has no row, and one class is absent.
        VERIFY_CONTAINS(counts("right,30\nup,1\n"), R"(line 3, column "side": the model has no class "up")");
    }

    void badInputEndsTheJob_data() {
        QTest::addColumn<Strings>("first");
        QTest::addColumn<Strings>("second");
        QTest::addColumn<QString>("message");
        const Strings good = endlessRun(examplePath("wine.csv"));
        std::string changed = readFile(examplePath("wine.csv"));
        changed.replace(changed.find("14.23"), 5, "14.24");
        const Strings other = endlessRun(m_whole.write("inputs/wine.csv", changed));
        const Strings absent = endlessRun(m_whole.path("absent.csv"));
        QTest::newRow("rank 1 lacks the file") << good << absent << "Rank 1: " + QString::fromStdString(absent[1]);
        QTest::newRow("rank 0 lacks the file") << absent << good << "absent.csv";
        QTest::newRow("both are misspelt") << good + Strings{"--fold"} << good + Strings{"--fold"} << "--folds";
        QTest::newRow("one cell differs") << good << other << "different data than rank 1";
        QTest::newRow("the seeds differ") << good << good + Strings{"--seed", "1"} << "different settings";
    }

    void badInputEndsTheJob() {
        QFETCH(Strings, first);
        QFETCH(Strings, second);
        QFETCH(QString, message);
        const Scratch scratch;
        const Strings out{"--out", scratch.path("out")};
        const Outcome outcome = Process(twoUnlikeRanks(first + out, second + out)).finish();
        QCOMPARE(outcome.status, 2);
        QCOMPARE(messagesIn(outcome), 1U);
        VERIFY_CONTAINS(outcome.json()["error"]["message"], message.toStdString());
        QVERIFY(!fs::exists(scratch.path("out")));
    }

    void aFoldThatFailsOnAnotherRankStopsTheLeader() {
        // The fold that holds out group b trains on one group, which early stopping cannot split. The other trains on.
        const Scratch scratch;
        const std::string file = scratch.write("data.csv", "f,g,x,y\n0,a,1,1.5\n0,a,2,2.5\n1,b,3,3.5\n1,c,4,4.5\n");
        const Strings options{"--fold-column", "f", "--group", "g", "--param", "early_stopping_rounds=100000000"};
        const Outcome outcome = Process(onRanks(2, endlessRun(file) + options)).finish();
        QCOMPARE(outcome.status, 2);
        QCOMPARE(messagesIn(outcome), 1U);
        VERIFY_CONTAINS(outcome.errors, "Rank 1: Early stopping needs");
    }

    void aLostRankEndsTheJobAndItResumes_data() {
        QTest::addColumn<int>("rank");
        QTest::addColumn<int>("signal");
        QTest::addColumn<QString>("message");
        QTest::newRow("rank 1 is killed") << 1 << SIGKILL << "signal 9";
        QTest::newRow("rank 0 is killed") << 0 << SIGKILL << "signal 9";
        QTest::newRow("rank 1 is interrupted") << 1 << SIGINT << "Interrupted";
        QTest::newRow("rank 1 freezes") << 1 << SIGSTOP << "has not answered";
    }

    void aLostRankEndsTheJobAndItResumes() {
        QFETCH(int, rank);
        QFETCH(int, signal);
        QFETCH(QString, message);
        const Scratch scratch;
        const std::string out = scratch.path("out");
        Process job(Strings{"env", signal == SIGSTOP ? "FOLDSIGHT_MPI_TIMEOUT=4" : "FOLDSIGHT_MPI_TIMEOUT="} +
                    onRanks(2, longRun(out)));
        waitUntil([&] { return keptIn(out).size() >= 3; });
        const std::vector<int> ranks{job.rankProcess(0), job.rankProcess(1)};
        kill(ranks[rank], signal);
        const Outcome ended = job.finish();
        QVERIFY(ended.status != 0);
        VERIFY_CONTAINS(ended.errors + ended.output, message.toStdString());
        QVERIFY(messagesIn(ended) <= 1);
        waitUntil([&] { return std::ranges::none_of(ranks, isAlive); });
        QVERIFY(holdsOnlyKeptFolds(out));

        const std::size_t kept = keptIn(out).size();
        const Strings again = longRun(out) + Strings{"--resume"};
        verifyResumed(rank == 0 ? runProgram(again) : Process(onRanks(3, again)).finish(), out, kept);
    }

    void plainCvResumes_data() {
        QTest::addColumn<int>("signal");
        QTest::newRow("after Ctrl-C") << SIGINT;
        QTest::newRow("after a kill") << SIGKILL;
    }

    void plainCvResumes() {
        QFETCH(int, signal);
        const Scratch scratch;
        const std::string out = scratch.path("out");
        Process run(Strings{programPath()} + longRun(out));
        waitUntil([&] { return keptIn(out).size() >= 3; });
        kill(run.id(), signal);
        QCOMPARE(run.finish().status, signal == SIGINT ? 130 : -1);
        QVERIFY(holdsOnlyKeptFolds(out));
        const Strings kept = keptIn(out);

        const Outcome otherSeed = runProgram(longRun(out) + Strings{"--resume", "--seed", "1"});
        QCOMPARE(otherSeed.status, 2);
        VERIFY_CONTAINS(otherSeed.errors, "other data, other settings");
        Strings otherData = longRun(out) + Strings{"--resume"};
        const std::string table = readFile(otherData[1]);
        otherData[1] = scratch.write("diabetes.csv", table.substr(0, table.size() - 1) + "1\n");
        QCOMPARE(runProgram(otherData).status, 2);

        fs::resize_file(kept.front(), 100);
        const Outcome resumed = runProgram(longRun(out) + Strings{"--resume", "--threads", "2"});
        VERIFY_CONTAINS(resumed.errors, "1 damaged fold had to be run again");
        verifyResumed(resumed, out, kept.size() - 1);
    }

    void resumingNeedsAFolderButNoFolds() {
        const Scratch scratch;
        const Strings command{"cv", examplePath("wine.csv"), "--rounds", "2", "--resume", "--json"};
        QCOMPARE(runProgram(command).status, 2);
        const Outcome fresh = runProgram(command + Strings{"--out", scratch.path()});
        QCOMPARE(fresh.json()["resumed_folds"].get<int>(), 0);
        VERIFY_CONTAINS(fresh.errors, "no folds are kept here");
    }

    void runsAStudyAsItWasSaved() {
        const Scratch scratch;
        const Strings command{"cv", m_whole.path("study.foldsight"), "--as-saved", "--out"};
        QCOMPARE(runProgram(command + Strings{scratch.path()}).status, 0);
        QVERIFY(tablesIn(scratch.path()) == tablesIn(m_whole.path()));
        VERIFY_CONTAINS(runProgram(command + Strings{scratch.path(), "--folds", "3"}).errors, "Leave out the others");
        VERIFY_CONTAINS(runProgram(command + Strings{m_whole.path()}).errors, "would replace this input");
    }

    void warnsOfConfinedRanks_data() {
        QTest::addColumn<std::string>("binding");
        QTest::addColumn<Strings>("words");
        QTest::addColumn<int>("ranks");
        QTest::addColumn<std::string>("warning");
        const std::string bound = "hwthread";
        QTest::newRow("less than its share")
            << bound << Strings{} << 1 << std::string("Rank 0 is confined to 1 core, though its share of the machine");
        QTest::newRow("less than asked for")
            << bound << Strings{"--threads", "2"} << 2 << std::string("asks for 2. In all, 2 ranks are confined.");
        QTest::newRow("all that was asked for") << bound << Strings{"--threads", "1"} << 1 << std::string();
        QTest::newRow("not bound") << std::string("none") << Strings{} << 1 << std::string();
    }

    void warnsOfConfinedRanks() {
        if (availableThreads() < 2) QSKIP("One core cannot be divided.");
        QFETCH(std::string, binding);
        QFETCH(Strings, words);
        QFETCH(int, ranks);
        QFETCH(std::string, warning);
        Strings command = onRanks(ranks, Strings{"cv", examplePath("wine.csv"), "--rounds", "1", "--json"} + words);
        std::ranges::replace(command, std::string("none"), binding);
        const Outcome outcome = Process(command).finish();
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        QCOMPARE(QByteArray::fromStdString(outcome.errors).count("--bind-to none"), warning.empty() ? 0 : 1);
        VERIFY_CONTAINS(outcome.errors, warning);
        VERIFY_CONTAINS(outcome.json()["warnings"].dump(), warning);
    }

    void eachProgramLinksOnlyWhatIsItsOwn() {
        const std::string window = Process({"ldd", programPath()}).finish().output;
        const std::string cluster = Process({"ldd", programPath("foldsight-mpi")}).finish().output;
        QVERIFY(window.find("libfoldsight_core") != std::string::npos && window.find("libmpi") == std::string::npos);
        QVERIFY(cluster.find("libmpi") != std::string::npos && cluster.find("Qt6") == std::string::npos);
    }
};

QTEST_GUILESS_MAIN(TestRanks)
#include "tst_ranks.moc"
