#pragma once

#include "core/validation/settings.h"

namespace test {

/// Values to try a setting with, none of which is its default. They follow from the descriptor, so a new setting is
/// tested without being named here.
inline std::vector<core::Strings> samplesOf(const core::Setting& setting) {
    using enum core::Setting::Type;
    if (setting.name == "param") return {{"eta=0.5", "max_depth=3"}};
    if (setting.name == "error-costs") return {{"1,2.5"}};
    if (setting.type == Flag) return {{"true"}};
    if (setting.type == Whole) return {{"7"}};
    if (setting.type == Real) return {{"0.25"}};
    if (setting.type == List) return {{"-b"}, {"a", "c"}};
    if (setting.words.empty()) return {{"a"}, {"-b"}};
    std::vector<core::Strings> samples;
    for (const std::string& word : setting.words) samples.push_back({word});
    return samples;
}

inline bool areEqual(const core::Settings& one, const core::Settings& other) {
    return one.experiment == other.experiment && one.reading == other.reading;
}

} // namespace test
