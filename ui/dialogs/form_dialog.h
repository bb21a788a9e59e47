#pragma once

#include "ui/widgets/form.h"

#include <QDialog>

class QHBoxLayout;
class QLabel;

namespace ui {

/// A Form with Cancel and a main button, whose object name is "accept". It deletes itself when it closes.
class FormDialog : public QDialog {
public:
    FormDialog(QWidget* parent, const QString& title, const QString& verb);

    /// Opens it without waiting. `describe` gives the note below the form, after every edit. While it throws
    /// InputError, that is shown instead and the main button is disabled.
    void ask(std::function<QString()> describe, const std::function<void()>& chosen);

    [[nodiscard]] Form& form() const { return *m_form; }

protected:
    /// To the right of the form.
    void addBeside(QWidget* widget);
    /// Call it after setting controls from code.
    void review();

private:
    QHBoxLayout* m_columns;
    Form* m_form;
    QLabel* m_note;
    QPushButton* m_accept;
    std::function<QString()> m_describe;
};

} // namespace ui
