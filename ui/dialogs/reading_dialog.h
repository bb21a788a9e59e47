#pragma once

#include "ui/session/session.h"

namespace ui {

/// Lets the user override what the readers detect, then reads the current source again or, if `draft` is not open yet,
/// opens it.
void askHowToRead(Session& session, QWidget* parent, const Source& draft, bool isOpen);

} // namespace ui
