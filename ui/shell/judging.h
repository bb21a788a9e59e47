#pragma once

#include "ui/session/session.h"

/// Judging predictions that were made elsewhere.
namespace ui {

/// Guesses which of the current source's columns are the truth and the predictions, says so, and runs.
void judgePredictions(Session& session, QWidget* parent);
/// Asks for a file, opens it, and does the same.
void askAndJudgePredictions(Session& session, QWidget* parent);

} // namespace ui
