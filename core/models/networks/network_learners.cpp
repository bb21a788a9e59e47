// The multilayer perceptron and the convolutional network.

#include "core/models/networks/fitting.h"
#include "core/models/networks/network_model.h"

#include <fmt/core.h>

#include <utility>

namespace core {
namespace {

using namespace networks;

Architecture architectureFor(const ModelSettings& settings) {
    return architectureOf(networkParameters(settings.parameters, settings.learner));
}

Strings checkMlp(const Dataset& /*data*/, const ModelSettings& settings) {
    (void)architectureFor(settings);
    if (settings.parameters.contains("validation_fraction") && !setsRowsAside(settings.parameters))
        throw InputError(
            "validation_fraction serves only early stopping and calibration. Give early_stopping_rounds as well.");
    return {};
}

Strings checkCnn(const Dataset& data, const ModelSettings& settings) {
    (void)checkMlp(data, settings);
    const Table& table = *data.table;
    const Dims image = architectureFor(settings).image;
    if (image.empty())
        throw InputError("The model cnn needs the size of the images (⟦image⟧), such as the parameter image=8x8.");
    if (table.sparse)
        throw InputError(table.location(), "the model cnn needs a column for each pixel, which libsvm data does not "
                                           "have. Give it a CSV file, or choose the model mlp.");
    for (const std::size_t feature : data.features)
        if (table.columns[feature].type == ColumnType::Text)
            throw InputError({table.location().file, 0, table.columns[feature].name},
                             "it holds text, so it is no pixel. Leave it out (⟦ignore⟧).");
    if (elementCount(image) != data.features.size())
        throw InputError(table.location(),
                         fmt::format("an image of {} has {}, but the data has {}. Correct the size (⟦image⟧), or leave "
                                     "out what is no pixel (⟦ignore⟧).",
                                     settings.parameters.at("image"), counted(elementCount(image), "value"),
                                     counted(data.features.size(), "feature")));
    return {};
}

/// The features twice, and five floats for each weight.
std::size_t networkBytes(const Dataset& data, const ModelSettings& settings) {
    const EncodedSize size = encodedSizeOf(data);
    const Architecture architecture = architectureFor(settings);
    std::size_t weights = 0;
    std::size_t inputs = 2 * size.inputs * (architecture.filters.empty() ? 1 : architecture.filters.back());
    for (const std::size_t units : architecture.hidden) weights += std::exchange(inputs, units) * units;
    weights += inputs * (1 + data.classes.size());
    return sizeof(float) * (2 * size.cells + 5 * weights) + 64 * size.rows;
}

} // namespace

extern const Learner mlpLearner{.name = "mlp",
                                .description = "A neural network of dense layers",
                                .kinds = {Kind::Regression, Kind::Binary, Kind::Multiclass, Kind::Ranking},
                                .defaultRounds = 50,
                                .rules = mlpRules,
                                .fit = fitNetwork,
                                .load = NetworkModel::load,
                                .check = checkMlp,
                                .bytes = networkBytes};

extern const Learner cnnLearner{.name = "cnn",
                                .description = "A convolutional network, for rows that are images",
                                .kinds = {Kind::Regression, Kind::Binary, Kind::Multiclass},
                                .defaultRounds = 30,
                                .rules = cnnRules,
                                .fit = fitNetwork,
                                .load = NetworkModel::load,
                                .check = checkCnn,
                                .bytes = networkBytes};

} // namespace core
