#include "core/base/random.h"
#include "core/report/command_line.h"
#include "core/report/export.h"
#include "core/report/figures/comparison.h"
#include "core/search/sweep.h"
#include "tests/study/runs.h"

#include <QProcess>

#include <fmt/core.h>

using namespace core;
using namespace test;
using Standing = Difference::Outcome;

namespace {

/// A run on 20 rows in 4 folds that misses every row of fold f by errors[f], which is then that fold's MAE.
SharedRun runWithErrors(const Numbers& errors, std::uint64_t seed = 0) {
    std::string text = "x,y\n";
    for (int row = 0; row < 20; ++row) text += fmt::format("{},{}\n", row % 3, row + 0.5);
    const Plan plan = makePlan(tableOf(text), {.folds = 4, .seed = seed});
    std::vector<SharedFold> folds;
    for (std::size_t index = 0; index < 4; ++index) {
        FoldResult fold{0, index, plan.splits.heldOut(0, index)};
        for (const std::size_t sample : fold.samples)
            fold.predictions.values.push_back(plan.data->targets[sample] + errors[index]);
        folds.push_back(std::make_shared<const FoldResult>(fold));
    }
    return std::make_shared<const Run>(reduceFolds(plan, folds));
}

Study swept(const std::vector<Variation>& variations, Study study = {tableAt(examplePath("diabetes.csv"))}) {
    runSweep(study.table, quickExperiment(), variations, {},
             [&](const SharedRun& run, const Strings& varied) { study.add(run, varied); });
    return study;
}

std::string paintName(const SharedFigure& figure, const std::string& format, const PlotSize& size) {
    return fmt::format("<?xml?><svg>{} {} {}</svg>", figure->name, format, size.width);
}

} // namespace

class TestComparing : public QObject {
    Q_OBJECT

private slots:
    void allowsForOverlappingTrainingSets() {
        // The differences -1, -2, -3, -2 have mean -2 and variance 2/3. A fold tests 5 rows and trains on 15, so the
        // margin is t(3) × sqrt(2/3 × (1/4 + 1/3)) = 3.1824463 × 0.6236096. A plain t-test would give 1.299.
        const SharedRun worse = runWithErrors({5, 9, 7, 3});
        const SharedRun better = runWithErrors({4, 7, 4, 1});
        const Difference paired = pairedDifference(*worse, *better, Metric::Mae);
        VERIFY_NEAR(paired.byFold, (Numbers{-1, -2, -3, -2}), 1e-12);
        VERIFY_NEAR((Numbers{paired.value, paired.interval.low, paired.interval.high}),
                    (Numbers{-2, -3.984604, -0.015396}), 1e-6);
        QCOMPARE(paired.outcome, Standing::SecondIsBetter);
        QCOMPARE(pairedDifference(*better, *worse, Metric::Mae).outcome, Standing::FirstIsBetter);
        QCOMPARE(pairedDifference(*worse, *worse, Metric::Mae).outcome, Standing::Equal);
        // Mean -1.5 with the same variance: the plain test would call it.
        QCOMPARE(pairedDifference(*worse, *runWithErrors({4.5, 7.5, 4.5, 1.5}), Metric::Mae).outcome,
                 Standing::Unclear);
    }

    void saysWhichIsBetterInWords() {
        const std::vector<StudyRun> runs{{{runWithErrors({5, 9, 7, 3}), "a"}},
                                         {{runWithErrors({4, 7, 4, 1}), "b"}},
                                         {{runWithErrors({1, 9, 4, 3}), "c"}},
                                         {{runWithErrors({9, 9, 9, 9}, 1), "d"}}};
        const std::string sentence =
            R"("b" is better than "a": MAE 4 against 6, a difference of -2 (95% interval -3.98 to -0.0154).)";
        QCOMPARE(compareRuns({runs[0], runs[1]}, 0, Metric::Mae).verdict(), sentence);
        QCOMPARE(compareRuns({runs[0], runs[1]}, 1, Metric::Mae).verdict(), sentence);
        QCOMPARE(bestRun(runs, Metric::Mae), 1U);
        const Leaderboard board = compareRuns(runs, 1, Metric::Mae);
        QCOMPARE(board.verdict(),
                 R"(With MAE 4, "b" is better than "a", cannot be told from "c", and cannot be paired with "d". )"
                 "It cannot be told from guessing the mean.");
        VERIFY_CONTAINS(board.verdictOn(board.rivals[2]), "their folds differ");
        QVERIFY(std::isnan(board.rivals[2].difference.interval.low));
        QCOMPARE(differencesFigure(board).y.labels, (Strings{"c", "a"}));
        VERIFY_CONTAINS(errorOf([&] { return chooseMetric(*runs[0].run, Metric::Auc); }), "rmse, mae, r2");
    }

    void pairsOnlyTheSameQuestion() {
        const SharedTable log = tableOf(autotvmTrials(0, 60));
        const SharedRun run = runExperiment(log, quickExperiment());
        Experiment other = quickExperiment();
        other.model.at = 4;
        const SharedRun second = runExperiment(log, other);
        VERIFY_CONTAINS(wordAsOptions(pairedDifference(*run, *second, Metric::ARecall).obstacle), "--at");
        const SharedRun longer = runExperiment(tableOf(autotvmTrials(0, 66)), quickExperiment());
        VERIFY_CONTAINS(pairedDifference(*run, *longer, Metric::Spearman).obstacle, "different rows");
        QCOMPARE(pairedDifference(*run, *second, Metric::Spearman).outcome, Standing::Equal);
    }

    void resamplesTheRowsOfASingleTest() {
        // b misses by 1 more than a on every other row, so the MAEs differ by 0.5 with a standard error of 0.5 / 20.
        // Both share a large error, which only pairing removes.
        Random random(1);
        std::string text = "a,b,y\n";
        for (int row = 0; row < 400; ++row) {
            const double shared = double(random.below(1000));
            text += fmt::format("{},{},{}\n", row + shared, row + shared + row % 2, row);
        }
        const SharedTable table = tableOf(text);
        const auto judged = [&](const char* column, Kind kind) {
            return runExperiment(table, {.roles = {.kind = kind}, .given = {{column}}});
        };
        const Difference paired =
            pairedDifference(*judged("a", Kind::Regression), *judged("b", Kind::Regression), Metric::Mae);
        VERIFY_NEAR((Numbers{paired.interval.low, paired.interval.high}), (Numbers{0.451, 0.549}), 0.008);
        QCOMPARE(paired.outcome, Standing::FirstIsBetter);
        const SharedRun ranked = judged("a", Kind::Ranking);
        QCOMPARE(pairedDifference(*ranked, *ranked, Metric::Spearman).outcome, Standing::Equal);
    }

    void sweepsAGridOnTheSameFolds() {
        const Study study = swept({parseVariation("rounds=40, 1,4,4"), parseVariation("max_depth=1,2")});
        QCOMPARE(study.runs.size(), 6U);
        QCOMPARE(study.runs[5].name, "6 rounds=4, max_depth=2");
        Experiment last = quickExperiment(4);
        last.model.parameters = {{"max_depth", "2"}};
        const double alone = runExperiment(study.table, last)->scores.at(Metric::Rmse);

        const Figure figure = sweepFigure(study.runs, Metric::Rmse);
        QVERIFY(figure.x.logarithmic);
        QCOMPARE(figure.series.back().name, "max_depth=2");
        QCOMPARE(figure.series.back().x, (Numbers{1, 4, 40}));
        QCOMPARE(figure.series.back().y[1], alone);

        const auto groups = sweepsAmong(swept({parseVariation("model=xgboost,mlp")}, study).runs);
        QCOMPARE(groups.size(), 2U);
        QCOMPARE(sweepFigure(groups[1], Metric::Mae).x.labels, (Strings{"xgboost", "mlp"}));
        QCOMPARE(parseVariation("layers=8,4;16").values, (Strings{"8,4", "16"}));
    }

    void checksAWholeSweepBeforeItTrains() {
        const SharedTable table = tableAt(examplePath("diabetes.csv"));
        for (const auto& [texts, message] :
             std::vector<std::pair<Strings, std::string>>{{{"max_depth=2,-1"}, "max_depth"},
                                                          {{"max_dept=2"}, "max_depth"},
                                                          {{"model=xgboost,jungle"}, "jungle"},
                                                          {{"rounds=2,2.5"}, "whole numbers"},
                                                          {{"eta"}, "--vary takes"},
                                                          {{"eta=,"}, "some values"},
                                                          {{"eta=1", "eta=0.5"}, "varied twice"},
                                                          {{"eta=1", "rounds=1", "gamma=1"}, "one setting or two"}}) {
            bool trained = false;
            VERIFY_CONTAINS(errorOf([&, all = texts] {
                                std::vector<Variation> variations;
                                variations.reserve(all.size());
                                for (const std::string& text : all) variations.push_back(parseVariation(text));
                                runSweep(table, quickExperiment(), variations, {},
                                         [&](const SharedRun&, const Strings&) { trained = true; });
                            }),
                            message);
            QVERIFY(!trained);
        }
    }

    void aShellPassesOnAnyQuotedWord() {
        const std::string letters = "a '\"\\$`*?~#&;|<>(){}[]!=\n\t-";
        Random random(1);
        std::string script = "printf '%s/'";
        std::string expected;
        for (int index = 0; index < 500; ++index) {
            std::string word(random.below(6), ' ');
            for (char& letter : word) letter = letters[random.below(letters.size())];
            script += ' ' + shellQuoted(word);
            expected += word + '/';
        }
        const Scratch scratch;
        QProcess shell;
        shell.setWorkingDirectory(scratch.path().c_str());
        shell.start("sh", {"-c", script.c_str()});
        shell.waitForFinished(-1);
        QCOMPARE(shell.readAllStandardOutput().toStdString(), expected);
    }

    void exportsEveryRunIntoItsOwnFolder() {
        const Scratch scratch;
        Study study = swept({parseVariation("rounds=1,2")});
        study.runs[1].name = "../../<i>é</i>";
        const std::set formats{ExportFormat::Svg, ExportFormat::Csv, ExportFormat::Html, ExportFormat::Models};
        const Strings files = exportStudy(study, {scratch.path("out"), formats, {.width = 640}}, paintName);
        QCOMPARE(std::set(files.begin(), files.end()).size(), files.size());
        for (const char* name : {"sweep.svg", "plot_sweep.csv", "differences.csv", "1-rounds-1/rows.csv",
                                 "1-rounds-1/plot_rows.csv", "1-rounds-1/models/repeat0_fold2.json"})
            QVERIFY2(std::ranges::count(files, scratch.path("out/") + name) == 1, name);
        QCOMPARE(readFile(scratch.path("out/2-..-..-i-i/folds.svg")), "<?xml?><svg>folds svg 640</svg>");
        const std::string report = readFile(scratch.path("out/report.html"));
        for (const char* part : {"Which is better?", "<h2>../../&lt;i&gt;é&lt;/i&gt;</h2>", "--rounds 2"})
            VERIFY_CONTAINS(report, part);
        // The report's plots are drawn as wide as they are shown, whatever the size of the files.
        for (const char* part : {"<svg>sweep svg 510</svg>", "width: 510px"}) VERIFY_CONTAINS(report, part);
        QVERIFY(report.find("<i>") == std::string::npos && report.find("<?xml") == std::string::npos);
    }

    void neverExportsOverItsInput() {
        const Scratch scratch;
        const Study study = studyOf(tableAt(scratch.write("rows.csv", awkwardRows(0, 30))));
        VERIFY_CONTAINS(errorOf([&] { return exportStudy(study, {scratch.path(), {ExportFormat::Csv}}, {}); }),
                        "would replace this input");
        QCOMPARE(readFile(scratch.path("rows.csv")), awkwardRows(0, 30));
    }
};

QTEST_APPLESS_MAIN(TestComparing)
#include "tst_comparing.moc"
