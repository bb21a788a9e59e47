#include "core/models/model_json.h"

#include "core/base/limits.h"

#include <nlohmann/json.hpp>

namespace core {
namespace {

/// Builds the document, and refuses what would exhaust the stack or the memory before it does.
class BoundedBuilder : public nlohmann::detail::json_sax_dom_parser<JsonValue> {
public:
    BoundedBuilder(JsonValue& result, std::size_t bytes) : json_sax_dom_parser(result), m_itemsLeft(bytes) {}

    // NOLINTBEGIN(readability-identifier-naming): the library calls these by name.
    bool start_object(std::size_t size) { return enter(size) && json_sax_dom_parser::start_object(size); }
    bool start_array(std::size_t size) { return enter(size) && json_sax_dom_parser::start_array(size); }
    bool end_object() { return leave() && json_sax_dom_parser::end_object(); }
    bool end_array() { return leave() && json_sax_dom_parser::end_array(); }
    // NOLINTEND(readability-identifier-naming)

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

/// XGBoost 1.7 writes a bare NaN as the threshold of a split on categories, where nothing reads it.
std::string withoutBareNan(std::string_view json) {
    std::string text(json);
    bool inString = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\\')
            ++at;
        else if (text[at] == '"')
            inString = !inString;
        else if (!inString && text[at] == 'N' && text.compare(at, 3, "NaN") == 0)
            text.replace(at, 3, "0.0");
    }
    return text;
}

} // namespace

JsonValue parseModelJson(std::string_view bytes) {
    JsonValue json;
    BoundedBuilder builder(json, bytes.size());
    bool parsed = false;
    try {
        parsed = bytes.starts_with("{L") ? JsonValue::sax_parse(bytes, &builder, JsonValue::input_format_t::ubjson)
                                         : JsonValue::sax_parse(withoutBareNan(bytes), &builder);
    } catch (const JsonValue::exception&) {
        parsed = false;
    }
    if (!parsed || !json.is_object()) throw std::invalid_argument("it is cut off or damaged, or is no JSON model");
    return json;
}

std::string wrapModel(const ModelCard& card, const JsonValue& body) {
    return JsonValue{{"format", modelFormatName},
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
                     {"body", body}}
        .dump();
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
    const std::size_t classes = card.classes.size();
    if (card.kind == Kind::Multiclass ? classes < 2 : classes != (card.kind == Kind::Binary ? 2 : 0))
        throw std::invalid_argument("its classes do not match its kind");
    return card;
}

} // namespace core
