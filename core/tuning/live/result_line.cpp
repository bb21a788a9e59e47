#include "core/tuning/live/result_line.h"

#include "core/base/strict_json.h"
#include "core/base/text.h"
#include "core/base/types.h"

#include <nlohmann/json.hpp>

namespace core::tuning {

std::optional<Reported> reportedIn(std::string_view output, const std::string& goal) {
    output = trimmed(output);
    const std::string_view line = trimmed(output.substr(output.find_last_of("\r\n") + 1));
    if (const std::optional<double> number = parsePlainNumber(line)) return Reported{{"", *number}};
    if (line.starts_with("...") && line.ends_with('}')) return Reported{}; // An object too long to have been kept.
    if (!line.starts_with('{')) return std::nullopt;
    Reported reported;
    const auto isFlat = [](int depth, auto&&...) { return depth < 2; };
    const nlohmann::json object = nlohmann::json::parse(strictJson(line), isFlat, false);
    if (object.is_object())
        for (const auto& [name, value] : object.items())
            if (value.is_number() || value.is_null() || name == goal || name == "time")
                reported[name] = value.is_number() ? value.get<double>() : undefined;
    return reported;
}

} // namespace core::tuning
