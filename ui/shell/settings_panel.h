#pragma once

class QWidget;

namespace ui {

class Session;

/// The current source's experiment, with the Run button.
[[nodiscard]] QWidget* makeSettingsPanel(Session& session);

} // namespace ui
