#include "core/models/networks/design.h"

#include "core/models/early_stopping.h"
#include "core/models/inputs.h"

#include <fmt/core.h>

#include <cmath>

namespace core::networks {
namespace {

constexpr std::size_t mostLayers = 32;
constexpr std::size_t largestSize = 65'536;

/// Reads "128,64" or "8x8". Gives nothing for other text.
Indices sizesIn(std::string_view text) {
    Indices sizes;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find_first_of(",xX", start), text.size());
        const double size = parsePlainNumber(trimmed(text.substr(start, end - start))).value_or(0);
        if (!(size >= 1 && size <= largestSize) || size != std::trunc(size)) return {};
        sizes.push_back(std::size_t(size));
        start = end + 1;
    }
    return sizes;
}

Indices layersOf(const Parameters& parameters, const std::string& name) {
    const std::string text = textOr(parameters, name, "none");
    Indices sizes = sizesIn(text);
    if (text != "none" && (sizes.empty() || sizes.size() > mostLayers))
        throw InputError(
            fmt::format("The parameter {} cannot be {}. Give up to {} sizes from 1 to {}, such as 64,32, or none.",
                        name, inQuotes(text), mostLayers, largestSize));
    return sizes;
}

Indices imageOf(const Parameters& parameters) {
    if (!parameters.contains("image")) return {};
    Indices image = sizesIn(parameters.at("image"));
    if (image.size() == 2) image.push_back(1);
    if (image.size() != 3)
        throw InputError(fmt::format("The image size (⟦image⟧) cannot be {}. Give height and width, such as 8x8, or "
                                     "channels too, such as 32x32x3.",
                                     inQuotes(parameters.at("image"))));
    return image;
}

} // namespace

std::vector<ParameterRule> mlpRules(Kind kind) {
    using enum ParameterRule::Type;
    // clang-format off
    std::vector<ParameterRule> rules{
        {"layers", Text, 0, 0, {}, "128,64", "The sizes of the hidden dense layers, or none"},
        {"activation", Word, 0, 0, activationNames.all(), "relu", "What follows each hidden layer"},
        {"dropout", Real, 0, 0.95, {}, "0.1", "The share of the units that are left out in training"},
        {"optimizer", Word, 0, 0, methodNames.all(), "adam", "How the weights follow their gradients"},
        {"learning_rate", Real, 1e-12, infinity, {}, "", "The size of a step: 0.003 with adam, and 0.01 with sgd"},
        {"schedule", Word, 0, 0, {"cosine", "constant"}, "cosine", "Whether the rate falls to 0 along half a cosine"},
        {"momentum", Real, 0, 0.999, {}, "0.9", "How much of the earlier gradients each step keeps"},
        {"weight_decay", Real, 0, infinity, {}, "0.01", "How fast the weights shrink towards 0"},
        {"batch_size", Whole, 1, infinity, {}, "32", "The rows of each step"},
        {"scaling", Word, 0, 0, scalingNames.all(), "", "log, the default on trial logs, first takes logarithms; robust bends outliers inwards"},
        {"bins", Whole, 0, 64, {}, "0", "From 2 up, each number also gives an input for each of so many bins"},
        {"fault", Word, 0, 0, faultNames.all(), "none", "A deliberate mistake, for debug mode to find"},
    };
    // clang-format on
    append(rules, earlyStoppingRules());
    if (hasClasses(kind))
        rules.push_back({"calibration",
                         Word,
                         0,
                         0,
                         {"none", "temperature"},
                         "none",
                         "Whether to fit the network's confidence to rows that are set aside"});
    return rules;
}

std::vector<ParameterRule> cnnRules(Kind kind) {
    using enum ParameterRule::Type;
    std::vector<ParameterRule> rules{
        {"image", Text, 0, 0, {}, "", "The images' height and width, such as 8x8, or channels too, such as 32x32x3"},
        {"filters", Text, 0, 0, {}, "16,32", "The number of filters in each convolution"},
        {"kernel", Whole, 1, 15, {}, "3", "A filter's height and width"},
        {"pooling", Word, 0, 0, poolingNames.all(), "max", "How 2 × 2 values become one after each convolution"}};
    append(rules, replacingDefaults(mlpRules(kind), {{"layers", "64"}}));
    std::erase_if(rules, [](const ParameterRule& rule) { return rule.name == "bins"; });
    return rules;
}

Parameters networkParameters(const Parameters& given, std::string_view learner) {
    Parameters all = withDefaults(given, (learner == "cnn" ? cnnRules : mlpRules)(Kind::Regression));
    all.emplace("learning_rate", all.at("optimizer") == "sgd" ? "0.01" : "0.003");
    return all;
}

Architecture architectureOf(const Parameters& parameters) {
    return {.image = imageOf(parameters),
            .filters = layersOf(parameters, "filters"),
            .kernel = std::size_t(numberOr(parameters, "kernel", 1)),
            .pooling = poolingNames.parse(textOr(parameters, "pooling", "none")),
            .hidden = layersOf(parameters, "layers"),
            .activation = activationNames.parse(textOr(parameters, "activation", "")),
            .dropout = numberOr(parameters, "dropout", 0),
            .fault = faultNames.parse(textOr(parameters, "fault", "none"))};
}

OptimizerSettings optimizerSettingsOf(const Parameters& parameters) {
    return {.method = methodNames.parse(parameters.at("optimizer")),
            .learningRate = numberOr(parameters, "learning_rate", 0),
            .anneals = parameters.at("schedule") == "cosine",
            .momentum = numberOr(parameters, "momentum", 0),
            .weightDecay = numberOr(parameters, "weight_decay", 0),
            .batchSize = std::size_t(numberOr(parameters, "batch_size", 1))};
}

} // namespace core::networks
