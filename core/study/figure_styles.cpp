#include "core/study/figure_styles.h"

#include "core/study/file/records.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace core {
namespace {

template <class Value> void putIfSet(JsonValue& json, const std::string& key, const std::optional<Value>& value) {
    if (value) json[key] = *value;
}

template <class Value> void getIfSet(const JsonValue& json, const std::string& key, std::optional<Value>& value) {
    if (json.contains(key)) value = json.at(key).get<Value>();
}

/// Calls `visit` with the name and the place of each optional part.
template <class Edits, class Visit> void forEachEdit(Edits& edits, const Visit& visit) {
    visit("title", edits.title);
    for (const auto& [prefix, axis] : {std::pair(std::string("x_"), &edits.x), {"y_", &edits.y}}) {
        visit(prefix + "title", axis->title);
        visit(prefix + "low", axis->low);
        visit(prefix + "high", axis->high);
    }
}

} // namespace

void PlotSize::check() const {
    if (std::min(width, height) < shortestSide || std::max(width, height) > longestSide)
        throw InputError(fmt::format("A plot's sides are from {} to {} pixels (⟦size⟧).", shortestSide, longestSide));
    if (dotsPerInch < lowestResolution || dotsPerInch > highestResolution)
        throw InputError(
            fmt::format("The resolution is from {} to {} dots per inch (⟦dpi⟧).", lowestResolution, highestResolution));
    const double magnification = dotsPerInch / 96.0;
    if (width * magnification * height * magnification > 250e6)
        throw InputError("The image would pass the limit of 250 million pixels. Choose a lower size or resolution.");
}

void FigureStyles::use(PlotPreset preset) {
    static constexpr std::array<std::pair<PlotSize, int>, 3> presets{
        {{{320, 260, 600}, 8}, {{640, 400, 300}, 9}, {{1280, 720, 144}, 18}}};
    std::tie(size, lettering.points) = presets.at(std::size_t(preset));
}

std::string serialise(const FigureStyles& styles) {
    JsonValue list = JsonValue::array();
    for (const auto& [key, edits] : styles.edits) {
        JsonValue item{{"figure", key}, {"legend", legendPlaceNames(edits.legend)}};
        forEachEdit(edits, [&](const std::string& name, const auto& value) { putIfSet(item, name, value); });
        list.push_back(std::move(item));
    }
    return spellJson({{"width", styles.size.width},
                      {"height", styles.size.height},
                      {"dpi", styles.size.dotsPerInch},
                      {"font", styles.lettering.font},
                      {"points", styles.lettering.points},
                      {"edits", list}});
}

FigureStyles parseFigureStyles(std::string_view text) {
    const JsonValue json = JsonValue::parse(text);
    FigureStyles styles;
    styles.size = {json.at("width").get<int>(), json.at("height").get<int>(), json.at("dpi").get<int>()};
    styles.size.check();
    styles.lettering.font = json.at("font").get<std::string>();
    styles.lettering.points = json.at("points").get<int>();
    for (const JsonValue& item : json.at("edits")) {
        FigureEdits& edits = styles.edits[item.at("figure").get<FigureKey>()];
        edits.legend = legendPlaceNames.parse(item.at("legend").get<std::string>());
        forEachEdit(edits, [&](const std::string& name, auto& value) { getIfSet(item, name, value); });
    }
    return styles;
}

} // namespace core
