#include "ui/widgets/form.h"

#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>

namespace ui {
namespace {

/// A label's size hint is no less than the minimum that it was last given.
int textWidthOf(const QLayoutItem& item) {
    const auto* label = static_cast<QLabel*>(item.widget());
    return label->fontMetrics().horizontalAdvance(label->text()) + 2;
}

} // namespace

Form::Form(std::function<void()> edited) : m_edited(std::move(edited)) {
    setFieldGrowthPolicy(AllNonFixedFieldsGrow);
    setVerticalSpacing(5);
    setHorizontalSpacing(6);
}

void Form::addHeading(const QString& text) {
    addRow(makeLabel(text, "heading"));
}

void Form::add(const QString& label, const QString& tip, QWidget* control) {
    control->setObjectName(label);
    control->setAccessibleName(label);
    control->setToolTip(literalTip(tip));
    if (qobject_cast<QCheckBox*>(control))
        addRow(control);
    else
        addRow(label, control);
}

QComboBox* Form::addChoice(const QString& label, const QString& tip, const QStringList& items) {
    auto* box = new QComboBox;
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(6);
    box->addItems(items);
    add(label, tip, box);
    connect(box, &QComboBox::activated, this, m_edited);
    return box;
}

QSpinBox* Form::addNumber(const QString& label, const QString& tip, int lowest, int highest,
                          const QString& lowestText) {
    auto* box = new QSpinBox;
    box->setRange(lowest, highest);
    box->setValue(lowest);
    box->setSpecialValueText(lowestText);
    add(label, tip, box);
    connect(box, &QSpinBox::valueChanged, this, m_edited);
    return box;
}

QLineEdit* Form::addText(const QString& label, const QString& tip, const QString& placeholder) {
    auto* line = new QLineEdit;
    line->setPlaceholderText(placeholder);
    add(label, tip, line);
    connect(line, &QLineEdit::textEdited, this, m_edited);
    return line;
}

QCheckBox* Form::addCheck(const QString& label, const QString& tip) {
    auto* box = new QCheckBox(label);
    add(label, tip, box);
    connect(box, &QCheckBox::clicked, this, m_edited);
    return box;
}

int Form::labelWidth(int rows) const {
    int widest = 0;
    for (int row = 0; row < std::min(rows, rowCount()); ++row)
        if (const QLayoutItem* label = itemAt(row, LabelRole); label && isRowVisible(row))
            widest = std::max(widest, textWidthOf(*label));
    return widest;
}

void Form::setLabelWidth(int width) {
    for (int row = 0; row < rowCount(); ++row)
        if (const QLayoutItem* label = itemAt(row, LabelRole))
            label->widget()->setMinimumWidth(std::max(width, textWidthOf(*label)));
}

void Form::setNumber(QSpinBox* box, int value) {
    const QSignalBlocker quiet(box);
    if (box->value() != value) box->setValue(value);
}

void Form::setItems(QComboBox* box, const QStringList& items, const QString& current) {
    bool same = box->count() == items.size();
    for (int index = 0; same && index < box->count(); ++index) same = box->itemText(index) == items[index];
    if (!same) {
        box->clear();
        box->addItems(items);
    }
    box->setCurrentIndex(std::max(0, int(items.indexOf(current))));
}

} // namespace ui
