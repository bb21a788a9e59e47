// A study's file against kills, full disks, damage and other writers.

#include "tests/study/contents.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>

using namespace core;
using namespace test;
namespace fs = std::filesystem;

namespace {

std::size_t filesIn(const std::string& folder) {
    return std::distance(fs::directory_iterator(folder), {});
}

} // namespace

class TestStudySafety : public QObject {
    Q_OBJECT

private slots:
    void aKillLeavesTheEarlierStudy() {
        const Scratch scratch;
        const std::string path = scratch.path("a.foldsight");
        saveStudy(studyOf(tableOf(numbersCsv(30, 1))), path);
        const std::string earlier = readFile(path);
        const Study larger{tableOf(numbersCsv(140'000, 2))};
        for (const double moment : {0.0, 0.4, 0.8}) {
            const pid_t child = fork();
            if (child == 0) {
                saveStudy(larger, path, {.progress = [&](double done) { (void)(done > moment && raise(SIGKILL)); }});
                _exit(0);
            }
            int status = 0;
            waitpid(child, &status, 0);
            QVERIFY(WIFSIGNALED(status));
            QVERIFY(readFile(path) == earlier);
        }
        saveStudy(larger, path);
        QCOMPARE(loadStudy(path).table->rows(), 140'000U);
    }

    void aFullDiskOrAStopLeavesTheEarlierStudyAndNothingElse() {
        const Scratch scratch;
        const std::string path = scratch.path("a.foldsight");
        const Study study = studyOf(tableOf(numbersCsv(3000, 1)));
        saveStudy(study, path);
        const std::string earlier = readFile(path);

        // A limit on the size of files makes writes fail as a full disk does, and needs no privileges.
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        std::signal(SIGXFSZ, SIG_IGN);
        for (const rlim_t room : {rlim_t{0}, earlier.size() / 2, earlier.size() - 1}) {
            const rlimit tight{room, usual.rlim_max};
            setrlimit(RLIMIT_FSIZE, &tight);
            const std::string message = errorOf<RunError>([&] { saveStudy(study, path); });
            setrlimit(RLIMIT_FSIZE, &usual);
            VERIFY_CONTAINS(message, "Cannot write " + path);
        }
        const std::stop_source stop;
        const Control stopping{stop.get_token(), [&](double) { stop.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, saveStudy(study, path, stopping));
        QVERIFY(readFile(path) == earlier);
        QCOMPARE(filesIn(scratch.path()), 1U);
    }

    void refusesOtherFilesAndLeavesThemAlone() {
        const Scratch scratch;
        const Study study = studyOf(tableOf(numbersCsv(30, 1)));
        saveStudy(study, scratch.path("a"));
        const std::string sound = readFile(scratch.path("a"));
        QCOMPARE(sound.substr(60, 12), std::string("\0\0\0\2\0\0\0\0Fold", 12));
        const std::string newer = std::string(sound).replace(63, 1, "\3");
        for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string>>{
                 {"", "no Foldsight study"},
                 {"a,b\n1,2\n", "no Foldsight study"},
                 {std::string(sound).replace(68, 4, "GPKG"), "no Foldsight study"},
                 {sound.substr(0, 100), "is damaged"},
                 {sound.substr(0, sound.size() / 2), "is damaged"},
                 {replaced(sound, "1 xgboost", "1 xgboast"), "fail their checksum"},
                 {replaced(sound, "base_score", "base_scare"), "a chunk fails its checksum"},
                 {newer, "a newer Foldsight saved this study (format 3"}}) {
            const std::string path = scratch.write("a", bytes);
            VERIFY_CONTAINS(errorOf([&] { return loadStudy(path); }), message);
            QVERIFY(readFile(path) == bytes);
        }
        VERIFY_CONTAINS(errorOf([&] { saveStudy(study, scratch.path("a")); }), "a newer Foldsight");
        QVERIFY(readFile(scratch.path("a")) == newer);
        QCOMPARE(filesIn(scratch.path()), 1U);
        VERIFY_CONTAINS(errorOf([&] { return loadStudy(scratch.path("absent")); }), "No such file");
        VERIFY_CONTAINS(errorOf([&] { return loadStudy(scratch.path()); }), "it is a folder");
    }

    void aChangedByteIsRefusedOrChangesNothing() {
        const Scratch scratch;
        const Study study = studyOf(tableOf(awkwardRows(0, 40)), quickExperiment(1));
        saveStudy(study, scratch.path("a"));
        const std::string sound = readFile(scratch.path("a"));
        const std::string expected = bytesOf(study);
        Indices used = allIndices(sound.size());
        std::erase_if(used, [&](std::size_t at) { return sound[at] == 0; });
        Random random(1);
        std::size_t refused = 0;
        for (const std::size_t at : random.sample(used, 400)) {
            std::string bytes = sound;
            bytes[at] = char(bytes[at] ^ (1 << random.below(8)));
            try {
                QVERIFY2(bytesOf(loadStudy(scratch.write("a", bytes))) == expected, fmt::format("byte {}", at).c_str());
            } catch (const InputError&) {
                ++refused;
            }
        }
        QVERIFY(refused > 200);
    }

    void ofSeveralSavesOverOneVersionExactlyOneLands() {
        const Scratch scratch;
        const std::string path = scratch.path("a.foldsight");
        FileStamp read = saveStudy({tableOf(numbersCsv(1, 1))}, path);
        for (int round = 0; round < 3; ++round) {
            std::vector<std::future<std::string>> saves;
            for (std::size_t rows = 2; rows < 6; ++rows)
                saves.push_back(std::async(std::launch::async, [&, table = tableOf(numbersCsv(rows, 1))] {
                    return errorOf<StudyChangedError>([&] { return saveStudy({table}, path, {}, read); });
                }));
            Strings errors;
            for (auto& save : saves) errors.push_back(save.get());
            QCOMPARE(std::ranges::count(errors, ""), 1);
            QCOMPARE(loadStudy(path).table->rows(), 2U + (std::ranges::find(errors, "") - errors.begin()));
            read = FileStamp::of(path);
        }
        QCOMPARE(filesIn(scratch.path()), 1U);
    }

    void aModificationNoticesAWriterThatTakesNoLock() {
        const Scratch scratch;
        const std::string path = scratch.path("a.foldsight");
        saveStudy({tableOf(numbersCsv(3, 1))}, path);
        saveStudy({tableOf(numbersCsv(7, 1))}, scratch.path("b"));
        const auto moveOver = [&](Study&, const Control&) { fs::rename(scratch.path("b"), path); };
        VERIFY_CONTAINS(errorOf<StudyChangedError>([&] { modifyStudy(path, moveOver); }), "changed from elsewhere");
        QCOMPARE(loadStudy(path).table->rows(), 7U);
    }

    void opensAStudyInWalModeUnderAnyName() {
        const Scratch scratch;
        const Study study = studyOf(tableOf(numbersCsv(30, 1)));
        const std::string name = "50%41 é?mode=rw#.foldsight";
        saveStudy(study, scratch.path(name));
        // These two bytes of the header are what PRAGMA journal_mode = WAL sets.
        const std::string path = scratch.write(name, readFile(scratch.path(name)).replace(18, 2, "\2\2"));
        QVERIFY(bytesOf(loadStudy(path)) == bytesOf(study));
        QCOMPARE(filesIn(scratch.path()), 1U);
        (void)scratch.write(name + "-wal", "of the old file");
        saveStudy(study, path);
        QCOMPARE(filesIn(scratch.path()), 1U);
    }
};

QTEST_APPLESS_MAIN(TestStudySafety)
#include "tst_safety.moc"
