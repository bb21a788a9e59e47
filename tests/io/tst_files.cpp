// Several files and folders, large input, and the limits.

#include "core/base/limits.h"
#include "core/data/checks.h"
#include "tests/io/contents.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

std::string numberedColumns(std::size_t count) {
    std::string header = "c0";
    for (std::size_t column = 1; column < count; ++column) header += fmt::format(",c{}", column);
    return fmt::format("{}\n{}1\n", header, repeated("1,", count - 1));
}

} // namespace

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void folderOfParts() {
        const Scratch scratch;
        (void)scratch.write("part-1.csv", "x,kind\n1,a\n");
        (void)scratch.write("part-2.csv.gz", gzipped("KIND;X\nb;2,5\n"));
        (void)scratch.write("part-3.csv", "x,kind\n");
        (void)scratch.write("part-4.csv", "");
        (void)scratch.write("part-10.csv", "x,kind\n\nNA,a\n");
        (void)scratch.write("_SUCCESS", "done");
        (void)scratch.write(".part-1.csv.crc", "crc");
        const Table table = readTable({scratch.path()});
        QCOMPARE(contentsOf(table), "x|kind / 1|<a> / 2.5|<b> / |<a>");
        QCOMPARE(table.locate(2).describe("here"), scratch.path("part-10.csv") + ", line 3: here");
        QCOMPARE(warningsOf(table), scratch.path("part-3.csv") + ": passed over for having no rows.");
    }

    void sageMakerPartsHaveTheLabelFirst() {
        const Scratch scratch;
        (void)scratch.write("a.csv", "1,0.5,3\n0,0.25,4\n");
        (void)scratch.write("b.csv", "1,0.75,5\n");
        const SharedDataset data = openDataset(scratch.path());
        QCOMPARE(data->targets, Numbers({1, 0, 1}));
        QCOMPARE(data->features, Indices({1, 2}));
    }

    void libsvmParts() {
        const Scratch scratch;
        const Table table = readTable({scratch.write("a", "1 1:5\n"), scratch.write("b", "0:3 0:6 9:7\n")});
        QCOMPARE(contentsOf(table), "label|weight / 1|1 / 0|3");
        QCOMPARE(table.sparse->rowStarts, Indices({0, 1, 3}));
        QCOMPARE(table.sparse->width, 10U);
    }

    void wordsInOnePartAreNamed() {
        const Scratch scratch;
        (void)scratch.write("a.csv", "x,y\n1,0\n2,1\n");
        (void)scratch.write("b.csv", "x,y\noops,1\n");
        VERIFY_CONTAINS(errorOf([&] { return requireTrainable(*openDataset(scratch.path())); }),
                        "b.csv, line 2, column \"x\": \"oops\" is not a number, though another file has numbers");
    }

    void filesThatDoNotBelongTogether() {
        const Scratch scratch;
        const auto refusalWith = [&](const std::string& bytes) {
            return errorOf([&] { return readTable({scratch.write("a", "x,y\n1,2\n"), scratch.write("b", bytes)}); });
        };
        VERIFY_CONTAINS(refusalWith("x,y,z\n1,2,3\n"), "/b has the column \"z\". Open them one at a time.");
        VERIFY_CONTAINS(refusalWith("x\n1\n"), "/a has the column \"y\"");
        VERIFY_CONTAINS(refusalWith("1,2\n"), "only one of them has a header");
        VERIFY_CONTAINS(refusalWith("1 1:2\n"), "one is csv and the other libsvm");
        VERIFY_CONTAINS(refusalWith("op | {\"a\": 1} | 5\n"), "one is csv and the other akg");
    }

    void nothingToRead() {
        const Scratch scratch;
        VERIFY_CONTAINS(errorOf([&] { return readTable({scratch.path()}); }), "the folder holds no file to read");
        VERIFY_CONTAINS(errorOf([&] { return readTable({scratch.path("absent")}); }), "absent: cannot open it: ");
        VERIFY_CONTAINS(errorOf([&] { return readTable({scratch.write("a", "x,y\n"), scratch.write("b", "x,y\n")}); }),
                        "it has no rows of data");
    }

    void logsKeepTheirTasksApart() {
        const Scratch scratch;
        const std::string log = readFile(fixturePath("json_lines/autotvm_0.1.log"));
        const Table table = readTable(
            {scratch.write("k80.log", log), scratch.write("v100.log", log), fixturePath("json_documents/t4.json")});
        QCOMPARE(table.format, "autotvm + t4");
        QCOMPARE(table.columns[TrialLog::taskColumn].levels,
                 Strings({"k80.log: topi_conv 1×3×9×9 on llvm", "v100.log: topi_conv 1×3×9×9 on llvm", "t4.json: t4"}));
        QCOMPARE(table.columns[TrialLog::taskColumn].values, Numbers({0, 0, 1, 1, 2, 2, 2}));
        QCOMPARE(table.taskOf(4)->knobs[0].name, "block");
        VERIFY_NEAR(table.columns[table.require("step")].values,
                    Numbers({undefined, 512, undefined, 512, undefined, undefined, undefined}), 0);
        QCOMPARE(table.log->timings[3], Numbers{0.125});
        QCOMPARE(readTable({scratch.write("a/run.log", log), scratch.write("b/run.log", log)}).log->tasks.size(), 2U);
    }

    void metaScheduleFolder() {
        const Scratch scratch;
        const std::string records =
            scratch.write("database_tuning_record.json", readFile(fixturePath("json_lines/metaschedule.json")));
        const std::string workloads = scratch.write("database_workload.json", "[\"123\", \"AAAA\"]\n");
        (void)scratch.write("scheduler.log", "Task #0 has finished.\n");
        QCOMPARE(contentsOf(readTable({scratch.path()})), contentsOf(readTable({records})));
        QCOMPARE(filesToRead({records, workloads}), Strings{records});
    }

    /// Lines of an odd length put a CR LF and a character across the boundaries of the pieces that are read.
    void linesAreCountedAcrossPieces() {
        const std::string rows = "a,b\r\n" + repeated("é,12\r\n", 300'000);
        QCOMPARE(tableOf(rows)->lines.back(), 300'001U);
        VERIFY_CONTAINS(refusalOf(rows + "\xE9,1\r\n"), "line 300002: this is not UTF-8");
        const std::string trials = repeated("é | {\"a\": 1} | 50\r\n", 100'000);
        QCOMPARE(tableOf(trials)->lines.back(), 100'000U);
        VERIFY_CONTAINS(refusalOf(trials + "\xE9 | {} | 1\r\n"), "line 100001: this is not UTF-8");
    }

    void firstRaggedRowIsNamedWhateverTheThreads() {
        const Scratch scratch;
        const std::string path = scratch.write("a.csv", "a,b\n" + repeated(repeated("1,2\n", 8000) + "3\n", 5));
        for (const int threads : {1, 4})
            VERIFY_CONTAINS(errorOf([&] { return readTable({path}, {}, {.threads = threads}); }), "line 8002: ");
    }

    void readingReportsProgressAndStops() {
        const Scratch scratch;
        const std::string path = scratch.write("a.csv", "a,b\n" + repeated("1,2\n", 50'000));
        Numbers reports;
        (void)readTable({path, path}, {}, {.progress = [&](double done) { reports.push_back(done); }});
        QVERIFY(std::ranges::is_sorted(reports));
        VERIFY_NEAR(reports.back(), 1.0, 1e-9);

        std::stop_source stop;
        const Control stopsHalfway{stop.get_token(), [&](double done) { (void)(done > 0.5 && stop.request_stop()); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, (void)readTable({path}, {}, stopsHalfway));
    }

    void unclosedLogIsNotRepairedOnDisk() {
        const Scratch scratch;
        const std::string cache = readFile(fixturePath("json_documents/kernel_tuner.json"));
        const std::string unclosed = cache.substr(0, cache.rfind("energy"));
        QCOMPARE(readTable({scratch.write("cache.json", unclosed)}).rows(), 4U);
        QCOMPARE(readFile(scratch.path("cache.json")), unclosed);
    }

    void limitOnSize() {
        const Scratch scratch;
        const std::string plain = scratch.write("large.csv", "a,b\n1,2\n");
        std::filesystem::resize_file(plain, limits::fileBytes + 1); // A hole, which takes no room.
        VERIFY_CONTAINS(refusalUnderCaps(plain), "larger than the limit of 4 GiB unpacked");
        const std::string packed = repeated(gzipped(repeated(repeated("1", 63) + ",1\n", 1U << 17U)), 500);
        QVERIFY(packed.size() < 20 * mebibyte);
        VERIFY_CONTAINS(refusalUnderCaps(scratch.write("small.gz", packed)), "larger than the limit of 4 GiB unpacked");
    }

    void limitOnLines() {
        const Scratch scratch;
        const std::string gigabyte = repeated(gzipped(repeated("1", 8 * mebibyte)), 128);
        for (const char* start : {"a,b\n1,2\n", "1 1:1\n0 1:2\n", "[0, [[[], []], null, null, null]]\n\n"})
            VERIFY_CONTAINS(refusalUnderCaps(scratch.write("line.gz", gzipped(start) + gigabyte)),
                            "line 3: the line is longer than the limit of 64 MiB");
    }

    void limitOnColumns() {
        const Scratch scratch;
        QCOMPARE(refusalUnderCaps(scratch.write("a", numberedColumns(limits::columns))), "");
        for (const std::string& bytes :
             {numberedColumns(limits::columns + 1), repeated("1,", 20'000'000), repeated("\"1\",", 10'000'000)})
            VERIFY_CONTAINS(refusalUnderCaps(scratch.write("a", bytes)), "the limit of 100,000 columns");
    }

    void shortRowsUnderAWideHeaderTakeNoRoom() {
        const Scratch scratch;
        const std::string bytes = numberedColumns(50'000) + repeated("1,2\n", 100'000);
        VERIFY_CONTAINS(refusalUnderCaps(scratch.write("a", bytes)), "line 3: the row has 2 cells");
    }

    void limitOnIndices() {
        const Scratch scratch;
        QCOMPARE(refusalUnderCaps(scratch.write("a", repeated("1 10000000:1\n", 1000))), "");
        VERIFY_CONTAINS(refusalUnderCaps(scratch.write("a", "1 1:1\n0 10000001:1\n")),
                        "line 2, column \"10000001\": the index is past the limit of 10 million");
    }

    void limitOnNesting() {
        const Scratch scratch;
        const auto nested = [](std::size_t depth) { return repeated("[", depth) + '1' + repeated("]", depth); };
        const auto lines = [&](std::size_t depth) {
            return "{\"taskKey\": \"a\"}\n{\"taskKey\": \"a\", \"x\": " + nested(depth - 1) + "}\n";
        };
        const auto document = [&](std::size_t depth) {
            return R"({"configs_timings": [[{"kwargs": {}}, [1]]], "x": )" + nested(depth - 1) + '}';
        };
        for (const std::string& bytes : {lines(256), document(256)}) QCOMPARE(refusalOf(bytes), "");
        for (const std::string& bytes : {lines(257), document(257), lines(1'000'000), nested(1'000'000)})
            VERIFY_CONTAINS(refusalUnderCaps(scratch.write("a", bytes)), "nested deeper than the limit of 256");
    }

    void limitOnClasses() {
        std::string rows = "x,label\n";
        for (std::size_t row = 0; row < limits::classes; ++row) rows += fmt::format("1,c{}\n", row);
        QCOMPARE(datasetOf(rows)->classes.size(), 1000U);
        VERIFY_CONTAINS(errorOf([&] { return datasetOf(rows + "1,more\n"); }), "the limit of 1,000 classes");
    }
};

QTEST_APPLESS_MAIN(FilesTest)
#include "tst_files.moc"
