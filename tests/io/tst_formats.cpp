// Tables in other formats than CSV. fixtures/make_tables.py writes the files.

#include "core/base/limits.h"
#include "core/base/random.h"
#include "core/data/checks.h"
#include "core/io/saving.h"
#include "tests/io/contents.h"

#include <thread>

using namespace core;
using namespace test;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

std::string container(const std::string& name) {
    return fixturePath("containers/" + name);
}

Table read(const std::string& name, const ReadOptions& options = {}) {
    return readTable({container(name)}, options);
}

std::string refusal(const std::string& name, const ReadOptions& options = {}) {
    return errorOf([&] { return read(name, options); });
}

bool readsParquet() {
    return fs::exists(programPath("../lib/foldsight/libduckdb.so"));
}

void addPlants() {
    QTest::addColumn<std::string>("path");
    for (const char* folder : {"containers", "text_tables"})
        for (const fs::path& file : fs::directory_iterator(fixturePath(folder)))
            if (file.filename().string().starts_with("plants.") && (file.extension() != ".parquet" || readsParquet()))
                QTest::newRow(file.filename().c_str()) << file.string();
}

void addText(const char* name, const std::string& bytes, const std::string& expected) {
    QTest::newRow(name) << bytes << expected;
}

void declareTexts() {
    QTest::addColumn<std::string>("bytes");
    QTest::addColumn<std::string>("expected");
}

const std::string arffHead = "@relation r\n@attribute x numeric\n@attribute k {1,NA,'b c'}\n@data\n";

} // namespace

class FormatsTest : public QObject {
    Q_OBJECT

private slots:
    void givesTheTableOfTheCsv_data() { addPlants(); }
    /// Under a name that says nothing.
    void givesTheTableOfTheCsv() {
        QFETCH(std::string, path);
        const SharedDataset clean = openDataset(fixturePath("text_tables/plants.csv"));
        const SharedDataset data = datasetOf(readFile(path));
        QCOMPARE(contentsOf(*data->table), contentsOf(*clean->table));
        QCOMPARE(data->targets, clean->targets);
        QCOMPARE(data->features, clean->features);
    }

    void damageIsAnInputError_data() { addPlants(); }
    void damageIsAnInputError() {
        QFETCH(std::string, path);
        const std::string whole = readFile(path);
        Random random(17, {whole.size()});
        for (int trial = 0; trial < 12; ++trial) {
            std::string bytes = whole;
            bytes[random.below(bytes.size())] = char(random.below(256));
            (void)refusalOf(bytes); // Any other exception fails the test.
            const std::string cut = whole.substr(0, 16 + random.below(whole.size() - 40));
            if (path.find("/containers/") != std::string::npos) QVERIFY(!refusalOf(cut).empty());
        }
    }

    /// 1.125 must not become 1125 because the model's rows had a decimal comma.
    void numbersStayNumbersAfterADecimalComma() {
        const Schema known = Schema::of(*tableOf("height;leaves\n1,5;2\n2,5;3\n"));
        for (const char* name : {"containers/plants.xlsx", "containers/plants.sqlite", "text_tables/plants.jsonl"}) {
            QCOMPARE(readTable({fixturePath(name)}, {}, {}, known).columns[0].values[0], 1.125);
            QCOMPARE(readTable({fixturePath(name)}, {.decimalMark = ','}).columns[0].values[0], 1.125);
        }
    }

    void workbookCells() {
        const Table table = read("cells.xlsx", {.sheet = "cells"});
        QCOMPARE(contentsOf(table), "text|flag|sum / <rich>|<TRUE>|0.30000000000000004 / <a\n_x0041_ & b>|<FALSE>| / "
                                    "<joined>||1.1 / ||7");
        VERIFY_CONTAINS(warningsOf(table), "sheet \"Cells\": read 2 error cells as missing: C3 (#DIV/0!), B4 (#N/A).");
        QCOMPARE(
            contentsOf(read("cells.xlsx", {.sheet = "1"})),
            "day|moment|days|share / 1900-02-28|2024-02-29 18:00:00|2.5|0.125 / 1900-03-01|2024-03-01 06:00:00|3|1");
        QCOMPARE(
            contentsOf(read("cells.xlsx", {.header = true, .textColumns = {"clock", "elapsed"}, .sheet = "Times"})),
            "clock|elapsed / <13:05:30>|<36:00:00>");
    }

    void tableAmidTitleAndNotes() {
        const Table table = read("plants.1904.xlsx");
        QCOMPARE(table.locate(1, "soil").within, "sheet \"Spring trial\", cell E6");
        const std::string warnings = wordAsOptions(warningsOf(table));
        VERIFY_CONTAINS(warnings, "row 4: the table starts here");
        VERIFY_CONTAINS(warnings, "stands apart from the table, in columns A, J.");
        VERIFY_CONTAINS(warnings,
                        "another sheet (--sheet), choose from: \"Blank\", \"Notes\", \"Slips\", \"Formulas\".");
        QCOMPARE(contentsOf(read("plants.1904.xlsx", {.skipLines = 3})), contentsOf(table));
    }

    void errorsNameTheSheetAndTheCell() {
        const auto slips = std::make_shared<const Table>(read("plants.1904.xlsx", {.sheet = "Slips"}));
        VERIFY_CONTAINS(errorOf([&] { return requireTrainable(makeDataset(slips, {})); }),
                        "xlsx, sheet \"Slips\", cell B5, column \"x\": \"n/k\" is not a number");
        VERIFY_CONTAINS(refusal("plants.1904.xlsx", {.sheet = "Formulas"}),
                        "sheet \"Formulas\", cell B2: the formula has not been computed");
        VERIFY_CONTAINS(refusal("uncomputed.xlsx"), "cell B2: the formula has not been computed");
        VERIFY_CONTAINS(refusal("cells.xlsx", {.sheet = "Lost text"}), "cell B2: the workbook is damaged");
        VERIFY_CONTAINS(refusal("plants.1904.xlsx", {.sheet = "Blank"}), "sheet \"Blank\": it has no rows");
        VERIFY_CONTAINS(refusal("cells.xlsx", {.sheet = "Stiles"}), "no sheet \"Stiles\". Did you mean \"Styles\"?");
    }

    void parquetTypes() {
        if (!readsParquet()) {
            VERIFY_CONTAINS(refusal("types.parquet"), "this is a Parquet file");
            VERIFY_CONTAINS(refusal("types.parquet"), "conda-forge");
            return;
        }
        const Table table = read("types.parquet");
        QCOMPARE(contentsOf(table), "a \"price\"|single|id|at|flag|tile|photo / "
                                    "1234.5|0.1|<9223372036854775809>|2024-02-29 18:00:00|<true>|<[8, 16]>| / "
                                    "|2.5|<9223372036854775810>||<false>||");
        VERIFY_CONTAINS(warningsOf(table), "column \"photo\": its binary data is read as missing");
        QCOMPARE(table.locate(1).within, "row 2");
        VERIFY_CONTAINS(refusal("wide_decimal.parquet"), "column \"sum\": decimals of more than 38 digits");
        const Scratch scratch;
        const SharedDataset shuffled =
            openDataset(scratch.write("a=1/it's [*]", readFile(container("shuffled.parquet"))));
        QCOMPARE(contentsOf(*shuffled->table), "__index_level_0__|x|y / 7|1|4 / 3|2|5 / 9|3|6");
        QCOMPARE(shuffled->features, Indices{1});
    }

    void databaseTablesAndViews() {
        const Scratch scratch;
        const std::string bytes = readFile(container("several.sqlite"));
        const std::string path = scratch.write("what? 100%.db", bytes);
        VERIFY_CONTAINS(errorOf([&] { return readTable({path}); }),
                        "it holds 4 tables. Choose one (--table): \"big\", \"endless\", \"odd \" name\", \"plants\".");
        QCOMPARE(contentsOf(readTable({path}, {.table = "BIG"})),
                 "height|leaves / 11.985|3 / 11.915|0 / 11.845|6 / 11.775|3 / 11.705|0 / 11.635|6");
        const Table odd = readTable({path}, {.table = "odd \" name"});
        QCOMPARE(contentsOf(odd), "x|photo|y / 0.30000000000000004||<a> / ||<b>");
        QCOMPARE(odd.locate(1).within, "table \"odd \" name\", row 2");
        QCOMPARE(readFile(path), bytes);
        QCOMPARE(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
    }

    void endlessViewCanBeStopped() {
        std::stop_source stop;
        const std::jthread stopper([&] {
            QTest::qSleep(100);
            stop.request_stop();
        });
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, (void)readTable({container("several.sqlite")}, {.table = "endless"}, {stop.get_token()}));
    }

    void archiveOfSeveralFiles() {
        VERIFY_CONTAINS(refusal("contest.zip"), "it holds 2 files. Choose one (--table): \"train.csv\", \"test.csv\".");
        QCOMPARE(read("contest.zip", {.table = "train.csv"}).rows(), 24U);
        VERIFY_CONTAINS(refusal("contest.zip", {.table = "test.csv"}),
                        "file \"test.csv\", line 3: the row has 3 cells");
    }

    void packedFilesAreReadToTheirEnd() {
        for (const char* name : {"plants.csv.xz", "plants.csv.bz2", "plants.csv.zst"}) {
            const std::string bytes = readFile(container(name));
            QCOMPARE(tableOf(bytes + bytes)->rows(), 48U);
            QVERIFY2(!refusalOf(bytes + "1,2,clay,2024-01-01,no\n").empty(), name);
        }
    }

    void texts_data() {
        declareTexts();
        addText("a key that comes late keeps its place", "{\"a\": 1, \"y\": 2}\n{\"a\": 3, \"b\": 4, \"y\": 5}\n",
                "a|b|y / 1||2 / 3|4|5");
        addText("inner objects and lists", R"([{"c": null, "t": [1, 2]}, {"t": true, "c": {"x": 1, "y": {"z": "q"}}}])",
                "t|c.x|c.y.z / <[1,2]>|| / <true>|1|<q>");
        addText("Python's numbers",
                "{\"x\": NaN, \"id\": 9007199254740993001}\n{\"x\": Infinity, \"id\": 9007199254740993002}\n",
                "x|id / |<9007199254740993001> / inf|<9007199254740993002>");
        addText("one record", "{\"x\": 1, \"y\": \"a\\tb\"}\n", "x|y / 1|<a\tb>");
        addText("a half-written record", "{\"x\": 1}\n{\"x\": 2}\n{\"x\": ", "x / 1 / 2");
        addText("nominal values are as declared", arffHead + "1,1 % a remark\n?, NA\n2,'b c'\n3,?\n",
                "x|k / 1|<1> / |<NA> / 2|<b c> / 3|");
        addText("sparse ARFF", arffHead + "{0 5}\n{1 'b c'}\n{}\n", "x|k / 5|<1> / 0|<b c> / 0|<1>");
        addText("runs of spaces", "   0.00    0.00\n  13.10    7.00\n 104.80    1.00\n",
                "column_1|column_2 / 0|0 / 13.1|7 / 104.8|1");
        addText("NumPy's header", "# made up\n# a b\n1 2\n3 4\n", "a|b / 1|2 / 3|4");
        addText("runs and decimal commas", "a     b\n1,5   2,5\n3,5   4,25\n", "a|b / 1.5|2.5 / 3.5|4.25");
        addText("runs and a tab", "18.0   8\t\"a b\"\n15.0   6\t\"a b\"\n16.0   4\t\"c\"\n",
                "column_1|column_2|column_3 / 18|8|<a b> / 15|6|<a b> / 16|4|<c>");
        addText("as pandas prints",
                "   leaf size      city\n0        1.5  New York\n1        2.5  San Jose\n2        3.5      Rome\n",
                "column_1|leaf size|city / 0|1.5|<New York> / 1|2.5|<San Jose> / 2|3.5|<Rome>");
        addText("a name of two words beside labels",
                "   leaf size  n\n0        1.5  4\n1        2.5  5\n2        3.5  6\n",
                "column_1|leaf size|n / 0|1.5|4 / 1|2.5|5 / 2|3.5|6");
        addText("as R writes", "\"x\" \"y\"\n\"1\" 5 \"a b\"\n\"2\" 6 \"c\"\n\"3\" 7 \"c\"\n",
                "column_1|x|y / 1|5|<a b> / 2|6|<c> / 3|7|<c>");
        addText("a rule below the header", "x    y\n---  ---\n1    2\n3    4\n", "x|y / 1|2 / 3|4");
        addText("one column with a unit", "net weight\n1.5 kg\n2.5 kg\n4 kg\n", "net weight / 1.5 / 2.5 / 4");
        addText("one column of addresses", "place\nRoom 1 A\nRoom 2 B\nRoom 3 A\n",
                "place / <Room 1 A> / <Room 2 B> / <Room 3 A>");
        addText("one column of names", "full name\nAda King\nTom Lee\n", "full name / <Ada King> / <Tom Lee>");
        addText("Orange's header under a title", "My data\nx\tk\t\nc\td\t\n\n1\t2\t\n3\t4\t\n", "x|k / 1|<2> / 3|<4>");
        addText("letters that Orange uses too", "p,q\nc,d\nm,c\nd,d\nc,s\n",
                "p|q / <c>|<d> / <m>|<c> / <d>|<d> / <c>|<s>");
        addText("a header like a signature", "PAR1,ORC\n1,2\n", "PAR1|ORC / 1|2");
    }
    void texts() {
        QFETCH(std::string, bytes);
        QTEST(contentsOf(*tableOf(bytes)), "expected");
    }

    void orangeGivesRoles() {
        const SharedDataset data = datasetOf("y\tname\tk\tw\tx\nd\ts\td\tc\tc\nclass\tmeta\t\tweight\n"
                                             "a\tp\t1\t2\t0.5\nb\tq\t2\t1\na\tr\t1\t1\t~\n");
        QCOMPARE(contentsOf(*data->table), "y|name|k|w|x / <a>|<p>|<1>|2|0.5 / <b>|<q>|<2>|1| / <a>|<r>|<1>|1|");
        QCOMPARE(data->roles.target, "y");
        QCOMPARE(data->roles.weight, "w");
        QCOMPARE(data->features, Indices({2, 4}));
    }

    void blankNamesAreNoOrangeHeader() {
        const Scratch scratch;
        const std::string path = scratch.write("blank.tab", "\v;\nc;c\nclass;meta\n1;2\n3;4\n");
        VERIFY_CONTAINS(errorOf([&] { return readTable({path}, {.format = "orange"}); }), "are not there");
    }

    void refusals_data() {
        declareTexts();
        addText("xls", "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\0\0"s, "an old Excel workbook (.xls)");
        addText("pickle", "\x80\x04\x95\x10\0"s, "a Python pickle");
        addText("packed pickle", gzipped("\x80\x05\x95"), "a Python pickle");
        addText("HDF5", "\x89HDF\r\n\x1A\n\0"s, "an HDF5 file");
        addText("Feather", "ARROW1\0\0"s, "Feather");
        addText("tar", gzipped(std::string(257, '\0') + "ustar"), "a tar archive");
        addText("npz", readFile(container("arrays.npz")), "(.npz)");
        addText("ods", readFile(container("book.ods")), "(.ods)");
        addText("packed without end", gzipped(gzipped(gzipped(gzipped(gzipped("a\n1\n"))))), "packed again and again");
        addText("a key twice", "{\"a\": 1}\n{\"a\": 1, \"a\": 2}\n",
                "line 2, column \"a\": the record has this key twice");
        addText("a broken record", "{\"a\": 1}\n{\"a\": }\n{\"a\": 3}\n", "line 2: the JSON is not valid");
        addText("no record", "[{\"a\": 1}, 5]", "row 2: \"5\" is no record");
        addText("a cut array", "[{\"a\": 1}, {\"a\": 2}", "the array of records is not closed");
        addText("undeclared value", arffHead + "1,2\n",
                "line 5, column \"k\": \"2\" is not among the attribute's values");
        addText("short ARFF row", arffHead + "1\n", "line 5: the row has fewer values than the 2 attributes");
        addText("ARFF weight", arffHead + "1,1,{5}\n", "line 5: a weight in braces");
        addText("sparse index", arffHead + "{2 1}\n", "line 5: a sparse row is");
        addText("short aligned row", "1   2   3\n4   5   6\n7   8   9\n1   2\n3   4   5\n",
                "line 4: the row has 2 cells");
    }
    void refusals() {
        QFETCH(std::string, bytes);
        QFETCH(std::string, expected);
        VERIFY_CONTAINS(refusalOf(bytes), expected);
    }

    void limitsHoldBeforeTheMemoryIsTaken() {
        const Scratch scratch;
        const std::string tooLarge = "larger than the limit of 4 GiB unpacked";
        VERIFY_CONTAINS(refusalUnderCaps(scratch.write("a", repeated(readFile(container("64_mib.zst")), 65))),
                        tooLarge);
        VERIFY_CONTAINS(refusalUnderCaps(container("too_much_text.xlsx")), tooLarge);
        VERIFY_CONTAINS(refusalUnderCaps(container("too_many_cells.xlsx")), "the limit of 500 million cells");
        std::string ownKeys;
        for (std::size_t row = 0; row < 23'000; ++row) ownKeys += fmt::format("{{\"k{}\": 1}}\n", row);
        VERIFY_CONTAINS(refusalUnderCaps(scratch.write("a", ownKeys)), "the limit of 500 million cells");
    }

    void savedWorkbookKeepsTextAsText() {
        const Scratch scratch;
        const Strings texts{"=1+1", "007", "1e5", "_x0041_", "<r>x</r>", "a\"b\nc & <d>", "\x01é", "@SUM(A1)"};
        std::vector<std::vector<Cell>> rows;
        for (const std::string& text : texts) rows.push_back({text, 0.25 * double(rows.size())});
        rows[1][1] = undefined;
        rows[2][1] = -infinity;
        const Sheet sheet = Sheet::fromRows({"=name", "value"}, rows);
        saveSheet(scratch.path("a.XLSX"), sheet);
        const Table table = readTable({scratch.path("a.XLSX")}, {.textColumns = {"=name"}});
        QCOMPARE(table.format, "xlsx");
        QCOMPARE(table.columns[0].levels, texts);
        VERIFY_NEAR(table.columns[1].values, Numbers({0, undefined, -infinity, 0.75, 1, 1.25, 1.5, 1.75}), 0);
    }

    void failedSaveKeepsTheOldFile() {
        const Scratch scratch;
        const std::string path = scratch.write("a.xlsx", "old");
        const auto failure = [&](std::size_t rows, const Cell& cell) {
            return errorOf<RunError>(
                [&] { saveSheet(path, {{"a"}, rows, [=](std::size_t, std::size_t) { return cell; }}); });
        };
        VERIFY_CONTAINS(failure(1'048'576, 1.0), "at most 1,048,576 rows");
        VERIFY_CONTAINS(failure(1, repeated("x", 40'000)), "32,767");
        QCOMPARE(readFile(path), "old");
        QCOMPARE(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
    }
};

QTEST_APPLESS_MAIN(FormatsTest)
#include "tst_formats.moc"
