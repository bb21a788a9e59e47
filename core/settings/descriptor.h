#pragma once

#include "core/base/types.h"

#include <string_view>

namespace core {

/// Describes one setting or model parameter. Options, help, forms and checks are all made from it.
struct Descriptor {
    enum class Type { Real, Whole, Word, Text, Flag, List };

    std::string_view name;
    Type type = Type::Real;
    double lowest = 0;
    double highest = infinity;
    Strings words;            ///< The choices of a Word. A Text is checked by the code that uses it.
    std::string defaultValue; ///< As a user would type it; empty if it depends on the data.
    std::string help;
    Strings aliases;
};

} // namespace core
