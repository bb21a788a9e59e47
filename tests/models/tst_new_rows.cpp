// A model reads new rows as it read its training rows, and Foldsight reads back what it writes.

#include "core/base/random.h"
#include "core/base/strict_json.h"
#include "core/models/encoder.h"
#include "core/models/model_file.h"
#include "core/models/model_json.h"
#include "core/report/tables.h"
#include "core/study/study_file.h"
#include "core/validation/cross_validation.h"
#include "core/validation/final_model.h"
#include "tests/io/contents.h"

using namespace core;
using namespace test;

namespace {

std::string modelFixture(const std::string& name) {
    return sourcePath("tests/models/fixtures/" + name);
}

/// Saved and loaded again, as a user's model is.
SharedModel trained(const std::string& text, const ReadOptions& options = {}, const std::string& learner = "xgboost") {
    Experiment experiment;
    experiment.roles.kind = Kind::Regression;
    experiment.model = {.learner = learner, .rounds = 30};
    return parseModel(trainFinalModel(tableOf(text, options), experiment).model->serialise(), "model");
}

struct Answer {
    Numbers values;
    std::string warnings;
};

Answer predicted(const SharedModel& model, const std::string& text, const Roles& roles = {}) {
    const Scratch scratch;
    const auto table =
        std::make_shared<const Table>(readTable({scratch.write("new.csv", text)}, {}, {}, model->card().schema));
    const PredictedTable result = predictTable(*model, table, roles);
    Answer answer{.warnings = joined(result.warnings, "\n")};
    for (std::size_t row = 0; row < result.sheet.rows; ++row)
        answer.values.push_back(std::get<double>(result.sheet.cell(row, 1)));
    return answer;
}

/// A table in which the n-th of these cells has the target 10 n.
std::string lookup(const Strings& cells, char separator = ',') {
    std::string rows;
    for (std::size_t at = 0; at < cells.size(); ++at) rows += fmt::format("{}{}{}\n", cells[at], separator, 10 * at);
    return fmt::format("x{}y\n{}", separator, repeated(rows, 10));
}

} // namespace

class NewRowsTest : public QObject {
    Q_OBJECT

private slots:
    void cellsAreReadAsInTraining() {
        VERIFY_NEAR(predicted(trained(lookup({"2.1", "2.10", "beta"})), "x\n2.1\n2.10\n").values, Numbers({0, 10}),
                    0.01);
        VERIFY_NEAR(predicted(trained(lookup({"False", "True"})), "x\nTRUE\nfalse\n").values, Numbers({10, 0}), 0.01);
        VERIFY_NEAR(predicted(trained(lookup({"False", "True"})), "x\n1\n0\n").values, Numbers({10, 0}), 0.01);
        VERIFY_NEAR(predicted(trained(lookup({"1", "2", "auto"})), "x\n2.0\n").values, Numbers{10}, 0.01);
        VERIFY_NEAR(predicted(trained(lookup({"1", "2", "-99"}), {.missingWords = {"-99"}}), "x\n-99.0\n").values,
                    Numbers{20}, 0.01);
        VERIFY_NEAR(predicted(trained(lookup({"", "NA", "EU"}), {.textColumns = {"x"}}), "x\nNA\n").values, Numbers{10},
                    0.01);
        VERIFY_NEAR(predicted(trained(lookup({"01/13/2020", "03/04/2020", "04/03/2020"})), "x\n03/04/2020\n").values,
                    Numbers{10}, 0.01);
        VERIFY_NEAR(predicted(trained(lookup({"0,5", "1,250", "1.250"}, ';')), "x;k\n1,250;0\n").values, Numbers{10},
                    0.01);
        VERIFY_NEAR(predicted(trained(lookup({"1 g", "2 g", "3 g"})), "x\n2 g\n3\n").values, Numbers({10, 20}), 0.01);
        VERIFY_NEAR(predicted(trained(lookup({"1", "2", "inf"}), {.infiniteIsMissing = true}), "x\ninf\n").values,
                    Numbers{20}, 0.01);
    }

    void rowsWithoutHeaderMayLackTheTarget() {
        const SharedModel model = trained(repeated("0,1.1,5\n10,1.10,5\n20,dev,5\n", 10));
        VERIFY_NEAR(predicted(model, "1.1,5\n1.10,5\n").values, Numbers({0, 10}), 0.01);
        VERIFY_NEAR(predicted(model, "7,dev,5\n").values, Numbers{20}, 0.01);
    }

    void whatTrainingDidNotSeeIsCounted() {
        VERIFY_CONTAINS(predicted(trained(lookup({"red", "blue"})), "x\nred\nteal\nteal\n").warnings,
                        "never seen \"teal\", and takes 2 cells");
        const SharedModel grams = trained(lookup({"1 g", "2 g", "3 g"}));
        VERIFY_CONTAINS(predicted(grams, "x\n2 oz\n2 g\n").warnings,
                        "trained on \"g\", so it takes 1 cell in another unit");
        VERIFY_CONTAINS(predicted(grams, "x\n2\n2000\n3000\n").warnings,
                        "line 3, column \"x\": 2000 is far outside the training range, 1 to 3 (2 such");
        QCOMPARE(predicted(grams, "x\n0 g\n4 g\n").warnings, "");
        VERIFY_CONTAINS(joined(predictTable(*grams, tableOf(lookup({"1 oz", "2 oz", "3 oz"}))).warnings, ""),
                        "trained on \"g\"");
    }

    void whatCouldMeanTwoThingsIsRefused() {
        const SharedModel dates = trained(lookup({"2020-01-01", "2020-06-01"}));
        VERIFY_CONTAINS(errorOf([&] { return predicted(dates, "x\n03/04/2020\n13/04/2020\n"); }), "--date-order");
        const SharedModel commas = trained(lookup({"0,5", "1,5"}, ';'));
        VERIFY_NEAR(predicted(commas, "x\n1.5\n").values, Numbers{10}, 0.01);
        VERIFY_CONTAINS(errorOf([&] { return predicted(commas, "x\n0.5\n1.250\n"); }), "\"1.250\" is unclear");
    }

    void aRowPredictsTheSameAloneAndInAnyFile() {
        const std::vector<Strings> cells{{"1.1", "1.10", "2", "dev", "DEV", "rc", "NA"},
                                         {"True", "TRUE", "false", "False", ""},
                                         {"1,5", "1,250", "2.000", "-99", "-99,0", "7"},
                                         {"01/02/2021", "02/01/2021", "25/01/2021", "2021-03-01"},
                                         {"1 ms", "2ms", "30 ms", "4 ms", "-"}};
        Random random(1);
        const auto line = [&] {
            std::string text;
            for (const Strings& column : cells) text += column[random.below(column.size())] + ';';
            return text + fmt::format("{}\n", random.below(100));
        };
        const std::string header = "version;flag;size;day;wait;y\n";
        Strings lines(100);
        std::ranges::generate(lines, line);
        const std::string all = header + joined(lines, "");
        for (const char* learner : {"xgboost", "mlp"}) {
            const ReadOptions options{.missingWords = {"-99"}};
            const SharedModel model = trained(all, options, learner);
            const Numbers inTraining = model->predict(*tableOf(all, options), allIndices(lines.size())).values;
            for (std::size_t attempt = 0; attempt < 60; ++attempt) {
                const Indices rows = random.sample(allIndices(lines.size()), 1 + attempt % 5);
                VERIFY_NEAR(predicted(model, header + joined(gather(lines, rows), "")).values, gather(inTraining, rows),
                            1e-5);
            }
        }
    }

    void everyLearnerKeepsTheReading() {
        std::string text = "x,y\n";
        for (int row = 0; row < 24; ++row) text += fmt::format("{} KB,{}\n", row, 1 + row % 2);
        const SharedTable table = tableOf(text, {.missingWords = {"unset"}});
        for (const Learner* learner : learners()) {
            Experiment experiment;
            experiment.roles.kind = learner->kinds.front();
            experiment.model = {.learner = std::string(learner->name), .rounds = 2};
            SharedModel model;
            if (!errorOf([&] { return model = trainFinalModel(table, experiment).model; }).empty()) {
                QVERIFY2(learner->check, learner->name.data()); // It needs images or blocks.
                continue;
            }
            const Schema schema = parseModel(model->serialise(), "model")->card().schema;
            QCOMPARE(schema.fields.at(0).notation.unit, "KB");
            QCOMPARE(schema.missing.words, Strings{"unset"});
        }
    }

    void timestampsStayApart() {
        for (const Strings& cells :
             {Strings{"2023-05-01 08:00:01", "2023-05-01 08:00:02", "2023-05-01 08:00:03"},
              Strings{"1700000000001", "1700000000002", "1700000000003"}, Strings{"20230527", "20230528", "20230529"}})
            VERIFY_NEAR(predicted(trained(lookup(cells)), "x\n" + joined(cells, "\n")).values, Numbers({0, 10, 20}),
                        0.01);
        for (const Strings& cells :
             {Strings{"1000.1", "1000.2", "1000.3"}, Strings{"0.3", "0.30000000000000004"}, Strings{"2019", "2020"}}) {
            const SharedDataset data = datasetOf(lookup(cells));
            QCOMPARE(Encoder::fit(*data, data->rows).features.at(0).offset, 0.0);
        }
    }

    void pythonsModels() {
        const SharedModel nameless = loadModel(modelFixture("python1_unnamed.json"));
        const Answer plain = predicted(nameless, "a,b\n1,0.25\n0,1\n");
        VERIFY_CONTAINS(plain.warnings, "takes a, b in this order");
        QCOMPARE(predicted(nameless, "a,b\nTrue,0.25\nFalse,1\n").values, plain.values);
        const std::string withId = "n,a,b\n8,1,0.25\n9,0,1\n";
        VERIFY_CONTAINS(errorOf([&] { return predicted(nameless, withId); }), "name the other columns (--target");
        QCOMPARE(predicted(nameless, withId, {.ignore = {"n"}}).values, plain.values);

        Json model = parseModelJson(readFile(modelFixture("python1_regression.json")));
        model["learner"]["feature_types"] = {"c", "float"};
        VERIFY_CONTAINS(errorOf([&] { return parseModel(model.dump(), "model"); }), "\"ratio\" is categorical, but");
    }

    /// Both are networks, trained on lookup({"2.1", "2.10", "beta"}) by the release that wrote that version.
    void bothFormatsPredictWhatTheyDid() {
        for (const int version : {1, 2}) {
            const std::string bytes = readFile(modelFixture(fmt::format("version{}_network.json", version)));
            QCOMPARE(parseModelJson(bytes).at("version").get<int>(), version);
            const SharedModel model = parseModel(bytes, "model");
            const Numbers expected{3.8179025, 9.2002583};
            VERIFY_NEAR(predicted(model, "x\n2.1\n2.10\n").values, expected, 1e-5);
            VERIFY_NEAR(predicted(parseModel(model->serialise(), "saved again"), "x\n2.1\n2.10\n").values, expected,
                        1e-5);
        }
    }

    void addedRowsAreReadAsTheStudysWere() {
        const Scratch scratch;
        const std::string first = "day,kind,mass,y\n01/13/2020,2.1,1 g,1\n01/14/2020,beta,2 g,2\n01/15/2020,rc,3 g,3\n";
        saveStudy({.table = tableOf(first)}, scratch.path("study"));
        Study study = loadStudy(scratch.path("study"));
        (void)addData(
            study, {scratch.write("more.csv", "day,kind,mass,y\n02/03/2020,2.10,4 g,4\n02/04/2020,BETA,5 oz,5\n")}, {});
        VERIFY_CONTAINS(contentsOf(*study.table), "2020-02-03|<2.10>|4|4 / 2020-02-04|<beta>|5 oz!|5");
    }

    void filesInOtherUnitsAreNotMerged() {
        const Scratch scratch;
        const Strings paths{scratch.write("a.csv", lookup({"1 g", "2 g", "3 g"})),
                            scratch.write("b.csv", lookup({"1 oz", "2 oz", "3 oz"}))};
        VERIFY_CONTAINS(errorOf([&] { return readTable(paths); }), "is in \"g\" there and in \"oz\" here");
    }

    void guardedTextReadsBack() {
        const Strings pieces{"=", "'", "-", "+", "@", "a", ",", "\"", "1x"};
        const Scratch scratch;
        Random random(2);
        const auto text = [&] {
            return joined(gather(pieces, Indices{random.below(9), random.below(9), random.below(9)}), "");
        };
        for (int attempt = 0; attempt < 30; ++attempt) {
            const Strings header{text(), "n"};
            std::vector<std::vector<Cell>> rows(20);
            for (std::vector<Cell>& row : rows) row = {text(), random.normal()};
            writeCsv(scratch.path("a.csv"), Sheet::fromRows(header, rows));
            const Table table = readTable({scratch.path("a.csv")});
            QCOMPARE(table.columnNames(), header);
            for (std::size_t row = 0; row < rows.size(); ++row)
                QCOMPARE(table.columns[0].text(row), std::get<std::string>(rows[row][0]));
        }
    }

    void ownResultsScoreTheSame() {
        for (const Strings& classes : {Strings{"=1", "-low", "@x"}, Strings{"NA", "EU", "AS"},
                                       Strings{"3.1", "3.10", "3.2"}, Strings{"Mb", "MB", "kB"}}) {
            std::string text = "x,y\n";
            for (std::size_t row = 0; row < 45; ++row)
                text += fmt::format("{},{}\n", row % 3 + row % 7 / 6, classes[row % 3]);
            Experiment experiment;
            experiment.model.rounds = 3;
            const SharedRun run = runExperiment(tableOf(text, {.textColumns = {"y"}}), experiment);
            const Scratch scratch;
            writeCsv(scratch.path("rows.csv"), rowsSheet(run));
            const auto rows = std::make_shared<const Table>(readTable({scratch.path("rows.csv")}));
            for (const char* column : {"p_", "prediction"}) {
                Experiment scoring;
                scoring.roles.target = "truth";
                scoring.given.columns = {column};
                QCOMPARE(runExperiment(rows, scoring)->scores.at(Metric::Accuracy), run->scores.at(Metric::Accuracy));
            }
        }
    }

    void nanIsRewrittenOutsideStringsOnly() {
        QCOMPARE(strictJson("{\"NaN\":[NaN, -Infinity,\"a\\\"NaN\\\\\",NaN]}", "0"),
                 "{\"NaN\":[0, null,\"a\\\"NaN\\\\\",0]}");
    }
};

QTEST_APPLESS_MAIN(NewRowsTest)
#include "tst_new_rows.moc"
