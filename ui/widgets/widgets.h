#pragma once

#include <QBoxLayout>
#include <QLabel>

#include <functional>

class QPushButton;

/// Small pieces that every screen is made of. A "look" is one of those in resources/style.qss.
namespace ui {

[[nodiscard]] inline QString qs(std::string_view text) {
    return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

/// For a tooltip, which would otherwise take a user's text for markup. Long text wraps.
[[nodiscard]] QString literalTip(const QString& text);
/// For a menu entry or a button, which would otherwise take an ampersand for a shortcut.
[[nodiscard]] QString literalCaption(QString text);

/// Shows its text literally, and wraps it if asked to.
[[nodiscard]] QLabel* makeLabel(const QString& text = {}, const char* look = "", bool wraps = false);
[[nodiscard]] QPushButton* makeButton(const QString& text, const std::function<void()>& clicked, const char* look = "");
/// A white, rounded frame with a vertical layout.
[[nodiscard]] QFrame* makeCard();
void setLook(QWidget* widget, const char* look);

/// Fills an empty page with what it lacks, and beneath that the button for the next step.
void layOutInvitation(QWidget& page, QLabel* text, QPushButton* step);
/// A null item is a stretch.
[[nodiscard]] QHBoxLayout* makeRow(std::initializer_list<QWidget*> items);

} // namespace ui
