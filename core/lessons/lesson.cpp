#include "core/lessons/lesson.h"

#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/lessons/play.h"
#include "core/lessons/setup.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace core {
namespace {

constexpr int formatVersion = 1;

std::string textOf(const JsonValue& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
}

void require(bool holds, const std::string& complaint) {
    if (!holds) throw InputError(complaint);
}

LessonSettings settingsOf(const JsonValue& holder) {
    LessonSettings settings;
    const JsonValue given = holder.value("settings", JsonValue::object());
    for (const auto& [name, value] : given.items()) settings[name] = textOf(value);
    return settings;
}

Lesson::Slider sliderOf(const JsonValue& json) {
    Lesson::Slider slider{json.at("label")};
    for (const JsonValue& value : json.at("values"))
        slider.choices.push_back(
            value.is_object() ? Lesson::Choice{value.at("name"), settingsOf(value)}
                              : Lesson::Choice{textOf(value), {{json.at("sets").get<std::string>(), textOf(value)}}});
    require(slider.choices.size() > 1, fmt::format("the slider {} needs at least two values.", inQuotes(slider.label)));
    if (json.contains("start"))
        slider.start =
            std::ranges::find(slider.choices, textOf(json["start"]), &Lesson::Choice::name) - slider.choices.begin();
    require(slider.start < slider.choices.size(),
            fmt::format("the slider {} must start at one of its values.", inQuotes(slider.label)));
    return slider;
}

Lesson::Step stepOf(const JsonValue& json) {
    Lesson::Step step{json.at("text"), json.at("views").get<Strings>()};
    require(step.views.size() == 1 || step.views.size() == 2, "give each step one or two views.");
    const Strings known = lessonViews();
    for (const std::string& view : step.views)
        require(std::ranges::count(known, view) > 0,
                fmt::format("there is no view {}. Choose from: {}.", inQuotes(view), joined(known, ", ")));
    return step;
}

Lesson lessonOf(const JsonValue& json, const std::string& source) {
    require(json.value("foldsight_lesson", 0) == formatVersion,
            fmt::format(R"(this program reads lessons that say "foldsight_lesson": {}.)", formatVersion));
    Lesson lesson{source, json.at("title"), json.value("summary", ""), json.at("data"), settingsOf(json)};
    for (const JsonValue& slider : json.value("sliders", JsonValue::array()))
        lesson.sliders.push_back(sliderOf(slider));
    for (const JsonValue& step : json.at("steps")) lesson.steps.push_back(stepOf(step));
    require(!lesson.steps.empty(), "a lesson needs at least one step.");
    (void)readSetup(lesson.settings);
    for (const Lesson::Slider& slider : lesson.sliders)
        for (const Lesson::Choice& choice : slider.choices)
            require(readSetup(choice.settings).reading == ReadOptions{},
                    fmt::format("the slider {} cannot change how the data is read.", inQuotes(slider.label)));
    return lesson;
}

} // namespace

Indices Lesson::startPositions() const {
    Indices positions;
    for (const Slider& slider : sliders) positions.push_back(slider.start);
    return positions;
}

LessonSettings Lesson::settingsAt(IndexSpan positions) const {
    LessonSettings all = settings;
    for (std::size_t index = 0; index < sliders.size(); ++index)
        for (const auto& [name, value] : sliders[index].choices.at(positions[index]).settings) all[name] = value;
    return all;
}

Lesson parseLesson(std::string_view json, const std::string& source) {
    const auto limitDepth = [](int depth, JsonValue::parse_event_t, JsonValue&) {
        require(std::size_t(depth) <= limits::jsonDepth,
                fmt::format("it is nested deeper than the limit of {}.", limits::jsonDepth));
        return true;
    };
    try {
        return lessonOf(JsonValue::parse(json, limitDepth), source);
    } catch (const JsonValue::exception& error) {
        const std::string_view cause = error.what(); // "[json.exception.kind.number] cause".
        throw InputError({source}, fmt::format("this is no usable lesson: {}. See docs/lessons.md.",
                                               cause.substr(cause.find("] ") + 2)));
    } catch (const InputError& error) {
        throw InputError({source}, error.what());
    }
}

} // namespace core
