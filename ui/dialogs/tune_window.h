#pragma once

#include <string>

class QWidget;

namespace ui {

class Session;

/// Shows a window in which a search space is edited, tried and tuned. Opening it runs nothing.
void openSpace(Session& session, const std::string& path);
/// With a copy of the example kernel's space, which keeps the user's edits and trials.
void openExampleSpace(Session& session);
void askAndOpenSpace(Session& session, QWidget* parent);

} // namespace ui
