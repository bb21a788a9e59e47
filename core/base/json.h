#pragma once

#include <nlohmann/json_fwd.hpp>

namespace core {

/// The JSON that Foldsight writes and reads back: results, settings and model files. Include <nlohmann/json.hpp> to
/// use it, in source files only.
using JsonValue = nlohmann::json;

} // namespace core
