#include "ui/widgets/widgets.h"

#include <QPushButton>
#include <QStyle>

namespace ui {

QString literalTip(const QString& text) {
    constexpr qsizetype longestUnwrapped = 70;
    if (text.isEmpty()) return {};
    return QString("<p style='white-space: %1'>%2</p>")
        .arg(text.size() > longestUnwrapped ? "pre-wrap" : "pre", text.toHtmlEscaped());
}

QString literalCaption(QString text) {
    return text.replace('&', "&&");
}

QLabel* makeLabel(const QString& text, const char* look, bool wraps) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("look", look);
    label->setWordWrap(wraps);
    if (wraps) label->setMinimumWidth(40); // A long path would otherwise widen the window.
    return label;
}

QPushButton* makeButton(const QString& text, const std::function<void()>& clicked, const char* look) {
    auto* button = new QPushButton(text);
    button->setProperty("look", look);
    QObject::connect(button, &QPushButton::clicked, button, clicked);
    return button;
}

QFrame* makeCard() {
    auto* card = new QFrame;
    card->setProperty("look", "card");
    (new QVBoxLayout(card))->setContentsMargins(14, 12, 14, 12);
    return card;
}

void setLook(QWidget* widget, const char* look) {
    widget->setProperty("look", look);
    widget->style()->polish(widget);
    widget->update();
}

void layOutInvitation(QWidget& page, QLabel* text, QPushButton* step) {
    text->setAlignment(Qt::AlignCenter);
    step->setObjectName("nextStep");
    auto* column = new QVBoxLayout(&page);
    column->setContentsMargins(60, 0, 60, 0);
    column->setSpacing(12);
    column->addStretch(2);
    column->addWidget(text);
    column->addWidget(step, 0, Qt::AlignHCenter);
    column->addStretch(3);
}

QHBoxLayout* makeRow(std::initializer_list<QWidget*> items) {
    auto* row = new QHBoxLayout;
    for (QWidget* item : items) {
        if (item)
            row->addWidget(item);
        else
            row->addStretch(1);
    }
    return row;
}

} // namespace ui
