#pragma once

class QWidget;

namespace ui {

class PageTabs;
class Session;

/// The current source's experiment, with the Run button. It shows the settings that the present stage needs.
[[nodiscard]] QWidget* makeSettingsPanel(Session& session, const PageTabs& tabs);

} // namespace ui
