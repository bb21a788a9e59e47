#pragma once

#include "ui/session/session.h"

/// Choosing among a workbook's sheets, a database's tables or an archive's files. Each opens as a source of its own.
namespace ui {

/// Asks which to open, after `draft` could not be read.
void askWhichPart(Session& session, QWidget* parent, const Source& draft, const core::FilePart& part);

/// A labelled list that follows the current source, and hides unless its file has several parts.
[[nodiscard]] QWidget* makePartChooser(Session& session);

} // namespace ui
