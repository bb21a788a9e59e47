// CSV and libsvm as they are really saved.

#include "core/base/packing.h"
#include "core/base/random.h"
#include "core/data/checks.h"
#include "core/io/cells.h"
#include "core/io/records.h"
#include "tests/io/contents.h"

#include <fmt/core.h>

#include <bit>

using namespace core;
using namespace test;

namespace {

const std::string clean = "size,city,label\n1234.5,Köln,1\n-0.25,New York,0\n7,Oslo,1\n";
const std::string cleanContents = "size|city|label / 1234.5|<Köln>|1 / -0.25|<New York>|0 / 7|<Oslo>|1";

void addCase(const char* name, const std::string& bytes, const std::string& expected = {}) {
    QTest::newRow(name) << QByteArray::fromStdString(bytes) << QByteArray::fromStdString(expected);
}

void addCaseColumns() {
    QTest::addColumn<QByteArray>("bytes");
    QTest::addColumn<QByteArray>("expected");
}

/// A table whose first column has these cells.
std::string withCells(const Strings& cells, char separator = ',') {
    std::string text = fmt::format("x{}y\n", separator);
    for (const std::string& cell : cells) text += fmt::format("\"{}\"{}1\n", cell, separator);
    return text;
}

std::string randomText(Random& random) {
    const Strings pieces{"a", "é", "字", ",", ";", "\t", "|", "\"", "\n", " ", "7", "#", "'"};
    std::string text = "w";
    for (std::size_t left = random.below(6); left > 0; --left) text += pieces[random.below(pieces.size())];
    return text + 'z';
}

double randomNumber(Random& random) {
    if (random.below(10) == 0) return undefined;
    return random.below(3) == 0 ? double(random.below(100)) : std::ldexp(random.normal(), int(random.below(200)) - 100);
}

} // namespace

class TablesTest : public QObject {
    Q_OBJECT

private slots:
    void sameAsClean_data() {
        addCaseColumns();
        const std::string german = replaced(replaced(clean, ",", ";"), ".", ",");
        addCase("clean", clean);
        addCase("gzip", gzipped(clean));
        addCase("two gzip members", gzipped(clean.substr(0, 20)) + gzipped(clean.substr(20)));
        addCase("gzip padded with zeros", gzipped(clean) + std::string(9, '\0'));
        addCase("tabs", replaced(clean, ",", "\t"));
        addCase("bars", replaced(clean, ",", "|"));
        addCase("semicolons", replaced(clean, ",", ";"));
        addCase("decimal commas", german);
        addCase("thousands points", replaced(german, "1234", "1.234"));
        addCase("thousands spaces", replaced(german, "1234", "1\u00A0234"));
        addCase("thousands commas", replaced(clean, "1234.5", "\"1,234.5\""));
        addCase("quoted decimal commas", replaced(replaced(clean, "1234.5", "\"1234,5\""), "-0.25", "\"-0,25\""));
        addCase("percent", replaced(clean, "-0.25", "-25%"));
        addCase("exponent", replaced(clean, "1234.5", "1.2345E+03"));
        addCase("currency and brackets", replaced(clean, "-0.25", "($0.25)"));
        addCase("typographic minus", replaced(clean, "-", "−"));
        addCase("BOM", "\xEF\xBB\xBF" + clean);
        addCase("CRLF", replaced(clean, "\n", "\r\n"));
        addCase("bare CR", replaced(clean, "\n", "\r"));
        addCase("no final line end", clean.substr(0, clean.size() - 1));
        addCase("all quoted", '"' + replaced(replaced(clean, ",", "\",\""), "\n", "\"\n\"") + '"');
        addCase("spaces round cells", replaced(clean, ",", " , "));
        addCase("empty rows", replaced(clean, "\n", "\n\n,,\n \n"));
        addCase("closing separators", replaced(clean, "\n", ",\n"));
        addCase("closing separators below the header", replaced(replaced(clean, "1\n", "1,\n"), "0\n", "0,\n"));
        addCase("title", "Sales, by city\n\n" + clean, "line 3: the table starts here");
        addCase("padded title", "Sales,,\n,,\n" + clean, "line 3: the table starts here");
        addCase("export details", "Exported,2024-01-05\nBy,someone\n" + clean, "line 3: the table starts here");
        addCase("group names", "Input,,Output\n" + clean, "line 2: the table starts here");
        addCase("row of units", replaced(clean, "label\n", "label\nkg,,yes or no\n"),
                "line 2: passed over a second row");
        addCase("Excel's hint", "sep=;\n" + german, "line 2: the table starts here");
        addCase("code fence", "```csv\n" + clean + "```\n", "line 2: the table starts here");
        addCase("remark", replaced(clean, "7,", "# Second run.\n7,"));
        addCase("header again", replaced(clean, "7,", "size,city,label\n7,"), "line 4: passed over a repeat");
        addCase("totals", clean + "1241.25,Total,2\n", "line 5: left out the last row, which holds the totals");
        addCase("units", "size,city,label\n1234.5 kg,Köln,1\n-0.25kg,New York,0\n7 kg,Oslo,1\n", "the unit \"kg\"");
    }

    void sameAsClean() {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QByteArray, expected);
        const SharedTable table = tableOf(bytes.toStdString());
        QCOMPARE(contentsOf(*table), cleanContents);
        QCOMPARE(table->warnings.size(), expected.isEmpty() ? 0U : 1U);
        VERIFY_CONTAINS(warningsOf(*table), expected.toStdString());
    }

    void contents_data() {
        addCaseColumns();
        addCase("quotes", "a,b\n\"x,\"\"y\"\"\r\nz\",1\n5\" disk,2\n", "a|b / <x,\"y\"\nz>|1 / <5\" disk>|2");
        addCase("names", "a,a,,ЦЕНА\n1,2,3,4\n", "a|a_2|column_3|ЦЕНА / 1|2|3|4");
        addCase("missing", "a,b\n1,NA\nN/A,x\nnull,?\n,y\n-,-\n", "a|b / 1| / |<x> / | / |<y> / |<->");
        addCase("no header", "1,0.5\n0,2\n", "column_1|column_2 / 1|0.5 / 0|2");
        addCase("no header, words", "cat,0.5\ndog,2\ncat,3\n", "column_1|column_2 / <cat>|0.5 / <dog>|2 / <cat>|3");
        addCase("NumPy", "1e0 2.5e0 3\n4 5 6\n", "column_1|column_2|column_3 / 1|2.5|3 / 4|5|6");
        addCase("one column of phrases", "name\na b c\nd e f\n", "name / <a b c> / <d e f>");
        addCase("years as names", "id,2019,2020\n5,1,7\n6,3,2\n", "id|2019|2020 / 5|1|7 / 6|3|2");
        addCase("letter case", "a,b\ntrue,m\nTRUE,M\ntrue,m\n", "a|b / <true>|<m> / <true>|<M> / <true>|<m>");
        addCase("long codes", "a,b\n90071992547409931,1\n90071992547409932,2\n",
                "a|b / <90071992547409931>|1 / <90071992547409932>|2");
        addCase("long codes below a word", "a,b\nNone,0\n90071992547409931,1\n90071992547409932,2\n",
                "a|b / <None>|0 / <90071992547409931>|1 / <90071992547409932>|2");
        addCase("a row named sum", "a,b\nmin,1\nmax,2\nabs,3\nsum,4\n", "a|b / <min>|1 / <max>|2 / <abs>|3 / <sum>|4");
        addCase("a row that starts with #", "a,b\nx,1\n# y,2\n", "a|b / <x>|1 / <# y>|2");
        addCase("a failed first row", "a,b\nerror,error\n1,2\n3,4\n", "a|b / error!|error! / 1|2 / 3|4");
        addCase("tuples", "a,b\n\"(64,)\",\"(64,32)\"\n\"(8,)\",\"(128,256)\"\n",
                "a|b / <(64,)>|<(64,32)> / <(8,)>|<(128,256)>");
        addCase("codes of two widths", "a,b\n011,1\n0011,2\n", "a|b / <011>|1 / <0011>|2");
        addCase("another unit", "a,b\n1 ms,1\n2 ms,1\n3 s,1\n", "a|b / 1|1 / 2|1 / 3 s!|1");
    }

    void contents() {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QByteArray, expected);
        QCOMPARE(contentsOf(*tableOf(bytes.toStdString())), expected.toStdString());
    }

    void spreadsheet() {
        const Table table = readTable({fixturePath("delimited/spreadsheet.csv")});
        QCOMPARE(contentsOf(table),
                 "Tag|Betrag|Anteil|Notiz; frei|Klasse / 2024-02-01|1234.5|0.125|<sagt \"ja\">|<gut> / "
                 "2024-02-13|-20||<zwei\nZeilen>|<schlecht> / 2024-02-14|300|||<gut>");
        QCOMPARE(table.lines, std::vector<std::uint32_t>({4, 5, 7}));
        QCOMPARE(table.detected, Strings({"separated by \";\"", "decimal comma", "header on line 3"}));
    }

    void dates() {
        for (const char* day : {"2024-01-31", "2024/1/31", "31/01/2024", "1/31/2024", "31.01.2024", "31.01.24",
                                "31 Jan 2024", "31-JAN-24", "January 31st, 2024", "2024-01-31T01:00:00+01:00"}) {
            const SharedTable table = tableOf(withCells({day, day}));
            QVERIFY2(table->columns[0].type == ColumnType::Date, day);
            QCOMPARE(table->columns[0].values[0], 19753.0);
        }
        QCOMPARE(tableOf(withCells({"1970-01-02 6:00 PM"}))->columns[0].values[0], 1.75);
        QCOMPARE(tableOf(withCells({"01/02/2024", "01/13/2024"}))->columns[0].text(0), "2024-01-02");
        QCOMPARE(tableOf(withCells({"1.2.10", "1.2.11"}))->columns[0].type, ColumnType::Text);
    }

    void ambiguousDatesAreAskedAbout() {
        const std::string text = "day,y\n01/02/2024,1\n03/04/2024,2\n";
        VERIFY_CONTAINS(errorOf([&] { return requireTrainable(*datasetOf(text)); }),
                        "line 2, column \"day\": \"01/02/2024\" could have the day or the month first");
        QCOMPARE(tableOf(text, {.dateOrder = DateOrder::DayFirst})->columns[0].text(0), "2024-02-01");
        QCOMPARE(tableOf(text, {.dateOrder = DateOrder::MonthFirst})->columns[0].text(0), "2024-01-02");
    }

    void refusals_data() {
        addCaseColumns();
        addCase("empty", " \n", "data: the file is empty. Choose");
        addCase("header alone", "a,b\n", "data: it has no rows of data. Choose");
        addCase("short row", clean + "1,2\n", "data, line 5: the row has 2 cells, but the header has 3. Add or remove");
        addCase("long row", "1,2\n3,4\n5,6,7\n8,9\n", "line 3: the row has 3 cells, but the first row has 2.");
        addCase("after a cell of two lines", "a,b\n\"x\ny\",1\nz,2\n3\n", "line 5: the row has 1 cell");
        addCase("open quote", replaced(clean, "New", "\"New"), "line 3: a quote opens here and is not closed. Close");
        addCase("two open quotes", replaced(replaced(clean, "New", "\"New"), "Oslo", "\"Oslo"),
                "line 3: a quote opens");
        addCase("Latin-1", replaced(clean, "ö", "\xF6"), "data, line 2: this is not UTF-8 text. Save it as UTF-8");
        addCase("UTF-16", std::string("\xFF\xFEx\0,\0y\0", 8), "this is not UTF-8 text. Save it as UTF-8");
        addCase("zero byte", replaced(clean, "Oslo", {"Oslo\0", 5}), "line 4: it holds a zero byte");
        addCase("cut gzip", gzipped(clean).substr(0, 30), "data: the gzip data is damaged or cut off");
        addCase("text after gzip", gzipped(clean) + "8,Rome,1\n", "plain text or other bytes follow its gzip data");
        addCase("xz", std::string("\xFD\x37zXZ\0\0", 7), "the xz data is damaged or cut off");
        addCase("bzip2", "BZh91AY&SY", "the bzip2 data is damaged or cut off");
        addCase("years or row", "town,2019,2020\nUlm,5,7\nGap,6,1\n",
                "line 1: this could be a header or a row of data");
        addCase("which mark", "a;b\n1,234;1\n5,678;2\n", "line 2: \"1,234\" could have a decimal mark or a thousands");
        addCase("header or row", "1,x,3\n4,5,6\n7,8,9\n",
                "line 1: this could be a header or a row of data with a stray");
        addCase("other JSON", "{\"a\": {\"0\": 1}}", "this is JSON, but no tuner's log that Foldsight knows");
        addCase("XML", "<?xml version=\"1.0\"?>\n<a/>\n", "this is XML");
        addCase("libsvm word", "1 1:2\n0 3:x\n", "line 2, column \"3\": \"x\" is not a number. Correct it.");
        addCase("libsvm entry", "1 1:2\n0 -3:1\n", "line 2: \"-3:1\" is not of the form index:value");
        addCase("libsvm index twice", "1 1:2 1:3\n", "line 1, column \"1\": the index occurs twice");
    }

    void refusals() {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QByteArray, expected);
        VERIFY_CONTAINS(refusalOf(bytes.toStdString()), expected.toStdString());
    }

    void overrides() {
        QCOMPARE(contentsOf(*tableOf("a;b\n1,234;1\n", {.decimalMark = ','})), "a|b / 1.234|1");
        QCOMPARE(contentsOf(*tableOf("a;b\n1,234;1\n", {.decimalMark = '.'})), "a|b / 1234|1");
        QCOMPARE(contentsOf(*tableOf("a:b\n1:2\n", {.separator = ':'})), "a|b / 1|2");
        QCOMPARE(contentsOf(*tableOf("5,9\n1,2\n", {.header = true})), "5|9 / 1|2");
        QCOMPARE(contentsOf(*tableOf("5,9\na,b\n1,2\n", {.skipLines = 1})), "a|b / 1|2");
        QCOMPARE(contentsOf(*tableOf("a,b\n007,1\nNA,2\n", {.textColumns = {"A"}})), "a|b / <007>|1 / <NA>|2");
        QCOMPARE(contentsOf(*tableOf("a,b\n-999,1\n3,2\n", {.missingWords = {"-999"}})), "a|b / |1 / 3|2");
        QCOMPARE(contentsOf(*tableOf("a,b\ninf,1\n1e39,2\n", {.infiniteIsMissing = true})), "a|b / |1 / |2");
        VERIFY_CONTAINS(refusalOf(clean, {.format = "xlsx"}), "There is no format \"xlsx\". Choose from: autotvm");
        VERIFY_CONTAINS(refusalOf(clean, {.separator = '"'}), "The separator must be");
    }

    void markersMatchByMeaning() {
        const ReadOptions options{.missingWords = {"-999", "Unknown"}};
        QCOMPARE(contentsOf(*tableOf("a,b\n-999.0,UNKNOWN\n-9.99e2,x\n3,-999.00\nunknown,y\n", options)),
                 "a|b / | / |<x> / 3| / |<y>");
        QCOMPARE(contentsOf(*tableOf("a;b\n-999,0;1 m\n0,5;2 m\n1;-999 m\n", options)), "a|b / |1 / 0.5|2 / 1|");
    }

    void valuesKeepTheirSpelling() {
        for (const Strings& cells : {Strings{"1100", "0011", "1010"}, Strings{"64,128", "128,256", "8"},
                                     Strings{"4KB", "8KB", "16KB"}, Strings{"128,256", "auto", "off"}}) {
            const SharedTable table = tableOf(withCells(cells));
            for (std::size_t row = 0; row < cells.size(); ++row) QCOMPARE(table->columns[0].text(row), cells[row]);
        }
    }

    void aDoubtfulFirstRowIsReported() {
        const std::string below = repeated("0.5,0.25\n0.75,0.125\n", 3);
        VERIFY_CONTAINS(warningsOf(*tableOf("400,700\n" + below)),
                        "line 1: this row is read as data, though it could be a header");
        VERIFY_CONTAINS(warningsOf(*tableOf("size,8,16\nsmall,9,12\nsmall,7,18\n")), "it could be a header");
        VERIFY_CONTAINS(refusalOf("0,1\n" + below), "this could be a header");
        QCOMPARE(warningsOf(*tableOf(below)), "");
        QCOMPARE(warningsOf(*tableOf("400,700\n" + below, {.header = false})), "");
    }

    void aClassThatIsReadAsMissingIsNamed() {
        VERIFY_CONTAINS(wordAsOptions(datasetOf("x,zone\n1,EU\n2,NA\n3,AS\n")->warnings.at(0)),
                        "The label \"NA\" is read as missing. If it is a class, read the column as text (--text zone)");
    }

    void wordsAmongNumbersAreNeverSilent() {
        Strings cells(40, "2.5");
        cells[30] = "oops";
        const SharedDataset slip = datasetOf(withCells(cells), {.kind = Kind::Regression});
        QCOMPARE(slip->table->columns[0].type, ColumnType::Number);
        VERIFY_CONTAINS(errorOf([&] { return requireTrainable(*slip); }),
                        "line 32, column \"x\": \"oops\" is not a number, unlike the rest of the column. Correct it");
        std::fill_n(cells.begin() + 5, 10, "auto");
        VERIFY_CONTAINS(warningsOf(*tableOf(withCells(cells))), "line 7, column \"x\": as a feature or a label, the "
                                                                "column is categories, since it has 11 words");
        for (std::size_t row = 0; row < cells.size(); ++row)
            cells[row] = fmt::format("{}{}", row, row % 2 ? " s" : " ms");
        VERIFY_CONTAINS(warningsOf(*tableOf(withCells(cells))), "its numbers have different units");
    }

    void aColumnReadsAlikeAmongWordsAndAmongNumbers() {
        const Strings oddities{"", "NA", "nan", "None", "oops", "007", "1e400", "12%", "2024-01-31"};
        Random random(1);
        for (int round = 0; round < 20; ++round) {
            Strings cells(5000);
            for (std::string& cell : cells) cell = formatNumber(double(random.below(40)) / 4);
            for (int odd = 0; odd < 3; ++odd)
                cells[random.below(cells.size())] = oddities[random.below(oddities.size())];
            const auto beside = [&](const std::string& others) {
                std::string text = "a,b,x\n";
                for (const std::string& cell : cells) text += fmt::format("{},{}\n", others, cell);
                const Column column = tableOf(text)->columns[2];
                std::string read = pack(int(column.type), column.writtenNan, column.strays.size());
                for (std::size_t row = 0; row < cells.size(); ++row) read += column.text(row) + ',';
                return read;
            };
            QVERIFY(beside("left,up") == beside("1,2"));
        }
        for (const std::string row : {"left,up,1\n", "1,2,3\n"})
            VERIFY_CONTAINS(refusalOf("a,b,x\n" + repeated(row, 5000) + "1,2\n"), "line 5002: the row has 2 cells");
    }

    void datesReadAlikeWhateverComesFirst() {
        const Strings dates(40, "2024-02-29 13:05:30");
        for (const std::string odd : {"2024-03-01", "", "NA", "nan", "-", "7", "2023-02-29", "1 Mar 2024",
                                      "2024/3/1 1:05 PM", "2024-03-01T13:05:30.25+01:00"}) {
            const auto below = [&](const std::string& first) {
                Strings cells{first, "2024-02-28T00:00:00"};
                append(cells, dates);
                cells.push_back(odd);
                const Column column = tableOf(withCells(cells))->columns[0];
                std::string read = pack(int(column.type), column.writtenNan, column.strays.size(), column.strayAdvice);
                for (std::size_t row = 0; row < cells.size(); ++row) read += column.text(row) + ',';
                return read;
            };
            QVERIFY2(below("2024-01-31") == below("31 Jan 2024"), odd.c_str());
            VERIFY_CONTAINS(below("2024-01-31"), "2024-01-31 00:00:00,2024-02-28 00:00:00,2024-02-29 13:05:30,");
        }
    }

    void oneSlipOfTheDecimalMarkChangesNoOtherCell() {
        const SharedTable table = tableOf(withCells({"1.234", "0.5", "2.25", "1,5"}, ';'));
        QCOMPARE(contentsOf(*table), "x|y / 1.234|1 / 0.5|1 / 2.25|1 / 1,5!|1");
    }

    void pandasIndexIsNoFeature() { QCOMPARE(datasetOf(",a,y\n0,5,1\n1,7,0\n2,6,1\n")->features, Indices{1}); }

    void libsvm() {
        const SharedDataset data = openDataset(fixturePath("libsvm/ranking.svm"));
        const SparseBlock& block = *data->table->sparse;
        QCOMPARE(contentsOf(*data->table), "label|weight|qid / 1|2|<7> / -1|1|<7> / -1|0.5|<9>");
        QCOMPARE(block.rowStarts, Indices({0, 2, 4, 4}));
        QCOMPARE(block.indices, std::vector<std::uint32_t>({0, 3, 1, 2}));
        QCOMPARE(block.values, std::vector<float>({0.5, -100, 3, 4}));
        QCOMPARE(data->kind, Kind::Ranking);
        QCOMPARE(data->weights, Numbers({2, 1, 0.5}));
        QVERIFY(!block.absentIsZero);
        QVERIFY(tableOf("1 1:2\n", {.absentIsZero = true})->sparse->absentIsZero);
    }

    void writtenCsvReadsBack() {
        const Scratch scratch;
        for (std::uint64_t seed = 0; seed < 60; ++seed) {
            Random random(seed);
            const Strings header{"number", randomText(random), "row"};
            std::vector<std::vector<Cell>> rows(seed == 0 ? 10'000 : 3 + random.below(40));
            for (std::size_t row = 0; row < rows.size(); ++row)
                rows[row] = {randomNumber(random), randomText(random), double(row)};
            writeCsv(scratch.path("a.csv"), Sheet::fromRows(header, rows));
            const Table table = readTable({scratch.path("a.csv")}, {}, {.threads = 3});
            QCOMPARE(table.columnNames(), header);
            QCOMPARE(table.rows(), rows.size());
            for (std::size_t row = 0; row < rows.size(); ++row) {
                VERIFY_NEAR(table.columns[0].values[row], std::get<double>(rows[row][0]), 0);
                QCOMPARE(table.columns[1].text(row), std::get<std::string>(rows[row][1]));
            }
        }
    }

    void numbersReadBackInEveryDialect() {
        for (std::uint64_t seed = 0; seed < 100; ++seed) {
            Random random(seed);
            const std::string end = Strings{"\n", "\r\n", "\r"}[random.below(3)];
            const char separator = ",;\t|"[random.below(4)];
            const std::string mark = separator != ',' && random.below(2) ? "," : ".";
            std::string text = fmt::format("{}{}a{}b{}", random.below(2) ? "\xEF\xBB\xBF" : "",
                                           random.below(2) ? "Title" + end : "", separator, end);
            Numbers written(5 + random.below(20));
            for (double& value : written) {
                value = randomNumber(random);
                const std::string cell = std::isnan(value) ? "NA" : replaced(formatNumber(value), ".", mark);
                text += fmt::format("{}{}0{}5{}{}", random.below(4) ? cell : fmt::format(R"( "{}" )", cell), separator,
                                    mark, end, random.below(8) ? "" : end);
            }
            VERIFY_NEAR(tableOf(text)->columns.at(0).values, written, 0);
        }
    }

    void numbersOfAnyLengthAreRoundedExactly() {
        Random random(0);
        const auto digits = [&](std::size_t count) {
            std::string text;
            while (text.size() < count) text += char('0' + random.below(random.below(4) ? 10 : 1));
            return text;
        };
        // Each column has a longer limit, and those after the word are split before they are read.
        constexpr std::size_t width = 24;
        std::vector<Strings> rows(300);
        std::string text;
        for (Strings& row : rows) {
            for (std::size_t column = 0; column < width; ++column)
                row.push_back(fmt::format("{}{}.{}{}", random.below(2) ? "-" : "", digits(1 + random.below(7)),
                                          digits(random.below(column + 1)), random.below(50) ? "" : "e-3"));
            text += fmt::format("{0},word,{0}\n", joined(row, ","));
        }
        const SharedTable table = tableOf(text, {.header = false});
        for (std::size_t row = 0; row < rows.size(); ++row)
            for (std::size_t column = 0; column < width; ++column)
                for (const std::size_t place : {column, width + 1 + column})
                    QCOMPARE(std::bit_cast<std::uint64_t>(table->columns[place].values[row]),
                             std::bit_cast<std::uint64_t>(parsePlainNumber(rows[row][column]).value()));
    }

    /// A last cell with a quote in its middle has libcsv read the whole record.
    void quotedCellsSplitAsLibcsvSplitsThem() {
        const Strings pieces{"a", "é", "\"", "\"\"", " ", "\t", ",", ";", "'=", "\u00A0"};
        Random random(0);
        for (int round = 0; round < 5000; ++round) {
            const char separator = ",;\t"[random.below(3)];
            std::string record;
            for (std::size_t cells = 1 + random.below(4); cells > 0; --cells) {
                std::string cell;
                for (std::size_t left = random.below(5); left > 0; --left) cell += pieces[random.below(pieces.size())];
                record += random.below(2) ? '"' + replaced(cell, "\"", "\"\"") + '"' : replaced(cell, "\"", "");
                record += separator;
            }
            const auto cellsWith = [&](const char* last) {
                const std::string whole = record + last;
                CellSplitter splitter(separator);
                const auto cells = splitter.split(whole);
                return Strings(cells.begin(), cells.end() - 1);
            };
            QCOMPARE(cellsWith("z"), cellsWith("z\"z"));
        }
    }

    void isoDatesAgreeWithOtherSpellings() {
        Random random(0);
        for (int round = 0; round < 5000; ++round) {
            std::string date =
                fmt::format("{:04}-{:02}-{:02}", random.below(10000), random.below(14), random.below(33));
            if (random.below(4) > 0)
                date += fmt::format("{}{:02}:{:02}:{:02}", " T"[random.below(2)], random.below(26), random.below(62),
                                    random.below(100));
            const DateOrder order = random.below(2) ? DateOrder::DayFirst : DateOrder::MonthFirst;
            QVERIFY2(parseDate(date, order) == parseDate(replaced(date, "-", "/"), order), date.c_str());
        }
    }

    void datesAfterStrayWordsAreDates() {
        Strings cells{"soon", "later", "never"};
        for (int day = 1; day <= 27; ++day) cells.push_back(fmt::format("2024-01-{:02}", day));
        QCOMPARE(tableOf(withCells(cells))->columns[0].type, ColumnType::Date);
        cells.pop_back();
        QCOMPARE(tableOf(withCells(cells))->columns[0].type, ColumnType::Text);
    }

    void noBreakSpacesAlignColumns() {
        const std::string aligned =
            "size    city      label\n1234.5  Köln      1\n-0.25   New York  0\n7       Oslo      1\n";
        QCOMPARE(contentsOf(*tableOf(replaced(aligned, " ", "\u00A0"))), cleanContents);
        QCOMPARE(contentsOf(*tableOf(replaced(aligned, "  ", "\u00A0 "))), cleanContents);
        QCOMPARE(contentsOf(*tableOf("a      b\n1\u00A0234  5\n2\u00A0000  6\n")), "a|b / 1234|5 / 2000|6");
    }

    void writtenLibsvmReadsBack() {
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            Random random(seed);
            SparseBlock written;
            std::string text;
            for (std::size_t row = 0; row < 20; ++row) {
                text += fmt::format("{}", row);
                for (const std::size_t index : random.sample(allIndices(50), random.below(8))) {
                    written.indices.push_back(std::uint32_t(index * 200'000));
                    text += fmt::format(" {}:{}", written.indices.back(), written.values.emplace_back(random.normal()));
                }
                written.rowStarts.push_back(written.values.size());
                text += '\n';
            }
            const SparseBlock block = tableOf(text)->sparse.value();
            QCOMPARE(block.rowStarts, written.rowStarts);
            QCOMPARE(block.indices, written.indices);
            QCOMPARE(block.values, written.values);
        }
    }
};

QTEST_APPLESS_MAIN(TablesTest)
#include "tst_tables.moc"
