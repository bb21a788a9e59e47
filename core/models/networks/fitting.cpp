#include "core/models/networks/fitting.h"

#include "core/base/random.h"
#include "core/metrics/accuracy.h"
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

/// The rows to learn from. Each row of a block has the block's label and weight, and one that weighs 0 is left out.
struct Examples {
    Indices rows;
    Numbers labels;  ///< Class indices, or standardised.
    Numbers weights; ///< Their mean is 1.
    Scale target;
};

Examples examplesOf(const Training& training) {
    const Dataset& data = training.data;
    const Numbers labels = training.labels();
    Examples examples;
    ScaleFitter labelScale;
    ScaleFitter weightScale;
    for (std::size_t position = 0; position < labels.size(); ++position) {
        const std::size_t sample = training.samples[position];
        const double weight = data.weights.empty() ? 1 : data.weights[sample];
        if (weight == 0) continue;
        for (const std::size_t row : data.rowsOf(sample)) {
            examples.rows.push_back(row);
            labelScale.add(examples.labels.emplace_back(labels[position]));
            weightScale.add(examples.weights.emplace_back(weight));
        }
    }
    if (examples.rows.empty()) throw InputError("Every training row has the weight 0. Check the weights (⟦weight⟧).");
    for (double& weight : examples.weights) weight /= weightScale.scale().centre;
    if (hasClasses(data.kind)) return examples;
    examples.target = labelScale.scale();
    for (double& label : examples.labels) label = examples.target.standardise(label);
    return examples;
}

NetworkState untrained(const Training& training, const Examples& examples) {
    Parameters parameters = networkParameters(training.settings.parameters, training.settings.learner);
    // Knobs are mostly sizes, whose ratios matter more than their differences.
    parameters.emplace("scaling", training.data.isTrialLog() ? "log" : "standard");
    auto inputs = std::make_shared<const Inputs>(training.data, examples.rows, parameters.at("scaling") == "log",
                                                 parameters.contains("image"));
    return {std::move(parameters), std::move(inputs), examples.target};
}

class Fitting {
public:
    explicit Fitting(const Training& training)
        : m_training(training),
          m_card(training.card()),
          m_examples(examplesOf(training)),
          m_state(untrained(training, m_examples)),
          m_settings(optimizerSettingsOf(m_state.parameters)),
          m_batchSize(std::min(m_settings.batchSize, m_examples.rows.size())),
          m_handler(makeHandler(training.debug, training.seed)),
          m_network(*m_handler, architectureOf(m_state.parameters), m_state.inputs->size(), outputCount(m_card)),
          m_loss(*m_handler),
          m_features(m_state.inputs->read(*training.data.table, m_examples.rows)) {
        m_network.requireRoomFor(m_batchSize);
    }

    SharedModel run() {
        m_network.initialise();
        m_state.weights = m_network.values();
        Optimizer optimizer(*m_handler, m_network, m_settings);
        Indices order = allIndices(m_examples.rows.size());
        const std::size_t rounds = m_card.roundsRun;
        std::vector<Epoch> epochs;
        for (std::size_t round = 0; round < rounds; ++round) {
            m_handler->whereabouts.round = round;
            Random(m_training.seed, {round}).shuffle(order);
            epochs.push_back(epoch(order, optimizer));
            if (!std::ranges::all_of(m_state.weights, Handler<float>::isFullyFinite)) diverged();
            if (m_training.observe) m_training.observe(round + 1, NetworkModel(m_card, m_state, m_training.debug));
            m_training.control.report(double(round + 1) / double(rounds));
        }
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
        m_state.inputs->fill(m_host, m_features, batch);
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
    HostArray m_host;
    Tensor<float> m_inputs;
    Tensor<float> m_labels;
    Tensor<float> m_weights;
};

} // namespace

SharedModel fitNetwork(const Training& training) {
    try {
        return Fitting(training).run();
    } catch (CheckFailure& failure) {
        if (!training.debug)
            throw RunError(fmt::format("{} Use debug mode (⟦debug⟧) to find the layer.", failure.what()));
        if (failure.finding.stage.empty()) failure.finding.stage = "training";
        throw;
    }
}

} // namespace core::networks
