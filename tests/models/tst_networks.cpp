#include "core/models/learner.h"
#include "core/models/model_file.h"
#include "core/models/networks/evaluation.h"
#include "core/models/networks/loss.h"
#include "core/models/networks/network_model.h"
#include "core/models/networks/optimizer.h"
#include "core/tensor/eigen_handler.h"
#include "tests/support/support.h"

#include <fmt/core.h>

#include <barrier>
#include <thread>

using namespace core;
using namespace core::networks;
using namespace test;

namespace {

struct Request {
    std::string learner = "mlp";
    Parameters parameters;
    std::optional<std::size_t> rounds = 3;
    bool debug = false;
};

SharedModel fit(const Dataset& data, IndexSpan samples, const Request& request) {
    Strings warnings;
    const ModelSettings settings =
        resolveSettings(data, {request.learner, request.rounds, request.parameters}, warnings);
    return learnerNamed(request.learner)
        .fit({.data = data, .samples = samples, .settings = settings, .debug = request.debug});
}

SharedModel fit(const Dataset& data, const Request& request) {
    return fit(data, allIndices(data.size()), request);
}

/// Every fifth sample, or all the others.
Indices fifths(const Dataset& data, bool held) {
    Indices samples = allIndices(data.size());
    std::erase_if(samples, [&](std::size_t sample) { return (sample % 5 == 0) != held; });
    return samples;
}

/// Sums over threads, as MPI does over processes.
class ThreadCommunicator final : public Communicator {
public:
    explicit ThreadCommunicator(std::ptrdiff_t members) : m_barrier(members) {}

    void sum(std::span<std::int64_t> values) override {
        for (std::size_t at = 0; at < values.size(); ++at) m_sums.at(at) += values[at];
        m_barrier.arrive_and_wait();
        std::copy_n(m_sums.begin(), values.size(), values.begin());
        m_barrier.arrive_and_wait();
        for (auto& sum : m_sums) sum = 0;
        m_barrier.arrive_and_wait();
    }

private:
    std::barrier<> m_barrier;
    std::array<std::atomic<std::int64_t>, 2> m_sums{};
};

} // namespace

class TestNetworks : public QObject {
    Q_OBJECT

    SharedDataset m_digits = openDataset(examplePath("digits.csv"));
    SharedDataset m_diabetes = openDataset(examplePath("diabetes.csv"));

    static void addLearners() {
        QTest::addColumn<Request>("request");
        QTest::newRow("mlp") << Request{};
        QTest::newRow("mlp, odd sizes") << Request{"mlp", {{"layers", "37,5"}, {"activation", "sigmoid"}}};
        QTest::newRow("cnn") << Request{"cnn", {{"image", "8x8"}}, 1};
        QTest::newRow("cnn, odd sizes") << Request{
            "cnn",
            {{"image", "8x8"}, {"kernel", "2"}, {"filters", "5,3"}, {"pooling", "average"}, {"activation", "tanh"}},
            1};
    }

private slots:
    void gradientsMatchFiniteDifferences_data() {
        QTest::addColumn<Architecture>("architecture");
        QTest::addColumn<int>("outputs");
        QTest::newRow("linear") << Architecture{} << 1;
        QTest::newRow("relu, classes") << Architecture{.hidden = {7, 5}} << 3;
        QTest::newRow("tanh, values") << Architecture{.hidden = {7, 5}, .activation = Activation::Tanh} << 1;
        QTest::newRow("sigmoid, dropout")
            << Architecture{.hidden = {9}, .activation = Activation::Sigmoid, .dropout = 0.3} << 2;
        QTest::newRow("max pooling")
            << Architecture{.image = {5, 4, 2}, .filters = {3, 2}, .hidden = {4}, .activation = Activation::Tanh} << 3;
        QTest::newRow("average pooling, even kernel") << Architecture{.image = {5, 4, 2},
                                                                      .filters = {3, 2},
                                                                      .kernel = 2,
                                                                      .pooling = Pooling::Average,
                                                                      .dropout = 0.2}
                                                      << 1;
    }
    void gradientsMatchFiniteDifferences() {
        QFETCH(Architecture, architecture);
        QFETCH(int, outputs);
        EigenHandler<double> handler(Random(3));
        Network<double> network(handler, architecture, 40, outputs);
        network.initialise();
        // A bias of 0 can leave a rectifier exactly at its kink.
        for (const Tensor<double>& values : network.values()) handler.fillGaussian(0, 0.4, values);
        const Tensor<double> inputs({4, 40});
        handler.fillGaussian(0, 1, inputs);
        const auto labels = handler.createFromHost({{4, 1}, {0, 1, 1, 0}});
        const auto weights = handler.createFromHost({{4, 1}, {1, 0.5, 2, 0.25}});
        Loss<double> loss(handler);
        const auto evaluate = [&] {
            handler = EigenHandler<double>(Random(4)); // The same dropout every time.
            return loss.evaluate(network.forward(inputs, true), labels, weights);
        };
        evaluate();
        network.backward(loss.deltas());

        network.forEachWeights([&](const Weights<double>& state, const std::string&) {
            constexpr double step = 1e-6;
            Numbers slopes;
            for (double& value : std::span(state.values.data(), state.values.size())) {
                const double original = std::exchange(value, value + step);
                const double above = evaluate();
                value = original - step;
                slopes.push_back((above - evaluate()) / (2 * step));
                value = original;
            }
            QVERIFY(rangeOf(state.gradient).magnitude() > 1e-4);
            VERIFY_NEAR(Handler<double>::getHostCopy(state.gradient).values, slopes, 1e-7);
        });
    }

    void optimizersMatchHandCalculation() {
        const auto afterTwoSteps = [](Method method) {
            EigenHandler<float> handler;
            Network<float> network(handler, {}, 1, 1);
            network.initialise();
            Optimizer optimizer(handler, network, {method, 0.1, false, 0.9});
            for (const double gradient : {2, -1}) {
                network.forEachWeights([&](auto& weights, auto&) { handler.fill(weights.gradient, gradient); });
                optimizer.step(0);
            }
            return double(network.values().back().at(0)); // The bias, which starts at 0.
        };
        VERIFY_NEAR(afterTwoSteps(Method::Sgd), -0.1 * 2 - 0.1 * (0.9 * 2 - 1), 1e-6);
        VERIFY_NEAR(afterTwoSteps(Method::Adam), -0.1 - 0.1 * (0.8 / 1.9) / std::sqrt(4.996 / 1.999), 1e-6);
    }

    void learnsValuesInTheirOwnUnits() {
        const Indices held = fifths(*m_diabetes, true);
        const SharedModel model = fit(*m_diabetes, fifths(*m_diabetes, false), {.rounds = {}});
        // Guessing the mean gives 77, and least squares 53.
        const double error = monitoredScore(*model, *m_diabetes, held);
        QVERIFY2(error < 60, fmt::format("{}", error).c_str());
    }

    void ranksTheTrialsOfALog() {
        const SharedDataset log = openDataset(examplePath("matmul_cpu.json.gz"));
        const double score = monitoredScore(*fit(*log, fifths(*log, false), {.rounds = {}}), *log, fifths(*log, true));
        QVERIFY2(score > 0.8, fmt::format("{}", score).c_str());
    }

    void learnsFromCategoriesAndFromWhatIsMissing() {
        std::string csv = "colour,size,y\n";
        for (int row = 0; row < 60; ++row) csv += "red,1,no\nblue,,yes\nblue,1,no\ngreen,1,yes\n";
        const SharedDataset data = datasetOf(csv);
        const Numbers predicted = predictSamples(*fit(*data, {.rounds = 20}), *data, allIndices(4)).values;
        VERIFY_NEAR(predicted, (Numbers{0, 1, 0, 1}), 0.02);
    }

    void seesNothingOfHeldOutRows() {
        const std::string training = "x,y\n1,0.5\n2,1.5\n,2.5\n4,3.5\n";
        QCOMPARE(fit(*datasetOf(training + "9,1.5\n"), allIndices(4), {})->serialise(),
                 fit(*datasetOf(training + "-1e9,7e7\n"), allIndices(4), {})->serialise());
    }

    void weightsCount() {
        const SharedDataset data = datasetOf("x,w,y\n1,3,0.5\n1,1,4.5\n2,0,99.5\n", {.weight = "w"});
        const SharedModel model = fit(*data, {"mlp", {{"dropout", "0"}, {"learning_rate", "0.03"}}, 300});
        VERIFY_NEAR(predictSamples(*model, *data, Indices{0}).values, 1.5, 1e-3);
    }

    void debugModeGivesTheSameBits_data() { addLearners(); }
    void debugModeGivesTheSameBits() {
        QFETCH(Request, request);
        const Indices samples = allIndices(300);
        const SharedModel plain = fit(*m_digits, samples, request);
        request.debug = true;
        const SharedModel checked = fit(*m_digits, samples, request);
        QVERIFY(plain->serialise() == checked->serialise());
        QVERIFY(predictSamples(*plain, *m_digits, samples).values ==
                predictSamples(*checked, *m_digits, samples).values);
    }

    void aLoadedModelPredictsEachRowAlikeAmongAnyOthers_data() { addLearners(); }
    void aLoadedModelPredictsEachRowAlikeAmongAnyOthers() {
        QFETCH(Request, request);
        const SharedModel model = fit(*m_digits, allIndices(300), request);
        const SharedModel loaded = parseModel(model->serialise(), "saved");
        QVERIFY(loaded->serialise() == model->serialise());
        const Predictions together = predictSamples(*model, *m_digits, allIndices(70));
        for (std::size_t row = 0; row < together.rows(); ++row)
            QVERIFY(std::ranges::equal(predictSamples(*loaded, *m_digits, Indices{row}).values, together.row(row)));
    }

    void refusesADamagedFile() {
        const Json saved = Json::parse(fit(*m_diabetes, {"mlp", {{"layers", "3"}}})->serialise());
        const auto errorWith = [&](const char* pointer, const Json& value) {
            Json changed = saved;
            changed.at(Json::json_pointer(pointer)) = value;
            return errorOf([&] { return parseModel(changed.dump(), "m.json"); });
        };
        VERIFY_CONTAINS(errorWith("/body/weights/0/values/0", 0.5), "changed since it was saved");
        VERIFY_CONTAINS(errorWith("/body/weights/0/values/0", 1e300), "not finite");
        VERIFY_CONTAINS(errorWith("/body/parameters/layers", "4"), "do not match");
        VERIFY_CONTAINS(errorWith("/body/features/inputs/0/column", 10), "has no column");
    }

    void unevenShardsGiveTheExactAccuracy() {
        const SharedModel model = fit(*m_digits, fifths(*m_digits, false), {.rounds = 1});
        const Indices held = fifths(*m_digits, true);
        const Predictions predicted = predictSamples(*model, *m_digits, held);
        std::int64_t correct = 0;
        for (std::size_t at = 0; at < held.size(); ++at)
            correct += double(predicted.vote(at)) == m_digits->targets[held[at]] ? 1 : 0;

        const IndexSpan all(held);
        const std::array shards{all.first(7), all.subspan(7, 0), all.subspan(7)};
        ThreadCommunicator devices(shards.size());
        std::array<AccuracyCounts, 3> counts;
        std::vector<std::jthread> members;
        members.reserve(shards.size());
        for (std::size_t member = 0; member < shards.size(); ++member)
            members.emplace_back([&, member] {
                counts[member] = evaluateShard(*model, *m_digits, shards[member], devices, 50).counts();
            });
        members.clear();
        for (const AccuracyCounts& found : counts) {
            QCOMPARE(found.correct, correct);
            QCOMPARE(found.total, 360);
        }
    }

    void explainsBadSettings_data() {
        QTest::addColumn<Request>("request");
        QTest::addColumn<std::string>("message");
        const auto row = [](const char* message, const Request& request) {
            QTest::newRow(message) << request << std::string(message);
        };
        row("such as 64,32", {"mlp", {{"layers", "64,,2"}}});
        row("limit of 50,000,000 weights", {"mlp", {{"layers", "60000,60000"}}});
        row("(--image), such as the parameter image=8x8", {"cnn"});
        row("such as 32x32x3", {"cnn", {{"image", "8"}}});
        row("has 64 features", {"cnn", {{"image", "8x7"}}});
    }
    void explainsBadSettings() {
        QFETCH(Request, request);
        QFETCH(std::string, message);
        VERIFY_CONTAINS(errorOf([&] { return fit(*m_digits, request); }), message);
    }
};

QTEST_APPLESS_MAIN(TestNetworks)
#include "tst_networks.moc"
