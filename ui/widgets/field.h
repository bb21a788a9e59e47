#pragma once

#include "core/validation/settings.h"
#include "ui/widgets/form.h"

namespace ui {

/// The row of a Form for one setting or model parameter. Its control, limits and tooltip follow from the descriptor.
/// Values are texts, as core::Setting has them: none for the default, and several for a list.
class Field {
public:
    /// Called for every change that the user makes, with each keystroke.
    using Edited = std::function<void(const core::Strings& value)>;

    Field(Form& form, const core::Setting& setting, Edited edited);
    Field(Form& form, const core::Descriptor& parameter, Edited edited);
    Field(const Field&) = delete;
    Field& operator=(const Field&) = delete;

    /// Leaves the text alone if it stands for `value` already, so that it can be called while the user types.
    /// `unset` is shown in place of no value; a list without it has no such item.
    void display(const core::Strings& value, const QString& unset, const core::Strings& choices);
    /// With the setting's own caption for no value and its own choices; and hidden if it does not apply.
    void display(const core::Settings& settings, const core::SettingContext& context);

    [[nodiscard]] const core::Setting& setting() const { return m_setting; }
    [[nodiscard]] QWidget* control() const { return m_control; }

private:
    void addControl(const QString& tip, bool stepsThroughNumbers);
    void edit(core::Strings value);
    void editText(const QString& text);

    Form& m_form;
    core::Setting m_setting;
    Edited m_edited;
    QWidget* m_control = nullptr;
    core::Strings m_value;
};

} // namespace ui
