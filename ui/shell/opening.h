#pragma once

#include "ui/session/session.h"

/// The ways in which data comes into the window.
namespace ui {

struct Example {
    const char* file; ///< In resources/examples.
    const char* title;
    const char* description;
    void (*prepare)(core::Experiment&) = nullptr; ///< Gives it the roles and settings that it is meant to show.
    const char* newRows = nullptr;                ///< Another file there, which the Predict page offers.
};

[[nodiscard]] std::span<const Example> examples();
/// Copies a file of resources/examples to the user's cache, since the readers take real files, and returns that path.
/// Any thread may call it. Throws RunError.
[[nodiscard]] std::string unpackExample(const QString& file);
/// Opens it and runs it.
void openExample(Session& session, const Example& example);

/// Opens each study by itself and the other files together, and lists them among the recent ones if that works.
void openPaths(Session& session, const core::Strings& all);
void askAndOpenFiles(Session& session, QWidget* parent);
void askAndOpenFolder(Session& session, QWidget* parent);

/// Newest first.
[[nodiscard]] QStringList recentFiles();
void rememberFile(const QString& path);

} // namespace ui
