#include "core/models/model_file.h"

#include "core/base/atomic_file.h"
#include "core/base/limits.h"
#include "core/models/learner.h"
#include "core/models/model_json.h"
#include "core/models/trees/tree_model.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace core {

InputError unusableModel(const std::string& source, const std::exception& cause) {
    const bool malformed = dynamic_cast<const JsonValue::exception*>(&cause) != nullptr;
    const std::string_view detail = malformed ? "a part is absent or of the wrong type" : cause.what();
    return {
        {source},
        fmt::format(
            "the model cannot be used: {}. Choose a model that Foldsight or XGBoost saved as JSON, or train it again.",
            detail.substr(0, detail.find('\n')))};
}

SharedModel parseModel(std::string_view bytes, const std::string& source) {
    try {
        const JsonValue json = parseModelJson(bytes);
        if (!json.contains("format")) return TreeModel::read(bytes);
        ModelCard card = unwrapCard(json);
        const Learner& learner = learnerNamed(card.learner);
        if (!learner.load || std::ranges::count(learner.kinds, card.kind) == 0)
            throw std::invalid_argument("its learner makes no such model");
        return learner.load(std::move(card), json.at("body"));
    } catch (const std::exception& cause) {
        throw unusableModel(source, cause);
    }
}

std::string readModelBytes(const std::filesystem::path& path) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    if (failure) throw InputError({path}, fmt::format("it cannot be read ({}). Check the path.", failure.message()));
    if (size > limits::fileBytes) throw InputError({path}, "it passes the limit of 4 GiB. Choose a model file.");
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
        throw InputError({path}, "it cannot be read. Check its permissions.");
    return bytes;
}

SharedModel loadModel(const std::filesystem::path& path) {
    return parseModel(readModelBytes(path), path);
}

void saveModel(const Model& model, const std::filesystem::path& path) {
    writeFile(path, model.serialise());
}

} // namespace core
