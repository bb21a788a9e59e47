// The command line on other formats than CSV, and on standard input.

#include "tests/io/contents.h"

using namespace core;
using namespace test;

namespace {

/// What the command prints when the file comes through a pipe.
std::string piped(const std::string& file, const QStringList& arguments) {
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(QString::fromStdString(programPath()), arguments);
    process.write(QByteArray::fromStdString(readFile(file)));
    process.closeWriteChannel();
    process.waitForFinished(-1);
    return process.readAll().toStdString();
}

const std::string plants = fixturePath("text_tables/plants.csv");

} // namespace

class CommandFormatsTest : public QObject {
    Q_OBJECT

private slots:
    void predictionsAreThoseOfTheCsv() {
        const Scratch scratch;
        const auto predictions = [&](Strings words) {
            words.insert(words.begin(), {"cv", "--folds", "2", "--rounds", "5", "--out", scratch.path("out")});
            const Outcome outcome = runProgram(words);
            return outcome.status == 0 ? readFile(scratch.path("out/predictions.csv")) : outcome.errors;
        };
        const std::string clean = predictions({plants});
        QCOMPARE(std::ranges::count(clean, '\n'), 24);
        QCOMPARE(predictions({fixturePath("containers/plants.1904.xlsx"), "--sheet", "2"}), clean);
        QCOMPARE(predictions({fixturePath("containers/several.sqlite"), "--table", "plants"}), clean);
        QCOMPARE(predictions({fixturePath("text_tables/plants.arff")}), clean);
    }

    void standardInput() {
        for (const char* name : {"text_tables/plants.csv", "containers/plants.csv.zst", "containers/plants.xlsx",
                                 "containers/plants.sqlite"})
            VERIFY_CONTAINS(piped(fixturePath(name), {"inspect", "-"}), ", 24 rows");
        VERIFY_CONTAINS(piped(fixturePath("containers/contest.zip"), {"cv", "-"}), "standard input: it holds 2 files");
    }

    void predictsIntoAWorkbook() {
        const Scratch scratch;
        const std::string model = scratch.path("model.json");
        QCOMPARE(runProgram({"train", plants, "--rounds", "5", "--out", model}).status, 0);
        QCOMPARE(runProgram({"predict", model, plants, "--out", scratch.path("p.csv")}).status, 0);
        QCOMPARE(runProgram({"predict", model, fixturePath("containers/plants.xlsx"), "--out", scratch.path("p.xlsx")})
                     .status,
                 0);
        const Table text = readTable({scratch.path("p.csv")});
        const Table workbook = readTable({scratch.path("p.xlsx")});
        QCOMPARE(workbook.format, "xlsx");
        QCOMPARE(workbook.columnNames(), text.columnNames());
        for (std::size_t index = 0; index < text.columns.size(); ++index)
            VERIFY_NEAR(workbook.columns[index].values, text.columns[index].values, 1e-15);
    }
};

QTEST_GUILESS_MAIN(CommandFormatsTest)
#include "tst_formats.moc"
