#include "core/models/model_json.h"

#include "core/base/limits.h"
#include "core/base/strict_json.h"
#include "core/models/encoder.h"

#include <nlohmann/json.hpp>

namespace core {
namespace {

/// Finds out, without building it, whether a document would exhaust the stack or the memory.
class BoundsCheck final : public JsonValue::json_sax_t {
public:
    explicit BoundsCheck(std::size_t bytes) : m_itemsLeft(bytes) {}

    bool start_object(std::size_t size) override { return enter(size); }
    bool start_array(std::size_t size) override { return enter(size); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }
    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool key(string_t& /*name*/) override { return true; }
    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const JsonValue::exception& /*error*/) override {
        return false;
    }

private:
    bool enter(std::size_t declaredSize) {
        if (declaredSize != SIZE_MAX && declaredSize > m_itemsLeft) return false;
        if (declaredSize != SIZE_MAX) m_itemsLeft -= declaredSize;
        return ++m_depth <= limits::jsonDepth;
    }

    bool leave() { return m_depth-- > 0; }

    std::size_t m_itemsLeft;
    std::size_t m_depth = 0;
};

/// Version 1 kept only which columns are categories, in an encoder somewhere in the body.
std::optional<Schema> schemaOfVersion1(const JsonValue& part) {
    if (!part.is_object()) return std::nullopt;
    if (part.contains("by_position")) return Encoder::fromJson(part).schema();
    for (const JsonValue& inner : part)
        if (std::optional<Schema> schema = schemaOfVersion1(inner)) return schema;
    return std::nullopt;
}

} // namespace

JsonValue parseModelJson(std::string_view bytes) {
    BoundsCheck bounds(bytes.size());
    JsonValue json;
    if (bytes.starts_with("{L")) {
        if (JsonValue::sax_parse(bytes, &bounds, JsonValue::input_format_t::ubjson))
            json = JsonValue::from_ubjson(bytes);
    } else {
        // XGBoost 1.7 writes a bare NaN as the threshold of a split on categories, where nothing reads it.
        const std::string text = strictJson(bytes, "0.0");
        if (JsonValue::sax_parse(text, &bounds)) json = JsonValue::parse(text);
    }
    if (!json.is_object()) throw std::invalid_argument("it is cut off or damaged, or is no JSON model");
    return json;
}

std::string wrapModel(const ModelCard& card, const JsonValue& body) {
    JsonValue wrapped{{"format", modelFormatName},
                      {"version", modelFormatVersion},
                      {"learner", card.learner},
                      {"kind", kindNames(card.kind)},
                      {"target", card.target},
                      {"classes", card.classes},
                      {"block", card.block},
                      {"task", card.task},
                      {"sums_blocks", card.sumsBlocks},
                      {"rounds", card.roundsKept},
                      {"rounds_run", card.roundsRun},
                      {"reading", card.schema.toJson()},
                      {"body", body}};
    if (JsonValue decision = card.decision.toJson(); !decision.empty()) wrapped["decision"] = std::move(decision);
    return wrapped.dump();
}

ModelCard unwrapCard(const JsonValue& wrapped) {
    if (wrapped.at("format") != modelFormatName) throw std::invalid_argument("it is not Foldsight's");
    if (wrapped.at("version").get<int>() > modelFormatVersion)
        throw std::invalid_argument("a newer Foldsight saved it");
    ModelCard card{.learner = wrapped.at("learner").get<std::string>(),
                   .kind = kindNames.parse(wrapped.at("kind").get<std::string>()),
                   .target = wrapped.at("target").get<std::string>(),
                   .classes = wrapped.at("classes").get<Strings>(),
                   .block = wrapped.at("block").get<std::string>(),
                   .task = wrapped.at("task").get<std::string>(),
                   .sumsBlocks = wrapped.at("sums_blocks").get<bool>(),
                   .roundsKept = wrapped.at("rounds").get<std::size_t>(),
                   .roundsRun = wrapped.at("rounds_run").get<std::size_t>()};
    card.schema = wrapped.contains("reading") ? Schema::fromJson(wrapped["reading"])
                                              : schemaOfVersion1(wrapped.at("body")).value_or(Schema{});
    if (wrapped.contains("decision")) card.decision = DecisionRule::fromJson(wrapped["decision"]);
    if ((card.decision.threshold && card.kind != Kind::Binary) ||
        (card.decision.interval && card.kind != Kind::Regression))
        throw std::invalid_argument("its threshold or intervals do not match its kind");
    const std::size_t classes = card.classes.size();
    if (card.kind == Kind::Multiclass ? classes < 2 : classes != (card.kind == Kind::Binary ? 2 : 0))
        throw std::invalid_argument("its classes do not match its kind");
    return card;
}

} // namespace core
