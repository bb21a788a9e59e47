#pragma once

class QMainWindow;
class QMenu;

namespace ui {

class Session;

/// Adds the command that folds the settings panel away and back, and its button above that panel.
void addFolding(QMenu& menu, QMainWindow& window, Session& session);

} // namespace ui
