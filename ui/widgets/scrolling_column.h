#pragma once

#include <QScrollArea>
#include <QVBoxLayout>

namespace ui {

/// Gives `area` a column of cards that scrolls where the window is too low for them, and returns that column.
inline QVBoxLayout* makeScrollingColumn(QScrollArea& area) {
    area.setWidgetResizable(true);
    area.setFocusPolicy(Qt::NoFocus);
    area.setWidget(new QWidget);
    auto* column = new QVBoxLayout(area.widget());
    column->setContentsMargins({});
    column->setSpacing(8);
    return column;
}

} // namespace ui
