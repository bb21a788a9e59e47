#pragma once

class QWidget;

namespace ui {

class Session;

/// What the window shows while nothing is open: Open, the recent files and the examples.
[[nodiscard]] QWidget* makeWelcomePage(Session& session);

} // namespace ui
