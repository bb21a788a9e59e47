// What every learner promises, and the files of models.

#include "core/metrics/statistics.h"
#include "core/models/model_file.h"
#include "core/models/model_json.h"
#include "core/models/trees/booster.h"
#include "tests/models/fitting.h"

#include <fmt/core.h>

#include <thread>

using namespace core;
using namespace test;

namespace {

constexpr std::size_t trainingRows = 90;

/// Four features and a label of the kind. In ranking there are two tasks, and some trials fail.
SharedDataset dataFor(Kind kind, bool withText) {
    const auto line = [&](std::size_t row, Random& random) {
        const std::size_t a = 1 + random.below(8);
        const std::size_t b = 1 + random.below(8);
        const double c = double(random.below(100)) / 8;
        const double value = double(a * b) + c + double(row % 3) + 0.25;
        std::string label = fmt::format("{}", value);
        if (hasClasses(kind)) label = value < 20 ? "low" : value < 35 && kind == Kind::Multiclass ? "mid" : "\"hö\\\"";
        if (kind == Kind::Ranking) label = fmt::format("{},task {}", a + b > 13 ? "" : label, row % 2);
        return fmt::format("{},{},{}{}{},{}", a, b, row % 11 == 0 ? "" : fmt::format("{}", c), withText ? ",é" : ",",
                           row % 3, label);
    };
    if (kind != Kind::Ranking) return datasetOf(madeUpText("a,b,c,d,y", 120, line), {.kind = kind});
    return datasetOf(madeUpText("a,b,c,d,y,task", 120, line), {.cost = "y", .task = "task"});
}

struct Case {
    SharedDataset data;
    ModelSettings settings;

    [[nodiscard]] SharedModel fit(const Control& control = {}) const {
        return fitModel(*data, settings, between(0, trainingRows), control);
    }
};

Case caseFor(const Learner& learner, Kind kind, std::size_t rounds = 6) {
    const bool takesImages = std::ranges::count(learner.rules(kind), "image", &ParameterRule::name) > 0;
    Case given{dataFor(kind, !takesImages)};
    given.settings.learner = learner.name;
    if (learner.hasRounds()) given.settings.rounds = rounds;
    if (takesImages) given.settings.parameters["image"] = "2x2";
    if (learner.name == "auto") given.settings.parameters["effort"] = "quick";
    return given;
}

void addEveryLearner() {
    QTest::addColumn<QString>("learner");
    QTest::addColumn<int>("kind");
    for (const Learner* learner : learners())
        for (const Kind kind : learner->kinds)
            QTest::newRow(fmt::format("{} {}", learner->name, kindNames(kind)).c_str())
                << QString::fromUtf8(learner->name) << int(kind);
}

Case currentCase(std::size_t rounds = 6) {
    QFETCH(QString, learner);
    QFETCH(int, kind);
    return caseFor(learnerNamed(learner.toStdString()), Kind(kind), rounds);
}

/// Whether the bytes were refused. What loads must give every row its outputs, or refuse the table.
bool isRefused(const std::string& bytes, const Table& table) {
    try {
        const SharedModel model = parseModel(bytes, "damaged.json");
        if (predictAll(*model, table).size() != table.rows() * model->card().outputs().size())
            QTest::qFail("A damaged model loaded, and gave the wrong number of predictions.", __FILE__, __LINE__);
        return false;
    } catch (const InputError&) {
        return true;
    }
}

/// Replaces one number in the text, or one byte, or drops a stretch.
std::string damaged(std::string text, Random& random) {
    const Strings numbers{"-1", "0", "1", "2", "7", "-5", "99999", "2147483647", "4294967296", "1e39", "0.5", "null"};
    const std::size_t at = random.below(text.size());
    const std::size_t digit = text.find_first_of("0123456789", at);
    const std::size_t way = random.below(8);
    if (way == 0) return text.erase(at, random.below(12));
    if (way == 1 || digit == std::string::npos) return text.replace(at, 1, 1, char(random.below(256)));
    return text.replace(digit, text.find_first_not_of("0123456789.eE-", digit) - digit,
                        numbers[random.below(numbers.size())]);
}

/// Where the members of all objects are, looking at only the first item of each list.
void findMembers(const Json& value, const Json::json_pointer& place, std::vector<Json::json_pointer>& members) {
    if (value.is_array() && !value.empty()) findMembers(value[0], place / 0, members);
    if (!value.is_object()) return;
    for (const auto& member : value.items()) {
        members.push_back(place / member.key());
        findMembers(member.value(), place / member.key(), members);
    }
}

} // namespace

class TestLearners : public QObject {
    Q_OBJECT
private slots:
    void heldOutRowsChangeNothing_data() { addEveryLearner(); }
    void heldOutRowsChangeNothing() {
        Case given = currentCase();
        const SharedTable table = given.data->table;
        const Numbers expected = predictAll(*given.fit(), *table);
        QVERIFY(!allEqual(expected));
        requireFinite({expected});

        Dataset changed = *given.data;
        Table changedTable = *table;
        for (std::size_t row = trainingRows; row < changed.size(); ++row) {
            double& target = changed.targets[row];
            target = hasClasses(changed.kind) ? double(target == 0) : row % 5 == 0 ? 1e-3 : double(row) * 100;
            changedTable.columns[table->require("y")].values[row] = target;
            changedTable.columns[table->require("a")].values[row] = double(row) * 1000;
        }
        changed.table = std::make_shared<const Table>(changedTable);
        given.data = std::make_shared<const Dataset>(changed);
        QCOMPARE(predictAll(*given.fit(), *table), expected);
    }

    void reloadedModelPredictsTheSameBits_data() { addEveryLearner(); }
    void reloadedModelPredictsTheSameBits() {
        const Case given = currentCase();
        const Scratch scratch;
        const SharedModel model = given.fit();
        saveModel(*model, scratch.path("model"));
        const SharedModel loaded = loadModel(scratch.path("model"));
        const Numbers expected = predictAll(*model, *given.data->table);
        QCOMPARE(predictAll(*loaded, *given.data->table), expected);
        QCOMPARE(predictAll(*parseModel(loaded->serialise(), "again"), *given.data->table), expected);
        QCOMPARE(loaded->card().learner, given.settings.learner);
        QCOMPARE(loaded->card().classes, given.data->classes);
        QCOMPARE(loaded->card().roundsKept, model->card().roundsKept);
    }

    void threadsChangeNothing_data() { addEveryLearner(); }
    void threadsChangeNothing() {
        const Case given = currentCase();
        const SharedModel model = given.fit({.threads = 3});
        QCOMPARE(model->serialise(), given.fit()->serialise());
        std::array<Numbers, 3> predicted;
        {
            std::vector<std::jthread> threads;
            threads.reserve(predicted.size());
            for (Numbers& own : predicted) threads.emplace_back([&] { own = predictAll(*model, *given.data->table); });
        }
        for (const Numbers& own : predicted) QCOMPARE(own, predictAll(*model, *given.data->table));
    }

    void columnsAreMatchedByName_data() { addEveryLearner(); }
    void columnsAreMatchedByName() {
        const Case given = currentCase();
        const SharedModel model = given.fit();
        Table other = *given.data->table;
        other.columns.erase(other.columns.begin() + std::ptrdiff_t(other.require("y")));
        other.columns[0].name = "A";
        other.columns.push_back({"extra", ColumnType::Number, Numbers(other.rows(), infinity)});
        std::ranges::reverse(other.columns);
        QCOMPARE(predictAll(*model, other), predictAll(*model, *given.data->table));
        QVERIFY(model->predict(other, {}).values.empty());
        other.columns[other.require("c")].values[3] = infinity;
        VERIFY_CONTAINS(errorOf<std::exception>([&] { return model->check(other); }), "line 5");
        other.columns[other.require("b")].name = "renamed";
        VERIFY_CONTAINS(errorOf([&] { return model->check(other); }), "column \"b\"");
    }

    void reportsEveryRoundAndStops_data() { addEveryLearner(); }
    void reportsEveryRoundAndStops() {
        const Case given = currentCase();
        Numbers progress;
        Indices rounds;
        const Indices samples = between(0, trainingRows);
        Training training{*given.data, samples, given.settings};
        training.control.progress = [&](double done) { progress.push_back(done); };
        training.observe = [&](std::size_t done, const Model& model) {
            if (std::isfinite(predictSamples(model, *given.data, samples).values[0])) rounds.push_back(done);
        };
        const Learner& learner = learnerNamed(given.settings.learner);
        const SharedModel model = learner.fit(training);
        QCOMPARE(rounds, between(1, model->card().roundsRun + 1));
        QVERIFY(std::ranges::is_sorted(progress) && progress.front() >= 0 && progress.back() <= 1);
        training.observe = {};
        QCOMPARE(learner.fit(training)->serialise(), model->serialise());

        std::stop_source source;
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 (void)given.fit({source.get_token(), [&](double) { source.request_stop(); }}));
    }

    void defaultsAreThoseThatTheRulesGive_data() { addEveryLearner(); }
    void defaultsAreThoseThatTheRulesGive() {
        Case given = currentCase(2);
        const Numbers expected = predictAll(*given.fit(), *given.data->table);
        for (const ParameterRule& rule : learnerNamed(given.settings.learner).rules(given.data->kind)) {
            QVERIFY2(!rule.help.empty(), std::string(rule.name).c_str());
            if (!rule.defaultValue.empty() && rule.name != "validation_fraction")
                given.settings.parameters.emplace(rule.aliases.empty() ? std::string(rule.name) : rule.aliases.back(),
                                                  rule.defaultValue);
        }
        QCOMPARE(predictAll(*given.fit(), *given.data->table), expected);
    }

    void oneSampleIsEnough_data() { addEveryLearner(); }
    void oneSampleIsEnough() {
        const Case given = currentCase();
        const SharedModel model = parseModel(fitModel(*given.data, given.settings, {0})->serialise(), "model");
        for (const double value : predictAll(*model, *given.data->table)) QVERIFY(std::isfinite(value));
    }

    void damagedFilesNeverCrash_data() { addEveryLearner(); }
    void damagedFilesNeverCrash() {
        const Case given = currentCase(2);
        const std::string bytes = fitModel(*given.data, given.settings, between(0, 30))->serialise();
        Random random(5);
        for (int cut = 0; cut < 20; ++cut)
            QVERIFY(isRefused(bytes.substr(0, random.below(bytes.size() - 1)), *given.data->table));
        int refused = 0;
        const int attempts = std::max(40, qEnvironmentVariableIntValue("FOLDSIGHT_DAMAGED_MODELS"));
        for (int attempt = 0; attempt < attempts; ++attempt)
            refused += isRefused(damaged(bytes, random), *given.data->table) ? 1 : 0;
        QVERIFY(refused > 0);
    }

    void absentPartsNeverCrash() {
        for (const Learner* learner : learners()) {
            const Case given = caseFor(*learner, learner->kinds.back(), 1);
            const Json model = parseModelJson(fitModel(*given.data, given.settings, between(0, 12))->serialise());
            std::vector<Json::json_pointer> members;
            findMembers(model, Json::json_pointer(), members);
            std::size_t refused = 0;
            for (const Json::json_pointer& member : members) {
                Json lacking = model;
                lacking[member.parent_pointer()].erase(member.back());
                refused += isRefused(lacking.dump(), *given.data->table) ? 1 : 0;
            }
            QVERIFY(refused > members.size() / 2);
        }
    }

    void badIndicesAreRefused_data() {
        QTest::addColumn<QString>("list");
        QTest::addColumn<int>("value");
        QTest::newRow("a child beyond the tree") << "left_children" << 5000;
        QTest::newRow("a loop") << "left_children" << 0;
        QTest::newRow("half a leaf") << "right_children" << -1;
        QTest::newRow("a feature that is not there") << "split_indices" << 4;
        QTest::newRow("a split on categories without any") << "split_type" << 1;
    }
    void badIndicesAreRefused() {
        QFETCH(QString, list);
        QFETCH(int, value);
        Json model = parseModelJson(caseFor(learnerNamed("xgboost"), Kind::Regression).fit()->serialise());
        QVERIFY(parseModel(model.dump(), "model.json"));
        model["learner"]["gradient_booster"]["model"]["trees"][0][list.toStdString()][0] = value;
        VERIFY_CONTAINS(errorOf([&] { return parseModel(model.dump(), "model.json"); }),
                        "model.json: the model cannot");
    }

    void foreignFilesAreRefused() {
        const Strings files{"",
                            "{}",
                            "[1]",
                            "a,b\n1,2\n",
                            "binf\1\2",
                            "\x80\4\x95",
                            R"({"format": 3})",
                            "{L\x7f\xff",
                            R"({"learner": [], "version": [1, 7, 4]})",
                            "{\"a\":" + std::string(100000, '[')};
        for (const std::string& bytes : files)
            VERIFY_CONTAINS(errorOf([&] { return parseModel(bytes, "file"); }), "train it again");
        const std::string newer = R"({"format": "foldsight-model", "version": 1000})";
        VERIFY_CONTAINS(errorOf([&] { return parseModel(newer, "file"); }), "newer Foldsight");
        VERIFY_CONTAINS(errorOf([] { return loadModel(Scratch().path("absent")); }), "cannot be read");
        VERIFY_CONTAINS(errorOf([] { return loadModel(fixturePath("")); }), "cannot be read");
    }

    /// Models that Python trained, and models of ours that Python loaded: see fixtures/make.py.
    void agreesWithPython_data() {
        QTest::addColumn<QString>("name");
        const Json expected = Json::parse(readFile(fixturePath("expected.json")));
        for (const auto& item : expected.items()) QTest::newRow(item.key().c_str()) << item.key().c_str();
    }
    void agreesWithPython() {
        QFETCH(QString, name);
        const std::string bytes = readFile(fixturePath(name.toStdString()));
        if (xgboostMajorVersion() < 3 && !name.startsWith("python1")) {
            VERIFY_CONTAINS(errorOf([&] { return parseModel(bytes, "model"); }), "XGBoost 3 saved it");
            return;
        }
        const auto table = tableOf(readFile(fixturePath(name.contains("unnamed") ? "numbers.csv" : "table.csv")));
        const Numbers expected = numbersIn(Json::parse(readFile(fixturePath("expected.json")))[name.toStdString()]);
        const SharedModel model = parseModel(bytes, "model");
        VERIFY_NEAR(predictAll(*model, *table), expected, 1e-6);
        VERIFY_NEAR(predictAll(*parseModel(model->serialise(), "saved again"), *table), expected, 1e-6);
        Random random(6);
        for (int attempt = 0; attempt < 40; ++attempt) {
            QVERIFY(isRefused(bytes.substr(0, random.below(bytes.size() - 1)), *table));
            (void)isRefused(damaged(bytes, random), *table);
        }
    }

    void xgboostItselfReadsOurTreeModels() {
        const Case given = caseFor(learnerNamed("xgboost"), Kind::Multiclass);
        const SharedModel model = given.fit();
        const Booster plain = Booster::fromVettedJson(model->serialise());
        const auto table = tableOf("a,b,c,d\n3,7,0.5,é2\n");
        QCOMPARE(plain.predict({1, 4, {3, 7, 0.5, 2}}).values, predictAll(*model, *table));
        const Json saved = parseModelJson(model->serialise());
        const Json ours = Json::parse(saved["learner"]["attributes"]["foldsight"].get<std::string>());
        QCOMPARE(ours["classes"].get<Strings>(), (Strings{"hö\\", "low", "mid"}));
        QCOMPARE(ours["body"]["columns"][3]["categories"].get<Strings>(), (Strings{"é0", "é1", "é2"}));
    }
};

QTEST_APPLESS_MAIN(TestLearners)
#include "tst_learners.moc"
