#pragma once

#include "core/base/names.h"
#include "core/data/roles.h"
#include "core/models/parameters.h"

namespace core::networks {

enum class Activation { Relu, Tanh, Sigmoid };
inline constexpr Names<Activation, 3> activationNames{"activation", {"relu", "tanh", "sigmoid"}};

enum class Pooling { Max, Average, None };
inline constexpr Names<Pooling, 3> poolingNames{"pooling", {"max", "average", "none"}};

/// A mistake that is built into a network on purpose, for debug mode to find.
enum class Fault { None, LogOfZero, TransposedWeights };
inline constexpr Names<Fault, 3> faultNames{"fault", {"none", "log_of_zero", "transposed_weights"}};

enum class Method { Adam, Sgd };
inline constexpr Names<Method, 2> methodNames{"optimizer", {"adam", "sgd"}};

/// The layers between the inputs and the outputs: a convolution and a pooling for each of `filters`, then the dense.
struct Architecture {
    Indices image; ///< Height, width and channels; empty without convolutions.
    Indices filters;
    std::size_t kernel = 3;
    Pooling pooling = Pooling::Max;
    Indices hidden;
    Activation activation = Activation::Relu;
    double dropout = 0;
    Fault fault = Fault::None;
};

struct OptimizerSettings {
    Method method = Method::Adam;
    double learningRate = 0;
    bool anneals = true; ///< Whether the rate falls to 0 along half a cosine.
    double momentum = 0;
    double weightDecay = 0;
    std::size_t batchSize = 1;
};

[[nodiscard]] std::vector<ParameterRule> mlpRules(Kind kind);
[[nodiscard]] std::vector<ParameterRule> cnnRules(Kind kind);

/// The given parameters, and the defaults of mlp or cnn for the others.
[[nodiscard]] Parameters networkParameters(const Parameters& given, std::string_view learner);

/// These take what networkParameters gives, once it has passed the rules. They throw InputError for a bad list of
/// sizes.
[[nodiscard]] Architecture architectureOf(const Parameters& parameters);
[[nodiscard]] OptimizerSettings optimizerSettingsOf(const Parameters& parameters);

} // namespace core::networks
