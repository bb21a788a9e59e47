#pragma once

class QMainWindow;

namespace ui {

/// Opens a searchable list of the window's pages and of its menus' enabled commands, and carries out the chosen one.
void askForCommand(QMainWindow& window);

} // namespace ui
