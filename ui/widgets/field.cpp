#include "ui/widgets/field.h"

#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>

#include <fmt/core.h>

#include <cmath>

namespace ui {
namespace {

using FieldType = core::Descriptor::Type;

QString parameterTip(const core::Descriptor& parameter) {
    core::Strings facts;
    if ((parameter.type == FieldType::Real || parameter.type == FieldType::Whole) && std::isfinite(parameter.lowest))
        facts.push_back(std::isfinite(parameter.highest)
                            ? fmt::format("From {} to {}.", parameter.lowest, parameter.highest)
                            : fmt::format("At least {}.", parameter.lowest));
    if (!parameter.defaultValue.empty()) facts.push_back(fmt::format("The default is {}.", parameter.defaultValue));
    if (!parameter.aliases.empty()) facts.push_back(fmt::format("Also called {}.", core::listed(parameter.aliases)));
    return qs(parameter.help + '\n' + core::joined(facts, " ")).trimmed();
}

void displayNumber(QSpinBox* box, const std::string& text, const QString& unset) {
    bool fits = false;
    const int number = qs(text).toInt(&fits);
    fits = fits && number >= box->minimum() && number <= box->maximum();
    // A number that the box cannot hold, such as a seed of 64 bits, is shown as the caption of its lowest value.
    const QString caption = fits || text.empty() ? unset : qs(text);
    if (box->specialValueText() != caption) box->setSpecialValueText(caption);
    Form::setNumber(box, fits ? number : box->minimum());
}

} // namespace

Field::Field(Form& form, const core::Setting& setting, Edited edited)
    : m_form(form), m_setting(setting), m_edited(std::move(edited)) {
    addControl(qs(setting.help), true);
}

Field::Field(Form& form, const core::Descriptor& parameter, Edited edited)
    : m_form(form),
      m_setting{parameter, core::SettingUsage{.label = std::string(parameter.name)}},
      m_edited(std::move(edited)) {
    addControl(parameterTip(parameter), false);
}

void Field::addControl(const QString& tip, bool stepsThroughNumbers) {
    const QString label = qs(m_setting.label);
    const auto onText = [this](const QString& text) { editText(text); };
    if (m_setting.type == FieldType::Flag) {
        QCheckBox* box = m_form.addCheck(label, tip);
        QObject::connect(box, &QCheckBox::clicked, box,
                         [this](bool on) { edit(on ? core::Strings{"true"} : core::Strings{}); });
        m_control = box;
    } else if (m_setting.choices || !m_setting.words.empty()) {
        QComboBox* box = m_form.addChoice(label, tip);
        QObject::connect(box, &QComboBox::activated, box, [this, box](int index) {
            const QVariant word = box->itemData(index);
            edit(word.isValid() ? core::Strings{word.toByteArray().toStdString()} : core::Strings{});
        });
        box->setEditable(m_setting.type == FieldType::List);
        box->setInsertPolicy(QComboBox::NoInsert);
        if (box->isEditable()) QObject::connect(box->lineEdit(), &QLineEdit::textEdited, box, onText);
        m_control = box;
    } else if (m_setting.type == FieldType::Whole && stepsThroughNumbers) {
        const int lowest = int(m_setting.lowest);
        QSpinBox* box = m_form.addNumber(label, tip, m_setting.defaultValue.empty() ? lowest - 1 : lowest,
                                         int(std::min<double>(m_setting.highest, INT_MAX)));
        box->setCorrectionMode(QSpinBox::CorrectToNearestValue);
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // Ten digits would widen the form.
        box->setMinimumWidth(60);
        QObject::connect(box, &QSpinBox::valueChanged, box, [this, lowest](int number) {
            edit(number < lowest ? core::Strings{} : core::Strings{std::to_string(number)});
        });
        m_control = box;
    } else {
        QLineEdit* line = m_form.addText(label, tip);
        QObject::connect(line, &QLineEdit::textEdited, line, onText);
        m_control = line;
    }
    if (QWidget* caption = m_form.labelForField(m_control)) caption->setToolTip(m_control->toolTip());
}

void Field::edit(core::Strings value) {
    m_value = std::move(value);
    m_edited(core::Strings(m_value)); // A copy, since the handler may set the field.
}

void Field::editText(const QString& text) {
    const auto* box = qobject_cast<QComboBox*>(m_control);
    const bool isList = m_setting.type == FieldType::List && !(box && box->findText(text) >= 0);
    core::Strings items;
    for (const QString& item : isList ? text.split(',') : QStringList{text})
        if (!item.trimmed().isEmpty()) items.push_back(item.trimmed().toStdString());
    edit(std::move(items));
}

void Field::display(const core::Strings& value, const QString& unset, const core::Strings& choices) {
    const bool isNew = std::exchange(m_value, value) != value;
    const std::string text = core::joined(value, ", ");
    if (auto* check = qobject_cast<QCheckBox*>(m_control)) {
        check->setChecked(!value.empty());
    } else if (auto* number = qobject_cast<QSpinBox*>(m_control)) {
        const bool hasDefault = !m_setting.defaultValue.empty();
        displayNumber(number, value.empty() ? m_setting.defaultValue : text, hasDefault ? QString() : unset);
    } else if (auto* line = qobject_cast<QLineEdit*>(m_control)) {
        line->setPlaceholderText(unset);
        // "0.0" may be on its way to "0.05".
        const bool isSameNumber = m_setting.type == FieldType::Real && !text.empty() &&
                                  core::parsePlainNumber(text) == core::parsePlainNumber(line->text().toStdString());
        if (isNew && !isSameNumber) line->setText(qs(text));
    } else if (auto* box = qobject_cast<QComboBox*>(m_control); isNew || !box->isEditable()) {
        core::Strings words = choices;
        if (!value.empty() && std::ranges::count(words, text) == 0) words.push_back(text);
        QStringList items = unset.isEmpty() ? QStringList() : QStringList{unset};
        const auto first = int(items.size());
        for (const std::string& word : words) items << qs(m_setting.captionOf(word));
        Form::setItems(box, items, {});
        for (int index = first; index < box->count(); ++index)
            box->setItemData(index, QByteArray::fromStdString(words[index - first]));
        box->setCurrentIndex(value.empty() ? first - 1 : box->findData(QByteArray::fromStdString(text)));
    }
}

void Field::display(const core::Settings& settings, const core::SettingContext& context) {
    const std::string automatic = m_setting.automatic ? m_setting.automatic(context) : "";
    const char* remark = m_setting.type == FieldType::Whole ? " (default)" : " (auto)";
    const bool isList = m_setting.type == FieldType::List;
    display(m_setting.get(settings),
            isList                                        ? (m_setting.choices ? "" : "words, with commas between")
            : !automatic.empty()                          ? qs(automatic + remark)
            : !m_setting.unset.empty()                    ? qs(m_setting.unset)
            : m_setting.section == core::Section::Reading ? "detect"
                                                          : "automatic",
            m_setting.choices ? m_setting.choices(context) : m_setting.words);
    m_form.setRowVisible(m_control, m_setting.appliesTo(context));
}

} // namespace ui
