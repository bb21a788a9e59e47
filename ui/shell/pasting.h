#pragma once

#include "ui/session/session.h"

namespace ui {

/// Opens the cells that were copied in a spreadsheet, or the files that were copied in a file manager.
void openClipboard(Session& session, QWidget* parent);

} // namespace ui
