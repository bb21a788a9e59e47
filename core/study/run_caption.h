#pragma once

#include "core/base/colour_index.h"

#include <string>

namespace core {

/// A run's name as people are shown it. Its number gets a sign, since "8 rounds=20" reads as eight rounds. Files, JSON
/// and columns for programs have the name itself. The number is one more than the colour, so a name that the user gave,
/// such as "100 trees", stays as it is.
[[nodiscard]] inline std::string runCaption(std::string name, ColourIndex colour) {
    const std::string number = std::to_string(colour + 1) + ' ';
    if (name.starts_with(number)) return '#' + name;
    // Among the runs of several studies, each has its study's name in front.
    if (const std::size_t at = name.find(": " + number); at != std::string::npos) name.insert(at + 2, 1, '#');
    return name;
}

} // namespace core
