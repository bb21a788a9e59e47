#pragma once

#include "core/base/names.h"

namespace core {

/// The parts of the pipeline that report findings, in order. A Finding holds its stage's name.
enum class Stage { Labels, Features, Matrix, Training, Predictions, Recorder, Metrics };
inline constexpr Names<Stage, 7> stageNames{
    "stage", {"labels", "features", "matrix", "training", "predictions", "recorder", "metrics"}};

} // namespace core
