#include "core/models/networks/design.h"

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

std::vector<ParameterRule> mlpRules(Kind /*kind*/) {
    using enum ParameterRule::Type;
    return {{"layers", Text},
            {.name = "activation", .type = Word, .words = activationNames.all()},
            {"dropout", Real, 0, 0.95},
            {.name = "optimizer", .type = Word, .words = methodNames.all()},
            {"learning_rate", Real, 1e-12},
            {.name = "schedule", .type = Word, .words = {"cosine", "constant"}},
            {"momentum", Real, 0, 0.999},
            {"weight_decay"},
            {"batch_size", Whole, 1},
            {.name = "scaling", .type = Word, .words = {"standard", "log"}},
            {.name = "fault", .type = Word, .words = faultNames.all()}};
}

std::vector<ParameterRule> cnnRules(Kind kind) {
    using enum ParameterRule::Type;
    std::vector<ParameterRule> rules = mlpRules(kind);
    rules.insert(rules.begin(), {{"image", Text},
                                 {"filters", Text},
                                 {"kernel", Whole, 1, 15},
                                 {.name = "pooling", .type = Word, .words = poolingNames.all()}});
    return rules;
}

Parameters withDefaults(Parameters given, std::string_view learner) {
    if (learner == "cnn") given.insert({{"filters", "16,32"}, {"kernel", "3"}, {"pooling", "max"}, {"layers", "64"}});
    given.insert({{"layers", "128,64"},
                  {"activation", "relu"},
                  {"dropout", "0.1"},
                  {"optimizer", "adam"},
                  {"schedule", "cosine"},
                  {"momentum", "0.9"},
                  {"weight_decay", "0.01"},
                  {"batch_size", "32"}});
    given.emplace("learning_rate", given.at("optimizer") == "sgd" ? "0.01" : "0.003");
    return given;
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
