#pragma once

class QStatusBar;
class QWidget;

/// Telling the user what is going on.
namespace ui {

class Session;

/// Shows the session's last notice, until it is dismissed.
[[nodiscard]] QWidget* makeBanner(Session& session);
/// Shows the work under way with its progress and Stop, and how many rows are selected.
[[nodiscard]] QStatusBar* makeStatusBar(Session& session);

} // namespace ui
