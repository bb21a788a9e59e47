#pragma once

#include "ui/session/session.h"

/// The commands that treat a source as a study. Each returns at once; its dialogs and work follow.
namespace ui {

/// Asks where only the first time.
void saveStudy(Session& session, QWidget* parent);
void askAndSaveStudy(Session& session, QWidget* parent);
void askAndAddData(Session& session, QWidget* parent);
/// Puts the command line that makes the current run again on the clipboard.
void copyAsCommand(Session& session, QWidget* parent);

/// Closes the current source, after offering to save any unsaved runs.
void askAndCloseSource(Session& session, QWidget* parent);
[[nodiscard]] bool hasUnsavedRuns(const Session& session);
/// Offers to save each source that has some, and calls `proceed` unless the user cancels or a save fails.
void askAboutUnsavedRuns(Session& session, QWidget* parent, const std::function<void()>& proceed);

} // namespace ui
