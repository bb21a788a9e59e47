#pragma once

class QWidget;

namespace ui {

class Session;

/// Asks for a launcher command and a shared folder, runs the current experiment through them as a job, and opens the
/// study that it writes.
void askAndLaunch(Session& session, QWidget* parent);

} // namespace ui
