#pragma once

class QTabWidget;

namespace ui {

class Session;

/// Puts the window's one choice of task beside the tabs. It is shown while the page in front offers several.
void addTaskSelector(QTabWidget& pages, Session& session);

} // namespace ui
