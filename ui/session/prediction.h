#pragma once

#include "core/report/new_rows.h"
#include "ui/session/source.h"

/// The work behind the Predict page.
namespace ui {

/// A model that was trained on all of a source's rows, with what it was made from.
struct TrainedModel {
    core::SharedTable table;
    core::Experiment experiment;
    core::SharedModel model;

    /// Whether the source's data and settings would give it again. How they validate does not count.
    [[nodiscard]] bool isOf(const Source& source) const;
};

struct Prediction {
    std::optional<TrainedModel> trained; ///< Unless the model is a saved one.
    core::NewRows rows;
    std::string summary;
    core::SharedFigure forecast;
    core::Strings warnings;
};

/// For a worker. Both throw as core's functions do.
[[nodiscard]] TrainedModel trainToPredict(const Source& source, const core::Control& control);
/// The rows of the source's choices, by `trained` or else by the saved model that they name.
[[nodiscard]] Prediction predictFor(const Source& source, std::optional<TrainedModel> trained,
                                    const core::Control& control);

} // namespace ui
