#pragma once

#include "ui/session/session.h"

namespace ui {

/// Calls `write` on a worker, with progress, and announces the outcome. It refuses a `path` that is an open input.
/// Each call has a Job of its own, so one save never cancels another. What `write` returns is added to the notice.
void saveInBackground(Session& session, const std::string& path,
                      const std::function<core::Strings(const core::Control&)>& write);

/// Asks where, then saves the sheet as CSV or as a workbook.
void askAndSaveSheet(Session& session, QWidget* parent, const QString& stem, const core::Sheet& sheet);

} // namespace ui
