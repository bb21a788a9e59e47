#pragma once

#include "core/lessons/setup.h"
#include "core/report/figure.h"
#include "core/tuning/replay.h"
#include "core/validation/run.h"

namespace core {

/// What a lesson gave at one position of its sliders.
struct LessonOutcome {
    SharedTable table; ///< With the lesson's changes.
    LessonSetup setup;
    SharedRun run;                               ///< Null after a finding, and for a search.
    Findings findings;                           ///< In debug mode.
    std::optional<tuning::Replay> replay;        ///< Of a search.
    std::string readout;                         ///< The result in a sentence or two.
    std::map<std::string, SharedFigure> figures; ///< Those that its steps name.
    SharedRun partner;                           ///< Of the model to blend with, if there is one.
};

/// Runs the real pipeline on the lesson's data. Throws as runExperiment does, but for findings in debug mode.
[[nodiscard]] LessonOutcome playLesson(const Lesson& lesson, const SharedTable& data, IndexSpan positions,
                                       const Control& control = {});

/// The figures that a step may name.
[[nodiscard]] Strings lessonViews();

} // namespace core
