#include "core/lessons/play.h"
#include "core/models/trees/booster.h"
#include "core/report/figures/figures.h"
#include "tests/support/support.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

/// A built-in lesson with its sliders on the choices of these names.
LessonOutcome play(const std::string& name, const Strings& choices) {
    const std::string path = sourcePath(fmt::format("resources/lessons/{}{}", name, lessonExtension));
    const Lesson lesson = parseLesson(readFile(path), path);
    Indices positions;
    for (const Lesson::Slider& slider : lesson.sliders)
        positions.push_back(std::ranges::find(slider.choices, choices.at(positions.size()), &Lesson::Choice::name) -
                            slider.choices.begin());
    return playLesson(lesson, openDataset(examplePath(lesson.data))->table, positions);
}

double score(const LessonOutcome& outcome, Metric metric) {
    return outcome.run->scores.at(metric);
}

double lastTrainingError(const LessonOutcome& outcome) {
    return outcome.run->folds.front()->curve.training.back();
}

} // namespace

class TestLessons : public QObject {
    Q_OBJECT

private slots:
    void aLessonCanShowEveryFigureOfTheReport() {
        Lesson lesson{.settings = {{"rounds", "2"}, {"folds", "2"}, {"model", "xgboost"}}};
        for (const FigureEntry& entry : figureRegistry()) lesson.steps.push_back({"", {std::string(entry.name)}});
        for (const char* data : {"wine.csv", "diabetes.csv", "matmul_cpu.json.gz"}) {
            const LessonOutcome outcome = playLesson(lesson, openDataset(examplePath(data))->table, {});
            Strings inLesson;
            for (const Lesson::Step& step : lesson.steps)
                if (const Figure& figure = *outcome.figures.at(step.views.front()); !figure.isEmpty())
                    inLesson.push_back(figure.name);
            inLesson.emplace_back("importance");
            Strings inReport;
            for (const SharedFigure& figure : allFigures(Scene::of(outcome.run))) inReport.push_back(figure->name);
            QVERIFY(inReport.size() >= 7);
            QCOMPARE(inLesson, inReport);
        }
    }

    void everyRowIsHeldOutOnceInEachRepeat() {
        const LessonOutcome outcome = play("1-cross-validation", {"5", "3"});
        Indices times(178);
        for (const Series& fold : outcome.figures.at("held_out")->series)
            for (const std::size_t row : fold.rows) ++times.at(row);
        QCOMPARE(times, Indices(178, 3));
        QCOMPARE(outcome.run->rows.votes.size(), 178U);
        QVERIFY(std::ranges::max(outcome.run->rows.spreads) > 0.1);
    }

    void depthPartsTheCurves() {
        const LessonOutcome shallow = play("2-overfitting", {"1", "60 rounds"});
        const LessonOutcome deep = play("2-overfitting", {"8", "60 rounds"});
        QVERIFY(lastTrainingError(deep) < 0.1 * lastTrainingError(shallow));
        QVERIFY(score(deep, Metric::Rmse) > score(shallow, Metric::Rmse));
        const LessonOutcome stopped = play("2-overfitting", {"8", "early stopping"});
        QVERIFY(stopped.run->folds.front()->model->card().roundsKept < 40);
        const LessonOutcome noise = play("2-overfitting", {"8", "shuffled labels"});
        QVERIFY(lastTrainingError(noise) < 0.2 * score(noise, Metric::Rmse));
        QVERIFY(score(noise, Metric::Rmse) > noise.run->baseline.at(Metric::Rmse));
    }

    void leaksFlatterTheModel() {
        const double honest = score(play("3-leakage", {"none", "1"}), Metric::Rmse);
        const LessonOutcome copied = play("3-leakage", {"exact", "1"});
        QVERIFY(copied.run->counterpart->scores.at(Metric::Rmse) < 0.15 * honest);
        const LessonOutcome twins = play("3-leakage", {"none", "4"});
        QVERIFY(score(twins, Metric::Rmse) < 0.5 * honest);
        QVERIFY(twins.run->counterpart->scores.at(Metric::Rmse) > 0.95 * honest);
    }

    void aBetterOrderMakesWorsePicks() {
        QCOMPARE(score(play("4-recall-curve", {"0", "0"}), Metric::ARecall), 1.0);
        const LessonOutcome slow = play("4-recall-curve", {"0.6", "0"});
        const LessonOutcome fast = play("4-recall-curve", {"0", "2"});
        QVERIFY(score(slow, Metric::Spearman) < 0.7 && score(fast, Metric::Spearman) > 0.99);
        QCOMPARE(score(slow, Metric::ARecall), 1.0);
        QVERIFY(score(fast, Metric::ARecall) < 0.5);
    }

    void theModelOutrunsRandomSearch() {
        const LessonOutcome outcome = play("5-cost-model", {"80"});
        QVERIFY(outcome.replay->results.front().mean.back() > outcome.replay->randomExpectation.back() + 0.1);
        const std::vector<Series>& trials = outcome.figures.at("search")->series;
        QVERIFY(mean(trials.at(0).y) > 2 * mean(trials.at(1).y));
    }

    void aShortLastBatchSpoilsTheAssumedAccuracy() {
        const LessonOutcome outcome = play("6-devices", {"4", "32"});
        const Numbers& both = outcome.figures.at("device_accuracy")->series.back().y;
        VERIFY_NEAR(both.at(0), score(outcome, Metric::Accuracy), 1e-12);
        VERIFY_NEAR(both.at(1), both.at(0) * 178 / 256, 1e-12); // Two steps have room for 256 rows.
    }

    void debugModeFindsEachFault() {
        QVERIFY(play("7-debug", {"none"}).run);
        QVERIFY(play("7-debug", {"infinite cell"}).findings.at(0).location.line > 0);
        QCOMPARE(play("7-debug", {"huge learning rate"}).findings.at(0).origin, Origin::Produced);
        QCOMPARE(play("7-debug", {"transposed weights"}).findings.at(0).kind, FindingKind::Shape);
    }

    void theCheapestThresholdIsNotTheMostAccurate() {
        const LessonOutcome idle = play("8-thresholds", {"0.95"});
        VERIFY_NEAR(score(idle, Metric::Accuracy), 0.75, 0.01);
        QVERIFY(score(idle, Metric::Recall) < 0.05);
        const LessonOutcome even = play("8-thresholds", {"0.5"});
        const LessonOutcome cheap = play("8-thresholds", {"from the costs"});
        QVERIFY(score(cheap, Metric::Accuracy) < score(even, Metric::Accuracy));
        QVERIFY(score(cheap, Metric::Precision) < score(even, Metric::Precision));
        QVERIFY(score(cheap, Metric::Recall) > 1.5 * score(even, Metric::Recall));
    }

    void theErrorGrowsWithTheDistanceAhead() {
        const double rolling = score(play("9-time", {"rolling"}), Metric::Rmse);
        QVERIFY(score(play("9-time", {"shuffled"}), Metric::Rmse) < 0.75 * rolling);
        QVERIFY(score(play("9-time", {"rolling, 90 days ahead"}), Metric::Rmse) > 1.05 * rolling);
    }

    void anIntervalKeepsItsPromiseByWidth() {
        const LessonOutcome half = play("10-intervals", {"0.5", "real"});
        const LessonOutcome most = play("10-intervals", {"0.9", "real"});
        const LessonOutcome blind = play("10-intervals", {"0.9", "shuffled"});
        VERIFY_NEAR(score(half, Metric::Coverage), 0.5, 0.05);
        VERIFY_NEAR(score(most, Metric::Coverage), 0.9, 0.03);
        VERIFY_NEAR(score(blind, Metric::Coverage), 0.9, 0.03);
        QVERIFY(score(most, Metric::IntervalWidth) > 2 * score(half, Metric::IntervalWidth));
        QVERIFY(score(blind, Metric::IntervalWidth) > 1.2 * score(most, Metric::IntervalWidth));
    }

    void aBlendGainsOnlyWhereItsMembersDiffer() {
        const Numbers twins = play("11-blends", {"the same trees"}).figures.at("blend")->series.back().y;
        QCOMPARE(std::ranges::min(twins), std::ranges::max(twins));
        const LessonOutcome outcome = play("11-blends", {"a linear model"});
        const Numbers& errors = outcome.figures.at("blend")->series.back().y;
        VERIFY_NEAR(errors.front(), score(outcome, Metric::Rmse), 1e-9);
        VERIFY_NEAR(errors.back(), outcome.partner->scores.at(Metric::Rmse), 1e-9);
        // The trees of XGBoost 1.7 are so much worse here that they earn less than half of the weight.
        const double blended = xgboostMajorVersion() >= 2 ? errors[errors.size() / 2] : std::ranges::min(errors);
        QVERIFY(blended < std::min(errors.front(), errors.back()));
    }

    void aFaultyLessonIsRefusedWithItsCause() {
        const auto errorFor = [](const std::string& rest) {
            return errorOf([&] {
                return parseLesson(R"({"foldsight_lesson": 1, "title": "t", "data": "d", )" + rest, "my.lesson");
            });
        };
        const std::string steps = R"("steps": [{"text": "a", "views": ["rows"]}]})";
        QCOMPARE(errorFor(steps), "");
        VERIFY_CONTAINS(errorFor("\n\"steps\": [,"), "line 2");
        VERIFY_CONTAINS(errorFor(R"("settings": {"round": 3}, )" + steps),
                        "my.lesson: there is no setting \"round\". Did you mean \"rounds\"?");
        VERIFY_CONTAINS(errorFor(R"("sliders": [{"label": "K", "sets": "folds", "values": [2, "many"]}], )" + steps),
                        "not \"many\"");
        VERIFY_CONTAINS(errorFor(R"("steps": [{"text": "a", "views": ["pie"]}]})"), "there is no view \"pie\"");
    }
};

QTEST_APPLESS_MAIN(TestLessons)
#include "tst_lessons.moc"
