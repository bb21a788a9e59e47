#pragma once

#include "ui/widgets/field.h"

#include <QWidget>

#include <deque>

class QPushButton;

namespace ui {

/// A field for each parameter of a model. Those that are rarely used stay folded away until they are set.
class ParameterForm : public QWidget {
public:
    explicit ParameterForm(std::function<void(const core::Parameters&)> edited);

    void display(const core::Parameters& parameters, const core::SettingContext& context);
    /// As Form's, of the labels that are never folded away.
    [[nodiscard]] int labelWidth() const;
    void setLabelWidth(int width);

private:
    /// For the next parameter. Fields are made only as far as they are shown, since styling each takes time.
    void addField();
    void edit(const core::Descriptor& rule, const core::Strings& value);
    /// Without `folds`, a row that is in view stays so, since the user may have just emptied it.
    void showRows(bool folds);

    std::function<void(const core::Parameters&)> m_edited;
    Form* m_form;
    QPushButton* m_more;
    std::vector<core::Descriptor> m_rules;
    std::deque<Field> m_fields; ///< Of the first rules.
    int m_labelWidth = 0;
    const core::Learner* m_learner = nullptr;
    core::Kind m_kind = core::Kind::Regression;
    core::Parameters m_parameters;
    bool m_showsAll = false;
};

} // namespace ui
