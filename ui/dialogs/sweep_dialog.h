#pragma once

class QWidget;

namespace ui {

class Session;

/// Asks for one or two settings and their values, and has the session run them all.
void askAndSweep(Session& session, QWidget* parent);

} // namespace ui
