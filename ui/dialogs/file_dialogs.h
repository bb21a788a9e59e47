#pragma once

#include "core/base/types.h"

#include <QString>

#include <functional>

class QWidget;

/// Asking for files. Each call returns at once, and `chosen` is called later unless the user cancels.
namespace ui {

using PathHandler = std::function<void(const std::string& path)>;

void askFilesToOpen(QWidget* parent, const QString& title, const QString& filter,
                    const std::function<void(const core::Strings&)>& chosen);
void askFolder(QWidget* parent, const QString& title, const PathHandler& chosen);
/// A name that the user types without an extension gets that of `suggestedName`.
void askFileToSave(QWidget* parent, const QString& title, const QString& suggestedName, const PathHandler& chosen);
/// Offers CSV and a workbook. The name gets the extension of the one that is chosen.
void askTableToSave(QWidget* parent, const QString& title, const QString& stem, const PathHandler& chosen);

} // namespace ui
