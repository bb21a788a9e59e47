#pragma once

#include "core/base/types.h"

#include <map>

namespace core {

/// What a lesson runs, by name and as text. docs/lessons.md lists the names.
using LessonSettings = std::map<std::string, std::string>;

/// A few steps of text beside live figures, with sliders that change the experiment. It holds no results.
struct Lesson {
    struct Choice {
        std::string name;
        LessonSettings settings;
    };
    struct Slider {
        std::string label;
        std::vector<Choice> choices;
        std::size_t start = 0;
    };
    struct Step {
        std::string text;
        Strings views; ///< The names of one or two figures.
    };

    std::string source; ///< Its file, for messages.
    std::string title;
    std::string summary;
    std::string data; ///< A file beside the lesson, or the name of an example.
    LessonSettings settings;
    std::vector<Slider> sliders;
    std::vector<Step> steps;

    [[nodiscard]] Indices startPositions() const;
    /// `settings`, with those of each slider's choice laid over them.
    [[nodiscard]] LessonSettings settingsAt(IndexSpan positions) const;
};

inline constexpr std::string_view lessonExtension = ".lesson";

/// Throws InputError, naming `source`, for anything that is not a whole lesson with known settings and views.
[[nodiscard]] Lesson parseLesson(std::string_view json, const std::string& source);

} // namespace core
