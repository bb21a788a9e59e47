#pragma once

#include "core/base/colour_index.h"
#include "core/study/run_caption.h"
#include "core/validation/run.h"

namespace core {

/// A run as the user knows it.
struct NamedRun {
    SharedRun run;
    std::string name;
    union {
        ColourIndex colour = 0;
        ColourIndex ink; ///< Another name for `colour`, for programs written against 0.1.
    };

    [[nodiscard]] std::string caption() const { return runCaption(name, colour); }
};

} // namespace core
