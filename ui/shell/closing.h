#pragma once

#include "ui/session/session.h"

/// The questions before work or runs would be lost. Each function returns at once, and its dialogs follow.
namespace ui {

/// Closes the current source, unless the user cancels or a save fails.
void askAndCloseSource(Session& session, QWidget* parent);

[[nodiscard]] bool wouldQuittingLoseWork(const Session& session);
/// Calls `quit` unless the user cancels or a save fails.
void askBeforeQuitting(Session& session, QWidget* parent, const Session::Step& quit);

} // namespace ui
