#include "tests/study/runs.h"

#include <QProcess>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

using namespace core;
using namespace test;
namespace fs = std::filesystem;

namespace {

/// The program, running beside the test.
class Started : public QProcess {
public:
    explicit Started(const Strings& words, const std::string& output = {}) {
        QStringList arguments;
        for (const std::string& word : words) arguments << word.c_str();
        if (!output.empty()) setStandardOutputFile(output.c_str());
        setReadChannel(StandardError);
        start(programPath().c_str(), arguments);
        waitForStarted();
    }

    /// -1 if it crashed or hangs.
    int status() {
        waitForFinished(120'000);
        return state() == NotRunning && exitStatus() == NormalExit ? exitCode() : -1;
    }

    int interrupt() {
        ::kill(pid_t(processId()), SIGINT);
        return status();
    }

    std::string firstMessage() {
        waitForReadyRead(120'000);
        return readAllStandardError().toStdString();
    }
};

std::string saveSmallStudy(const Scratch& scratch) {
    const std::string path = scratch.path("study/a.foldsight");
    saveStudy(studyOf(tableOf(awkwardRows(0, 40))), path);
    return path;
}

std::size_t filesIn(const std::string& folder) {
    return std::distance(fs::directory_iterator(folder), {});
}

} // namespace

/// No command loses work or leaves files behind.
class TestSafety : public QObject {
    Q_OBJECT

private slots:
    void updatesOfOneStudyTakeTurns() {
        const Scratch scratch;
        const std::string study = saveSmallStudy(scratch);
        fs::create_symlink(study, scratch.path("link"));
        std::optional<FileLock> lock(std::in_place, study, Control{});
        Started first({"update", study, scratch.write("b.csv", awkwardRows(40, 50))});
        Started second({"update", scratch.path("link"), scratch.write("c.csv", awkwardRows(50, 75))});
        Started third({"update", study, scratch.path("b.csv")});
        for (Started* update : {&first, &second, &third})
            VERIFY_CONTAINS(update->firstMessage(), "Waiting for another");
        QCOMPARE(third.interrupt(), 130);
        lock.reset();
        QCOMPARE(first.status(), 0);
        QCOMPARE(second.status(), 0);
        QCOMPARE(loadStudy(study).table->rows(), 75U);
        QCOMPARE(loadStudy(study).runs.size(), 3U);
        QVERIFY(fs::is_symlink(scratch.path("link")));
        QCOMPARE(filesIn(scratch.path("study")), 1U);
    }

    void aReplacedFileKeepsItsModeAndOwner() {
        const Scratch scratch;
        const std::string path = scratch.write("a", "old");
        const bool mayGiveAway = chown(path.c_str(), 1234, 4321) == 0;
        for (const unsigned mode : {0600U, 0664U, 0444U, 0750U}) {
            fs::permissions(path, fs::perms(mode));
            AtomicFile file(path);
            QCOMPARE(unsigned(fs::status(file.draftPath()).permissions()), 0600U);
            file.commit();
            QCOMPARE(unsigned(fs::status(path).permissions()), mode);
        }
        struct stat file{};
        QCOMPARE(stat(path.c_str(), &file), 0);
        QVERIFY(!mayGiveAway || (file.st_uid == 1234 && file.st_gid == 4321));
    }

    void linksAreWrittenThrough() {
        const Scratch scratch;
        fs::create_directory(scratch.path("real"));
        fs::create_symlink("real/second", scratch.path("first"));
        fs::create_symlink("file", scratch.path("real/second"));
        for (const char* text : {"where none was", "over the last"}) {
            writeFile(scratch.path("first"), text);
            QCOMPARE(readFile(scratch.path("real/file")), text);
        }
        QVERIFY(fs::is_symlink(scratch.path("first")) && fs::is_symlink(scratch.path("real/second")));
        fs::create_symlink("loop", scratch.path("loop"));
        VERIFY_CONTAINS(errorOf<RunError>([&] { writeFile(scratch.path("loop"), ""); }), "symbolic links");
    }

    void outputsAreCheckedBeforeInputsAreRead() {
        const Scratch scratch;
        const std::string empty = scratch.write("empty.csv", ""); // Reading it would fail with status 2.
        const std::string folder = scratch.path("out");
        const std::string model = sourcePath("tests/study/fixtures/version1/mlp.json");
        for (const char* name : {"out/folds.csv", "study/study.foldsight", "plots/folds.svg", "sweep/sweep.csv"})
            fs::create_directories(scratch.path(name));
        for (const Strings& words : {Strings{"train", empty, "--out", folder},
                                     {"train", empty, "--out", scratch.path("new/")},
                                     {"train", empty, "--out", scratch.path("new/a"), "--round-log", empty + "/b"},
                                     {"train", empty, "--out", scratch.path(std::string(300, 'n'))},
                                     {"predict", model, empty, "--out", folder},
                                     {"suggest", empty, "--out", folder},
                                     {"replay", empty, "--out", folder},
                                     {"cv", empty, "--out", folder},
                                     {"cv", empty, "--out", empty + "/below"},
                                     {"cv", empty, "--out", scratch.path("study")},
                                     {"cv", empty, "--out", scratch.path("plots"), "--plots", "svg"},
                                     {"sweep", empty, "--vary", "rounds=1,2", "--out", scratch.path("sweep")},
                                     {"export", empty, "--format", "csv", "--out", folder}}) {
            const Outcome outcome = runProgram(words);
            QVERIFY2(outcome.status == 1, (joined(words, " ") + outcome.errors).c_str());
            VERIFY_CONTAINS(outcome.errors, "Cannot write");
        }
        VERIFY_CONTAINS(runProgram({"train", empty, "--out", folder + "/a", "--round-log", folder + "/./a"}).errors,
                        "two outputs");
        QCOMPARE(filesIn(scratch.path()), 5U);
    }

    void ctrlCEndsAnUpdateThatWaitsForInput() {
        const Scratch scratch;
        const std::string study = saveSmallStudy(scratch);
        const std::string pipe = scratch.path("pipe");
        QCOMPARE(mkfifo(pipe.c_str(), 0600), 0);
        Started update({"update", study, pipe, "--json"});
        const int writer = open(pipe.c_str(), O_WRONLY); // Returns once the program has opened the other end.
        QCOMPARE(update.interrupt(), 130);
        close(writer);
        QCOMPARE(Json::parse(update.readAllStandardOutput().toStdString()).at("error").at("message").get<std::string>(),
                 "Interrupted.");
        QCOMPARE(filesIn(scratch.path("study")), 1U);
    }

    void ctrlCEndsACommandWhoseOutputIsNotRead() {
        const Scratch scratch;
        const std::string pipe = scratch.path("pipe");
        QCOMPARE(mkfifo(pipe.c_str(), 0600), 0);
        pollfd reader{open(pipe.c_str(), O_RDWR), POLLIN, 0};
        const std::string wide(fcntl(reader.fd, F_GETPIPE_SZ) * 2L, 'x');
        Started inspect({"inspect", scratch.write("a.csv", wide + ",y\n1,2\n3,4\n"), "--json"}, pipe);
        QCOMPARE(poll(&reader, 1, 120'000), 1);
        QCOMPARE(inspect.interrupt(), 130);
        close(reader.fd);
    }
};

QTEST_GUILESS_MAIN(TestSafety)
#include "tst_safety.moc"
