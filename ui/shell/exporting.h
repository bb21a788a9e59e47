#pragma once

#include "ui/session/session.h"

/// The commands that write files. Each asks where, then works in the background.
namespace ui {

/// The current run or all of them, in the formats that the user ticks.
void askAndExportResults(Session& session, QWidget* parent);
/// Fits the model of the settings to all the current data.
void askAndTrainModel(Session& session, QWidget* parent);
/// Asks for a saved model, and shows the Predict page with it.
void askAndPredict(Session& session, QWidget* parent);

} // namespace ui
