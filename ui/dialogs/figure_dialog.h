#pragma once

#include "ui/session/session.h"

namespace ui {

/// Lets the user set how the figure is saved, beside a preview, and keeps the choices in the current source.
void askFigureStyle(Session& session, QWidget* parent, const core::SharedFigure& figure);

} // namespace ui
