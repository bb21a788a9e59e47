#include "core/models/networks/fitting.h"

#include "core/base/random.h"
#include "core/metrics/accuracy.h"
#include "core/models/calibration.h"
#include "core/models/early_stopping.h"
#include "core/models/examples.h"
#include "core/models/networks/loss.h"
#include "core/models/networks/network_model.h"
#include "core/models/networks/optimizer.h"

#include <fmt/core.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace core::networks {
namespace {

/// While it lives, results too small for a normal float are 0 on this thread. The optimizer's memory of a unit that
/// has gone quiet fades into that range and stays there, and x86 processors are slow on it.
class FlushToZero {
#ifdef __SSE__
public:
    FlushToZero() { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); }
    FlushToZero(const FlushToZero&) = delete;
    FlushToZero& operator=(const FlushToZero&) = delete;
    ~FlushToZero() { _MM_SET_FLUSH_ZERO_MODE(m_before); }

private:
    unsigned m_before = _MM_GET_FLUSH_ZERO_MODE();
#endif
};

bool calibrates(const Parameters& parameters) {
    return textOr(parameters, "calibration", "none") != "none";
}

/// Scores a network on the samples that were set aside, after calibrating it on them if that is on.
class Judge {
public:
    struct Result {
        double loss = undefined;
        double temperature = 1;
    };

    Judge(const Training& training, const Inputs& inputs)
        : m_data(training.data),
          m_samples(training.validation),
          m_calibrates(calibrates(training.settings.parameters)),
          m_examples(Examples::of(training.on(m_samples))),
          m_features(inputs.read(*m_data.table, m_examples.rows)) {}

    [[nodiscard]] Result operator()(const NetworkModel& model) const {
        Predictions predicted = model.logits(m_features);
        const double temperature = m_calibrates ? fitTemperature(predicted, m_examples.labels, m_examples.weights) : 1;
        if (hasClasses(m_data.kind)) predicted = probabilitiesOf(predicted, temperature);
        return {validationLoss(reduceBlocks(std::move(predicted), m_data, m_samples, false), m_data, m_samples),
                temperature};
    }

private:
    const Dataset& m_data;
    IndexSpan m_samples; ///< None weighs 0.
    bool m_calibrates;
    Examples m_examples;
    Matrix m_features;
};

/// A copy whose output layer, which has the last two tensors, divides the logits by the temperature.
std::vector<Tensor<float>> snapshotOf(const std::vector<Tensor<float>>& weights, double temperature) {
    std::vector<Tensor<float>> copies;
    copies.reserve(weights.size());
    for (const Tensor<float>& tensor : weights) copies.push_back(tensor.clone());
    for (const Tensor<float>& tensor : std::span(copies).last(2))
        for (float& value : std::span(tensor.data(), tensor.size())) value /= float(temperature);
    return copies;
}

NetworkState untrained(const Training& training, const Examples& examples) {
    Parameters parameters = networkParameters(training.settings.parameters, training.settings.learner);
    // Knobs are mostly sizes, whose ratios matter more than their differences.
    parameters.emplace("scaling", training.data.isTrialLog() ? "log" : "standard");
    const InputOptions options{.scaling = scalingNames.parse(parameters.at("scaling")),
                               .bins = std::size_t(numberOr(parameters, "bins", 0)),
                               .arePixels = parameters.contains("image")};
    auto inputs = std::make_shared<const Inputs>(training.data, examples.rows, options);
    return {std::move(parameters), std::move(inputs), examples.target};
}

class Fitting {
public:
    explicit Fitting(const Training& training)
        : m_training(training),
          m_card(training.card()),
          m_examples(Examples::of(training)),
          m_state(untrained(training, m_examples)),
          m_settings(optimizerSettingsOf(m_state.parameters)),
          m_batchSize(std::min(m_settings.batchSize, m_examples.rows.size())),
          m_handler(makeHandler(training.debug, training.seed)),
          m_network(*m_handler, architectureOf(m_state.parameters), m_state.inputs->size(), outputCount(m_card)),
          m_loss(*m_handler),
          m_features(m_state.inputs->read(*training.data.table, m_examples.rows)) {
        m_network.requireRoomFor(m_batchSize);
        constexpr std::size_t mostInputsKept = 2'000'000;
        if (m_features.rows * m_state.inputs->size() <= mostInputsKept)
            fillBatch(m_allInputs, *m_state.inputs, m_features, allIndices(m_features.rows));
    }

    SharedModel run() {
        m_network.initialise();
        m_state.weights = m_network.values();
        Optimizer optimizer(*m_handler, m_network, m_settings);
        Indices order = allIndices(m_examples.rows.size());
        const std::size_t rounds = m_card.roundsRun;
        const auto patience = std::size_t(numberOr(m_state.parameters, "early_stopping_rounds", 0));
        std::optional<Judge> judge;
        if (setsRowsAside(m_training.settings.parameters)) judge.emplace(m_training, *m_state.inputs);
        EarlyStopping stopping(patience);
        std::vector<Tensor<float>> kept = m_state.weights;
        std::vector<Epoch> epochs;
        for (bool goOn = true; goOn && epochs.size() < rounds;) {
            const std::size_t round = epochs.size();
            m_handler->whereabouts.round = round;
            Random(m_training.seed, {round}).shuffle(order);
            epochs.push_back(epoch(order, optimizer));
            if (!std::ranges::all_of(m_state.weights, Handler<float>::isFullyFinite)) diverged();
            if (judge && (patience > 0 || round + 1 == rounds)) {
                const Judge::Result result = (*judge)(NetworkModel(m_card, m_state, m_training.debug));
                if (patience > 0) goOn = stopping.record(-result.loss);
                if (patience == 0 || stopping.bestRound() == round)
                    kept = snapshotOf(m_state.weights, result.temperature);
            }
            if (m_training.observe) m_training.observe(round + 1, NetworkModel(m_card, m_state, m_training.debug));
            m_training.control.report(double(round + 1) / double(rounds));
        }
        m_card.roundsRun = epochs.size();
        m_card.roundsKept = patience > 0 ? stopping.bestRound() + 1 : rounds;
        m_card.roundScores = stopping.scores();
        m_state.weights = std::move(kept);
        m_state.epochs = std::move(epochs);
        return std::make_shared<NetworkModel>(m_card, m_state, m_training.debug);
    }

private:
    Epoch epoch(IndexSpan order, Optimizer& optimizer) {
        [[maybe_unused]] const FlushToZero flush;
        const std::size_t batches = (order.size() + m_batchSize - 1) / m_batchSize;
        std::size_t& step = m_handler->whereabouts.step;
        Accuracy accuracy;
        double loss = 0;
        for (std::size_t first = 0; first < order.size(); first += m_batchSize, ++step) {
            m_training.control.check();
            loss += learn(order.subspan(first, std::min(m_batchSize, order.size() - first)), accuracy);
            optimizer.step(double(step) / double(batches) / double(m_card.roundsRun));
        }
        return {loss * double(m_batchSize) / double(order.size()),
                hasClasses(m_card.kind) ? std::optional(accuracy.evaluate()) : std::nullopt};
    }

    /// Sets the gradients for one batch, and returns its loss.
    double learn(IndexSpan batch, Accuracy& accuracy) {
        m_handler->whereabouts.layer = "input";
        fillInputs(batch);
        const HostArray labels{{batch.size(), 1}, gather(m_examples.labels, batch)};
        upload(m_inputs, m_host);
        upload(m_labels, labels);
        upload(m_weights, {labels.shape, gather(m_examples.weights, batch)});
        // A short last batch is divided by the full size too, so that its rows count no more than the others.
        m_handler->multSt(1 / double(m_batchSize), m_weights, m_weights);

        const Tensor<float>& outputs = m_network.forward(m_inputs, true);
        const double loss = m_loss.evaluate(outputs, m_labels, m_weights);
        if (!std::isfinite(loss)) diverged();
        if (hasClasses(m_card.kind)) {
            const Predictions scores{Handler<float>::getHostCopy(outputs).values, outputCount(m_card)};
            accuracy.update(countStep(scores, labels.values, m_devices));
        }
        m_network.backward(m_loss.deltas());
        return loss;
    }

    void fillInputs(IndexSpan batch) {
        if (m_allInputs.values.empty()) return fillBatch(m_host, *m_state.inputs, m_features, batch);
        const std::size_t width = m_state.inputs->size();
        m_host.shape = {batch.size(), width};
        m_host.values.clear();
        for (const std::size_t row : batch)
            append(m_host.values, NumberSpan(m_allInputs.values).subspan(row * width, width));
    }

    void upload(Tensor<float>& tensor, const HostArray& array) {
        m_handler->setFromHost(resized(tensor, array.shape), array);
    }

    [[noreturn]] void diverged() const {
        throw RunError(fmt::format("The network diverged in epoch {}: its numbers are no longer finite. Lower "
                                   "learning_rate, or use debug mode (⟦debug⟧) to find where it began.",
                                   *m_handler->whereabouts.round + 1));
    }

    const Training& m_training;
    ModelCard m_card;
    Examples m_examples;
    NetworkState m_state;
    OptimizerSettings m_settings;
    std::size_t m_batchSize;
    std::unique_ptr<Handler<float>> m_handler;
    Network<float> m_network;
    Loss<float> m_loss;
    Matrix m_features;
    SoloCommunicator m_devices;
    HostArray m_allInputs; ///< Of a small table, so that they are made once and not in every epoch.
    HostArray m_host;
    Tensor<float> m_inputs;
    Tensor<float> m_labels;
    Tensor<float> m_weights;
};

} // namespace

bool setsRowsAside(const Parameters& parameters) {
    return parameters.contains("early_stopping_rounds") || calibrates(parameters);
}

SharedModel fitNetwork(const Training& training) {
    try {
        if (!setsRowsAside(training.settings.parameters)) return Fitting(training).run();
        const Fold fold = training.setAside(numberOr(training.parameters(), "validation_fraction", 0));
        Training divided = training.on(fold.training);
        divided.validation = fold.test;
        return Fitting(divided).run();
    } catch (CheckFailure& failure) {
        if (!training.debug)
            throw RunError(fmt::format("{} Use debug mode (⟦debug⟧) to find the layer.", failure.what()));
        if (failure.finding.stage.empty()) failure.finding.stage = "training";
        throw;
    }
}

} // namespace core::networks
