#include "core/base/random.h"
#include "core/base/sheet_filter.h"
#include "core/data/fingerprints.h"
#include "core/data/subset.h"
#include "core/explore/association.h"
#include "core/explore/flags.h"
#include "core/explore/groups.h"
#include "core/report/exploration/overview_figures.h"
#include "tests/support/support.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

Exploration exploreAll(const SharedDataset& data) {
    return explore(data->table, data.get(), allIndices(data->table->rows()));
}

/// The rows that a figure lets one select, as often as they occur.
Indices rowsIn(const Figure& figure) {
    Indices rows;
    for (const Series& series : figure.series) {
        for (std::size_t at = 0; at < series.rows.size(); ++at)
            if (!std::isnan(series.x[at] + series.y[at])) rows.push_back(series.rows[at]);
        for (const Indices& members : series.members) append(rows, members);
    }
    if (figure.grid)
        for (const Indices& members : figure.grid->members) append(rows, members);
    std::ranges::sort(rows);
    return rows;
}

/// Columns of every type, with cells missing at random.
std::string mixedTable(std::uint64_t seed, std::size_t rows) {
    Random random(seed);
    std::string text = "wide,skewed,few,word,day,flat,y\n";
    for (std::size_t row = 0; row < rows; ++row) {
        for (const std::string& cell :
             {fmt::format("{}", 1e6 * random.normal()), fmt::format("{}", std::floor(std::exp(3 * random.normal()))),
              fmt::format("{}", random.below(3)), fmt::format("w{}", random.below(1 + seed * 9)),
              fmt::format("2024-0{}-1{}", 1 + random.below(9), random.below(9)), std::string("0.5")})
            text += (row > 0 && random.below(8) == 0 ? "" : cell) + ',';
        text += fmt::format("{}\n", random.normal());
    }
    return text;
}

Strings flagsOf(const SharedTable& table, const Roles& roles) {
    Strings found;
    for (const Flag& flag : findFlags(makeDataset(table, roles), roles))
        found.push_back(flagCauseNames(flag.cause) + ' ' +
                        (flag.columns.empty() ? listed(flag.rows) : listed(flag.columns)));
    return found;
}

} // namespace

class TestExploration : public QObject {
    Q_OBJECT

private slots:
    void associationsEqualSciPys() {
        const Json peer = reference("exploration")["associations"];
        const SharedTable wine = openDataset(examplePath("wine.csv"))->table;
        const Indices rows = allIndices(wine->rows());
        Column gaps = wine->columns[1];
        for (std::size_t row = 0; row < rows.size(); row += 5) gaps.values[row] = undefined;
        Column bands = wine->columns[wine->require("magnesium")];
        for (double& value : bands.values) value = std::floor(value / 25);
        const CodedCells first = CodedCells::of(wine->columns[0], rows);
        const CodedCells classes = CodedCells::of(wine->columns.back(), rows, true);
        VERIFY_NEAR(association(first, CodedCells::of(gaps, rows)), numberIn(peer["spearman"]), 1e-12);
        VERIFY_NEAR(association(first, classes), numberIn(peer["ratio"]), 1e-12);
        QCOMPARE(association(classes, first), association(first, classes));
        VERIFY_NEAR(association(CodedCells::of(bands, rows, true), classes), numberIn(peer["cramer"]), 1e-12);
    }

    void componentsEqualScikitLearns() {
        const Json peer = reference("exploration")["components"];
        const PrincipalComponents found = principalComponents(exploreAll(openDataset(examplePath("wine.csv"))));
        for (std::size_t index = 0; index < 2; ++index) {
            VERIFY_NEAR(found.components.at(index).share, numberIn(peer["shares"][index]), 1e-9);
            VERIFY_NEAR(gather(found.components.at(index).scores, Indices{0, 20, 40, 60, 80, 100, 120, 140, 160}),
                        numbersIn(peer["scores"][index]), 1e-9);
        }
    }

    void aBendLeadsAndManyCategoriesEarnNothing() {
        Random random(1);
        std::string text = "noise,bend,y\n";
        for (int row = 0; row < 600; ++row) {
            const double x = random.normal();
            text += fmt::format("c{},{},{}\n", random.below(45), x, x * x + 0.3 * random.normal());
        }
        const Exploration explored = exploreAll(datasetOf(text));
        QCOMPARE(explored.leads.at(0).column, 1U);
        QVERIFY(explored.leads[0].strength > 0.8);
        QVERIFY(explored.leads.at(1).strength < 0.2);
        QCOMPARE(columnsFigure(explored, tellingPair(explored)).title, "y against bend");
    }

    void binsAndGroupsAreAsByHand() {
        const Bins tenths(Numbers{0.1, 0.3, 0.95}, 10, false);
        QCOMPARE(tenths.count(), 9U);
        QCOMPARE(tenths.of(0.3), 2U);
        const Bins whole(Numbers{3, 4, 9}, 40, false);
        QCOMPARE((Numbers{whole.at(0), whole.at(double(whole.count()))}), (Numbers{2.5, 9.5}));
        QCOMPARE(Bins(Numbers{1, 1000}, 3, true).of(99), 1U);
        const Bins huge(Numbers{-1e308, 1e308}, 10, false);
        QCOMPARE(huge.of(1e308), huge.count() - 1);

        const Column zeros{.values = {0, 0, 0, 0, 0, 0, 1, 2, 3, 4, undefined}};
        QCOMPARE(groupRows(zeros, allIndices(11), 3).names, (Strings{"0", "1 to 2", "3 to 4", "missing"}));
        const Column words{.type = ColumnType::Text, .values = {0, 1, 1, 2, 2, 2}, .levels = {"a", "b", "c"}};
        QCOMPARE(groupRows(words, allIndices(6), 2).names, (Strings{"c", "other"}));
        const Column days{.type = ColumnType::Text, .values = {0, 1, 2}, .levels = {"Sun", "Fri", "monday"}};
        QCOMPARE(groupRows(days, allIndices(3), 3).names, (Strings{"monday", "Fri", "Sun"}));
    }

    void boxesAreAsByHand() {
        const Exploration explored = exploreAll(datasetOf("k,y\na,1.5\na,2\na,3\na,4\na,50\nb,7\n"));
        const Figure figure = columnsFigure(explored, {0, 1});
        const Series& boxes = figure.series.back();
        QCOMPARE((Numbers{boxes.low[0], boxes.y[0], boxes.high[0]}), (Numbers{2, 3, 4}));
        VERIFY_NEAR(figure.series[1].y, (Numbers{1.5, 2, undefined}), 0); // 50 is past the upper whisker's reach.
    }

    void everyRowWithAPlaceIsDrawnOnce() {
        for (std::uint64_t seed = 0; seed < 5; ++seed) {
            const SharedDataset data = datasetOf(mixedTable(seed, 2 + 30 * seed));
            const Exploration explored =
                explore(data->table, data.get(), Random(seed).sample(data->rows, 1 + 25 * seed));
            Random random(seed, {1});
            const auto flip = [&] { return random.below(2) == 0; };
            for (std::size_t x = 0; x < 7; ++x)
                for (std::size_t y = 0; y < 8; ++y) {
                    const PlotChoice choice{x,
                                            y < 7 ? std::optional(y) : std::nullopt,
                                            flip() ? std::optional(random.below(7)) : std::nullopt,
                                            flip(),
                                            flip(),
                                            flip(),
                                            flip()};
                    const auto lacks = [&](std::size_t index, bool logarithmic, std::size_t row) {
                        const double value = explored.column(index).values[row];
                        return !explored.isCategorical(index) && (std::isnan(value) || (logarithmic && value <= 0));
                    };
                    Indices placed = explored.rows;
                    std::erase_if(placed, [&](std::size_t row) {
                        return lacks(x, choice.logX, row) || (y < 7 && lacks(y, choice.logY, row));
                    });
                    QCOMPARE(rowsIn(columnsFigure(explored, choice)), placed);
                }
            QCOMPARE(rowsIn(mapFigures(explored, random.below(7)).main), seed == 0 ? Indices{} : explored.rows);
        }
    }

    void missingPatternsPartTheRows() {
        const std::vector<MissingPattern> patterns = missingPatterns(
            exploreAll(datasetOf("a,b,c,y\n,,1,1.5\n1,2,3,2.5\n,,2,3.5\n1,2,,4.5\n,,5,5.5\n2,3,4,6.5\n")));
        QCOMPARE(patterns.size(), 3U);
        QCOMPARE(patterns[0].columns, (Indices{0, 1}));
        QCOMPARE(patterns[0].rows, (Indices{0, 2, 4}));
        QCOMPARE(patterns[1].columns, Indices{});
        QCOMPARE(patterns[2].rows, Indices{3});
    }

    void flagsWhatWasPlantedUntilItIsMended() {
        Random random(2);
        std::string text = "name,x,x_again,unit,refund,churned\n";
        for (int row = 0; row < 100; ++row) {
            const double x = row == 70 || row == 7 ? 0.25 : random.normal();
            text += fmt::format("n{},{},{},kg,{},{}\n", row, x, x, row % 7 == 0 ? fmt::format("{}", x + 9) : "",
                                row % 7 == 0 ? "yes" : "no");
        }
        const SharedTable table = tableOf(text);
        QCOMPARE(flagsOf(table, {}), (Strings{"leak refund", "id name", "duplicate_rows 70",
                                              "duplicate_columns x_again", "constant unit"}));
        Roles mended;
        Roles overruled;
        for (const Flag& flag : findFlags(makeDataset(table, {}), {})) {
            mended = flag.mended(mended);
            overruled = flag.overruled(overruled);
        }
        QCOMPARE(mended.id, "name");
        QCOMPARE(flagsOf(table, mended), Strings{"duplicate_rows 70"});
        QCOMPARE(flagsOf(table, overruled), Strings{});
        for (const char* name : {"wine.csv", "diabetes.csv", "breast_cancer.csv"})
            QCOMPARE(flagsOf(openDataset(examplePath(name))->table, {}), Strings{});
    }

    void aSubsetIsWhatItsLinesWouldGive() {
        const SharedTable whole = tableOf("k,day,y\na,2024-01-05,1\nb,2024-02-01,2\nc,2024-03-09,NaN\nb,,4\n");
        QCOMPARE(matchingRows(previewSheet(whole), "day >= 2024-02-01"), (Indices{1, 2}));
        const Table part = subsetOf(*whole, Indices{2, 3});
        QCOMPARE(fingerprintOf(part), fingerprintOf(*tableOf("k,day,y\nc,2024-03-09,NaN\nb,,4\n")));
        QCOMPARE(part.locate(0).line, 4U);
        QCOMPARE(part.columns[2].writtenNan, Indices{0});
        QVERIFY(isSubset(part) && !isSubset(*whole));

        const SharedTable log = openDataset(examplePath("matmul_cpu.json.gz"))->table;
        const Table last = subsetOf(*log, Indices{log->rows() - 1});
        QCOMPARE(last.log->tasks.size(), 1U);
        QCOMPARE(last.taskOf(0)->name, log->taskOf(log->rows() - 1)->name);
        QCOMPARE(subsetOf(*tableOf("1 2:5\n0 1:3 7:4\n"), Indices{1}).sparse->values, (std::vector<float>{3, 4}));
    }

    void sparseColumnsAreExploredToo() {
        std::string text;
        for (int row = 0; row < 60; ++row)
            text += fmt::format("{} 3:{}{}", row % 2, row % 7 + 1, row % 2 == 1 ? " 900:1\n" : "\n");
        const Exploration explored = exploreAll(datasetOf(text));
        QCOMPARE(explored.column(explored.leads.at(0).column).name, "feature 900");
    }
};

QTEST_APPLESS_MAIN(TestExploration)
#include "tst_exploration.moc"
