#pragma once

class QMainWindow;

namespace ui {

class Session;

/// Fills the window's menu bar, once its settings panel is in place. An action's object name is its text without the
/// ampersand and the dots.
void addMenus(QMainWindow& window, Session& session);

} // namespace ui
