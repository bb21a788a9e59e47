#pragma once

#include <QFormLayout>

#include <climits>
#include <functional>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSpinBox;

namespace ui {

/// Labelled controls, each of which calls `edited` when the user, and only the user, changes it. A control's object
/// name is its label.
class Form : public QFormLayout {
public:
    explicit Form(std::function<void()> edited = [] {});

    void addHeading(const QString& text);
    QComboBox* addChoice(const QString& label, const QString& tip, const QStringList& items = {});
    /// With `lowestText`, the lowest value is shown as that and stands for "not set".
    QSpinBox* addNumber(const QString& label, const QString& tip, int lowest, int highest,
                        const QString& lowestText = {});
    QLineEdit* addText(const QString& label, const QString& tip, const QString& placeholder = {});
    QCheckBox* addCheck(const QString& label, const QString& tip);

    /// What the widest label needs, among the first `rows` that are shown.
    [[nodiscard]] int labelWidth(int rows = INT_MAX) const;
    /// Makes the labels at least this wide, so that the controls line up with another form's.
    void setLabelWidth(int width);

    /// Sets a control's value without calling `edited`, and leaves it alone if it has that value.
    static void setNumber(QSpinBox* box, int value);
    static void setItems(QComboBox* box, const QStringList& items, const QString& current);

private:
    void add(const QString& label, const QString& tip, QWidget* control);

    std::function<void()> m_edited;
};

} // namespace ui
