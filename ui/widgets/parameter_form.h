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

private:
    void rebuild();
    void edit(const core::Descriptor& rule, const core::Strings& value);
    /// Without `folds`, a row that is in view stays so, since the user may have just emptied it.
    void showRows(bool folds);

    std::function<void(const core::Parameters&)> m_edited;
    Form* m_form;
    QPushButton* m_more;
    std::deque<Field> m_fields;
    const core::Learner* m_learner = nullptr;
    core::Kind m_kind = core::Kind::Regression;
    core::Parameters m_parameters;
    bool m_showsAll = false;
};

} // namespace ui
