#pragma once

class QWidget;

namespace ui {

class Session;

/// The open sources, with a dot on those at work, and the runs and the queue of the current one. A run can be shown,
/// laid over the current one, renamed and removed.
[[nodiscard]] QWidget* makeSidebar(Session& session);

} // namespace ui
