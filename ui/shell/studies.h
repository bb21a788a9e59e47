#pragma once

#include "ui/session/session.h"

/// The commands that treat a source as a study. Each returns at once; its dialogs and work follow.
namespace ui {

/// Asks where only the first time, or if the file has been changed from elsewhere.
void saveStudy(Session& session, QWidget* parent);
/// The same, and calls `saved` if that works.
void saveStudyThen(Session& session, QWidget* parent, const Session::Step& saved);
void askAndSaveStudy(Session& session, QWidget* parent);
void askAndAddData(Session& session, QWidget* parent);
/// Puts the command line that makes the current run again on the clipboard.
void copyAsCommand(Session& session, QWidget* parent);

} // namespace ui
