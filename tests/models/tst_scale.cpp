// The unit of the target and of the weights changes no model's quality.

#include "core/metrics/statistics.h"
#include "core/models/model_file.h"
#include "core/models/scale.h"
#include "core/models/trees/boosting.h"
#include "tests/models/fitting.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

constexpr std::size_t rowCount = 160;
constexpr std::size_t trainedCount = 120;

Dataset plainData(std::uint64_t seed, Kind kind = Kind::Regression) {
    Random random(seed);
    std::string text = "a,b,c,d,w,y\n";
    for (std::size_t row = 0; row < rowCount; ++row) {
        const std::array<double, 4> x{random.uniform(), random.uniform(), random.uniform(), random.uniform()};
        const double y = 20 + 30 * x[0] + (x[1] > 0.5 ? 10 : 0) + random.normal();
        text += fmt::format("{},{},{},{},{},{}\n", x[0], x[1], x[2], x[3], row % 2 == 0 ? 0.5 : 1.5, y);
    }
    if (kind == Kind::Ranking) return *datasetOf(text, {.cost = "y", .weight = "w"});
    return *datasetOf(text, {.weight = "w"});
}

Dataset rescaled(Dataset data, double factor, double offset = 0, double weightFactor = 1) {
    for (double& target : data.targets) target = target * factor + offset;
    for (double& weight : data.weights) weight *= weightFactor;
    return data;
}

/// R² or, in ranking, Spearman.
double heldOutScore(const Model& model, const Dataset& data) {
    const Indices tested = between(trainedCount, rowCount);
    if (data.kind == Kind::Ranking) return monitoredScore(model, data, tested);
    return regressionScores(predictSamples(model, data, tested).values, gather(data.targets, tested)).at(Metric::R2);
}

double scoreOf(const Dataset& data, const ModelSettings& settings) {
    return heldOutScore(*fitModel(data, settings, between(0, trainedCount)), data);
}

/// On ordinary labels XGBoost 1.7 starts from 0.5. Standardised labels and later versions start from the mean.
ModelSettings startingFromMean(ModelSettings settings, const Dataset& data) {
    if (settings.learner != "xgboost" || xgboostMajorVersion() >= 2) return settings;
    const Indices trained = between(0, trainedCount);
    const Scale scale = scaleOf(gather(data.targets, trained), gather(data.weights, trained));
    settings.parameters["base_score"] = formatNumber(scale.centre);
    return settings;
}

} // namespace

class TestScale : public QObject {
    Q_OBJECT
private slots:
    void scalingChangesNoScore_data() {
        QTest::addColumn<QString>("name");
        for (const Learner* learner : learners())
            QTest::newRow(std::string(learner->name).c_str()) << QString::fromUtf8(learner->name);
    }
    void scalingChangesNoScore() {
        QFETCH(QString, name);
        const Learner& learner = learnerNamed(name.toStdString());
        const Kind kind = learner.kinds.front();
        ModelSettings settings{name.toStdString(), 30};
        if (name == "cnn") settings.parameters["image"] = "2x2";
        if (name == "auto") settings.parameters["effort"] = "quick";
        Random random(11, {learner.name.size()});
        const Dataset data = plainData(random.next(), kind);
        const double plain = scoreOf(data, settings);
        const ModelSettings fromMean = startingFromMean(settings, data);
        const double centred = fromMean.parameters == settings.parameters ? plain : scoreOf(data, fromMean);
        QVERIFY(plain > 0.7);
        const auto power = [&](double from, double to) { return std::pow(10, std::lerp(from, to, random.uniform())); };
        const double tolerance = name == "pack-sum" ? 0.03 : 0.01; // Its penalty weighs against the labels' size.
        VERIFY_NEAR(scoreOf(rescaled(data, power(-15, -5)), settings), centred, tolerance);
        VERIFY_NEAR(scoreOf(rescaled(data, power(15, 25)), settings), centred, tolerance);
        if (kind == Kind::Regression)
            VERIFY_NEAR(scoreOf(rescaled(data, 1, power(8, 12)), settings), centred, tolerance);
        VERIFY_NEAR(scoreOf(rescaled(data, 1, 0, power(-12, -2)), settings), plain, 1e-3);
        VERIFY_NEAR(scoreOf(rescaled(data, 1, 0, power(2, 12)), settings), plain, 1e-3);
    }

    void everyLossWithoutAUnitLearnsTinyTargets() {
        const Dataset tiny = rescaled(plainData(1), 1e-9);
        // XGBoost 1.7 fits the absolute error less well in any unit.
        const ModelSettings absolute{"xgboost", 40, {{"objective", "reg:absoluteerror"}}};
        const double ordinary = scoreOf(plainData(1), startingFromMean(absolute, plainData(1)));
        QVERIFY(scoreOf(tiny, absolute) > (xgboostMajorVersion() >= 2 ? 0.9 : ordinary - 0.03));
        for (const char* objective : {"reg:pseudohubererror", "reg:gamma", "reg:tweedie", "count:poisson"})
            QVERIFY2(scoreOf(tiny, {"xgboost", 40, {{"objective", objective}}}) > 0.9, objective);
        QVERIFY(scoreOf(tiny, {"xgboost", 40, {{"early_stopping_rounds", "5"}}}) > 0.9);
    }

    void parametersKeepTheTargetsUnit() {
        const Dataset data = plainData(2);
        const auto predicted = [&](double unit) {
            const Parameters given{{"gamma", formatNumber(50 * unit * unit)},
                                   {"alpha", formatNumber(20 * unit)},
                                   {"base_score", formatNumber(5 * unit)}};
            Numbers values = predictAll(*fitModel(rescaled(data, unit), {"xgboost", 3, given}), *data.table);
            for (double& value : values) value /= unit;
            return values;
        };
        VERIFY_NEAR(predicted(1e-7), predicted(1), 1e-5);
    }

    void ordinaryDataReachesXgboostUntouched() {
        const Dataset data = rescaled(plainData(3), 1, 0, 3);
        Matrix matrix{rowCount, 4};
        for (std::size_t row = 0; row < rowCount; ++row)
            for (const std::size_t column : data.features)
                matrix.values.push_back(float(data.table->columns[column].values[row]));
        const Booster bare = boost(matrix, {data.targets, data.weights}, {.rounds = 10}, {}).booster;
        QCOMPARE(predictAll(*fitModel(data, {"xgboost", 10}), *data.table), bare.predict(matrix).values);
    }

    void savedTreesPredictInTheTargetsUnit() {
        for (const auto& [factor, offset] : {std::pair(1e-9, 0.0), {1e20, 0.0}, {1.0, 1e9}, {1e-33, 0.0}}) {
            const Dataset data = rescaled(plainData(4), factor, offset);
            const SharedModel model = fitModel(data, {"xgboost", 10});
            const Numbers expected = predictAll(*model, *data.table);
            const SharedModel loaded = parseModel(model->serialise(), "model");
            QVERIFY(predictAll(*loaded, *data.table) == expected);
            if (factor < 1e-20) continue; // Such leaves do not fit float32.
            Matrix first{1, 4};
            for (const std::size_t column : data.features)
                first.values.push_back(float(data.table->columns[column].values[0]));
            VERIFY_NEAR(Booster::fromVettedJson(loaded->serialise()).predict(first).values[0] / expected[0], 1.0, 1e-5);
        }
    }

    void equalWeightsAreNoWeights() {
        Dataset data = plainData(5);
        data.weights.assign(rowCount, 2);
        const std::string weighed = fitModel(data, {"xgboost", 5})->serialise();
        data.weights.assign(rowCount, 0);
        VERIFY_CONTAINS(errorOf([&] { return fitModel(data, {"xgboost", 5}); }), "weight 0");
        data.weights.clear();
        QCOMPARE(weighed, fitModel(data, {"xgboost", 5})->serialise());
    }
};

QTEST_APPLESS_MAIN(TestScale)
#include "tst_scale.moc"
