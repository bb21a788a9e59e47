#pragma once

#include "core/data/table.h"

namespace core {

/// A file holds several tables, and none was named, or one that it lacks.
class PartError : public InputError {
public:
    PartError(const Location& file, const std::string& message, FilePart found)
        : InputError(file, message), part(std::move(found)) {}

    FilePart part; ///< What there is to choose from.
};

/// The one that `wanted` names, in any letter case or by its index from 0. It may be empty where there is only one.
/// `kind` is that of FilePart. Throws PartError.
[[nodiscard]] FilePart choosePart(const std::string& kind, const Strings& choices, const std::string& wanted,
                                  const std::string& path);

} // namespace core
