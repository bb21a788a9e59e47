#include "core/models/trees/booster_file.h"

#include "core/base/limits.h"
#include "core/models/model_json.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>
#include <cmath>

namespace core {
namespace {

using Integers = std::vector<std::int64_t>;

constexpr std::size_t deepestTree = 1000;        // XGBoost walks trees by recursion.
constexpr std::int64_t mostCategories = 1 << 24; // Beyond, float32 cannot tell them apart.

void require(bool holds, const char* otherwise) {
    if (!holds) throw std::invalid_argument(otherwise);
}

/// XGBoost writes its counts as text.
std::int64_t countIn(const JsonValue& object, const char* key, std::int64_t lowest, std::int64_t highest) {
    const std::string text = object.at(key).get<std::string>();
    std::int64_t count = -1;
    const bool whole = std::from_chars(text.data(), text.data() + text.size(), count).ptr == text.data() + text.size();
    if (!whole || count < lowest || count > highest)
        throw std::invalid_argument(fmt::format("its {} is impossible", key));
    return count;
}

Integers integersIn(const JsonValue& object, const char* key, std::int64_t lowest, std::int64_t highest) {
    Integers values;
    require(object.at(key).is_array(), "a list of indices is no list");
    for (const JsonValue& value : object.at(key)) {
        if (!value.is_number_integer() || value.get<std::int64_t>() < lowest || value.get<std::int64_t>() > highest)
            throw std::invalid_argument(fmt::format("an index in its {} is out of range", key));
        values.push_back(value.get<std::int64_t>());
    }
    return values;
}

void vetCategories(const JsonValue& tree, std::int64_t nodes) {
    if (!tree.contains("split_type")) return;
    const Integers types = integersIn(tree, "split_type", 0, 1);
    const auto total = std::ssize(integersIn(tree, "categories", 0, mostCategories - 1));
    const Integers owners = integersIn(tree, "categories_nodes", 0, nodes - 1);
    const Integers starts = integersIn(tree, "categories_segments", 0, total);
    const Integers sizes = integersIn(tree, "categories_sizes", 1, total);
    Integers expected;
    for (std::int64_t node = 0; node < std::ssize(types); ++node)
        if (types[node] == 1) expected.push_back(node);
    require(std::ssize(types) == nodes && owners == expected && starts.size() == owners.size() &&
                sizes.size() == owners.size(),
            "a tree's categories do not match its nodes");
    for (std::size_t at = 0; at < owners.size(); ++at)
        require(starts[at] + sizes[at] <= total, "a tree lacks categories");
}

void vetTree(const JsonValue& tree, std::int64_t features) {
    const JsonValue& shape = tree.at("tree_param");
    const std::int64_t nodes = countIn(shape, "num_nodes", 1, INT32_MAX);
    countIn(shape, "num_deleted", 0, nodes - 1);
    countIn(shape, "num_feature", features, features);
    countIn(shape, "size_leaf_vector", 0, 1);
    for (const char* key : {"left_children", "right_children", "parents", "split_indices", "split_conditions",
                            "default_left", "base_weights", "loss_changes", "sum_hessian"})
        require(tree.at(key).is_array() && std::ssize(tree.at(key)) == nodes, "a tree's lists differ in length");
    const Integers left = integersIn(tree, "left_children", -1, nodes - 2);
    const Integers right = integersIn(tree, "right_children", -1, nodes - 1);
    const Integers parents = integersIn(tree, "parents", -1, INT32_MAX);
    const Integers splits = integersIn(tree, "split_indices", 0, UINT32_MAX);
    require(parents[0] == INT32_MAX || parents[0] == -1, "a tree's root has a parent");
    for (std::int64_t node = 1; node < nodes; ++node)
        require(parents[node] >= 0 && parents[node] < nodes, "a node's parent is out of range");

    // Each child names its one parent and the root has none, so this walk cannot meet a node twice.
    std::vector<std::pair<std::int64_t, std::size_t>> open{{0, 0}};
    while (!open.empty()) {
        const auto [node, depth] = open.back();
        open.pop_back();
        if (left[node] == -1 && right[node] == -1) continue;
        require(left[node] > 0 && right[node] == left[node] + 1 && parents[left[node]] == node &&
                    parents[right[node]] == node && depth < deepestTree,
                "a tree's nodes are wrongly linked");
        require(splits[node] < features, "a tree splits on a feature that the model does not have");
        open.insert(open.end(), {{left[node], depth + 1}, {right[node], depth + 1}});
    }
    vetCategories(tree, nodes);
}

void vetForest(const JsonValue& booster, std::int64_t features, std::int64_t outputs) {
    require(booster.at("name") == "gbtree", "only the booster gbtree is supported");
    const JsonValue& forest = booster.at("model");
    const JsonValue& trees = forest.at("trees");
    const std::int64_t count = std::ssize(trees);
    require(trees.is_array() && count > 0, "it has no trees");
    countIn(forest.at("gbtree_model_param"), "num_trees", count, count);
    if (forest["gbtree_model_param"].contains("num_parallel_tree"))
        countIn(forest["gbtree_model_param"], "num_parallel_tree", 1, count);
    require(std::ssize(integersIn(forest, "tree_info", 0, outputs - 1)) == count, "its trees lack their classes");
    for (const JsonValue* part : {&booster, &forest})
        require(!part->contains("weight_drop") || std::ssize(part->at("weight_drop")) == count,
                "its trees lack weights");
    if (forest.contains("iteration_indptr")) {
        const Integers starts = integersIn(forest, "iteration_indptr", 0, count);
        require(starts.size() > 1 && starts.front() == 0 && starts.back() == count &&
                    std::ranges::adjacent_find(starts, std::greater_equal{}) == starts.end(),
                "its rounds do not match its trees");
    }
    for (std::int64_t index = 0; index < count; ++index) {
        require(trees[index].at("id") == index, "its trees are out of order");
        vetTree(trees[index], features);
    }
}

/// XGBoost 3.1 and later keep a column's categories as Arrow does: numbers, or bytes with offsets.
Strings categoryNames(const JsonValue& column) {
    Strings names;
    if (!column.contains("offsets")) {
        for (const JsonValue& value : column.at("values")) names.push_back(formatNumber(value.get<double>()));
        return names;
    }
    const Integers bytes = integersIn(column, "values", INT8_MIN, UINT8_MAX);
    const Integers offsets = integersIn(column, "offsets", 0, std::ssize(bytes));
    require(std::ranges::is_sorted(offsets), "its category names are out of order");
    for (std::size_t at = 1; at < offsets.size(); ++at)
        names.emplace_back(bytes.begin() + offsets[at - 1], bytes.begin() + offsets[at]);
    return names;
}

Encoder encoderOf(const JsonValue& learner, std::size_t width) {
    const auto names = learner.value("feature_names", Strings{});
    require(names.empty() || names.size() == width, "its feature names do not match its features");
    const JsonValue& forest = learner.at("gradient_booster").at("model");
    const JsonValue columns = forest.contains("cats") ? forest["cats"].at("enc") : JsonValue::array();
    Encoder encoder{.features = std::vector<Encoder::Feature>(width), .byPosition = names.empty()};
    for (std::size_t at = 0; at < names.size(); ++at) encoder.features[at].name = names[at];
    for (std::size_t at = 0; at < std::min(width, columns.size()); ++at)
        if (Strings categories = categoryNames(columns.at(at)); !categories.empty())
            encoder.features[at].categories = std::move(categories);
    return encoder;
}

/// Trees split on a category's code. Without the names, a file's values would be taken for codes.
void requireCategoryNames(const Encoder& encoder, const Strings& types) {
    for (std::size_t at = 0; at < types.size(); ++at)
        if (const Encoder::Feature& feature = encoder.features[at]; types[at] == "c" && !feature.categories)
            throw std::invalid_argument(fmt::format(
                "its feature {} is categorical, but the categories' names were not saved, as XGBoost 3.1 and later do. "
                "To give codes instead, set booster.feature_types = None before saving, and put the training data's "
                "codes (Series.cat.codes) in that column",
                encoder.byPosition ? std::to_string(at) : inQuotes(feature.name)));
}

/// As dump(), but with floats as XGBoost writes them, the one form that it is sure to read back exactly.
void writeForXgboost(const JsonValue& value, std::string& text) {
    if (value.is_number_float()) {
        require(std::abs(value.get<double>()) < 3.4028235677973366e38 || std::isnan(value.get<double>()),
                "a number is beyond float32");
        std::array<char, 32> digits{};
        const float number = std::isnan(value.get<double>()) ? 0 : value.get<float>();
        text.append(digits.data(),
                    std::to_chars(digits.begin(), digits.end(), number, std::chars_format::scientific).ptr);
    } else if (value.is_structured()) {
        text += value.is_array() ? '[' : '{';
        for (auto item = value.begin(); item != value.end(); ++item) {
            if (item != value.begin()) text += ',';
            if (value.is_object()) text += JsonValue(item.key()).dump() + ':';
            writeForXgboost(*item, text);
        }
        text += value.is_array() ? ']' : '}';
    } else {
        text += value.is_number_integer() ? fmt::format("{}", value.get<std::int64_t>()) : value.dump();
    }
}

} // namespace

BoosterFile readBooster(std::string_view bytes) {
    JsonValue model = parseModelJson(bytes);
    require(model.contains("learner") && model.contains("version"), "it is neither Foldsight's nor XGBoost's");
    const Integers version = integersIn(model, "version", 0, 1000);
    require(version.size() == 3 && version[0] >= 1, "its version is impossible");
    // An older XGBoost would load it, lose the intercept and predict wrongly.
    if (version[0] > std::max(2, xgboostMajorVersion()) || (version[0] == 2 && xgboostMajorVersion() < 2))
        throw std::invalid_argument(
            fmt::format("XGBoost {} saved it, and this build has {}", version[0], xgboostVersion()));

    JsonValue& learner = model["learner"];
    const JsonValue& shape = learner.at("learner_model_param");
    const std::int64_t features = countIn(shape, "num_feature", 1, limits::sparseIndex + 1);
    const std::int64_t outputs = std::max<std::int64_t>(1, countIn(shape, "num_class", 0, limits::classes));
    require(shape.value("num_target", "1") == "1", "it predicts several targets");
    const auto intercepts = std::ranges::count(shape.at("base_score").get<std::string>(), ',') + 1;
    require(intercepts == 1 || intercepts == outputs, "its intercepts do not match its classes");
    vetForest(learner.at("gradient_booster"), features, outputs);

    JsonValue& objective = learner.at("objective");
    if (objective.at("name") == "multi:softmax") objective["name"] = "multi:softprob"; // The same trees.
    require((objective["name"] == "multi:softprob") == (outputs > 1), "its objective does not match its classes");
    if (outputs > 1) countIn(objective.at("softmax_multiclass_param"), "num_class", outputs, outputs);

    Encoder encoder = encoderOf(learner, features);
    auto attributes = learner.at("attributes").get<Parameters>();
    const auto types = learner.value("feature_types", Strings{});
    require(types.empty() || std::ssize(types) == features, "its feature types do not match its features");
    if (!attributes.contains("foldsight")) requireCategoryNames(encoder, types); // Ours keep the names there.
    // The encoder takes over the names and the categories.
    learner["attributes"] = JsonValue::object();
    learner["feature_names"] = JsonValue::array();
    if (JsonValue& forest = learner["gradient_booster"]["model"]; forest.contains("cats"))
        forest["cats"] = {
            {"enc", JsonValue::array()}, {"feature_segments", JsonValue::array()}, {"sorted_idx", JsonValue::array()}};
    std::string text;
    writeForXgboost(model, text);
    const Booster booster = Booster::fromVettedJson(text);
    // XGBoost checks some of a model's settings only when it first predicts.
    const Matrix emptyRow{.rows = 1, .columns = booster.width(), .rowStarts = {0, 0}};
    require(std::ssize(booster.predict(emptyRow).values) == outputs, "its predictions do not match its classes");
    return {booster, objective["name"].get<std::string>(), std::size_t(outputs), std::move(attributes),
            std::move(encoder)};
}

} // namespace core
