#include "ui/widgets/parameter_form.h"

#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QPushButton>

namespace ui {
namespace {

/// A learner lists its most useful parameters first.
constexpr std::size_t unfoldedParameters = 2;

core::Strings givenFor(const core::Descriptor& rule, const core::Parameters& parameters) {
    for (const auto& [name, value] : parameters)
        if (name == rule.name || std::ranges::count(rule.aliases, name) > 0) return {value};
    return {};
}

/// As the size of an image has.
bool hasOwnOption(const core::Descriptor& rule) {
    const core::Setting* setting = core::findSetting(rule.name);
    return setting && setting->section == core::Section::Model;
}

} // namespace

ParameterForm::ParameterForm(std::function<void(const core::Parameters&)> edited)
    : m_edited(std::move(edited)),
      m_form(new Form),
      m_more(makeButton(
          {},
          [this] {
              m_showsAll = !m_showsAll;
              showRows(true);
          },
          "link")) {
    m_more->setObjectName("moreParameters");
    m_form->setRowWrapPolicy(QFormLayout::WrapLongRows);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(m_form);
    layout->addWidget(m_more, 0, Qt::AlignLeft);
}

void ParameterForm::display(const core::Parameters& parameters, const core::SettingContext& context) {
    const bool isAnotherModel = m_learner != context.learner() || m_kind != context.kind();
    const bool isEcho = m_parameters == parameters;
    m_learner = context.learner();
    m_kind = context.kind();
    m_parameters = parameters;
    if (isAnotherModel) rebuild();
    for (Field& field : m_fields) {
        const core::Descriptor& rule = field.setting();
        const QString usual = rule.defaultValue.empty() ? "unset" : qs(rule.defaultValue);
        field.display(givenFor(rule, parameters), rule.words.empty() ? usual : usual + " (default)", rule.words);
    }
    showRows(isAnotherModel || !isEcho);
}

void ParameterForm::rebuild() {
    while (m_form->rowCount() > 0) m_form->removeRow(0);
    m_fields.clear();
    if (!m_learner) return;
    QWidget* before = m_more;
    for (const core::Descriptor& rule : m_learner->rules(m_kind)) {
        QWidget* control =
            m_fields.emplace_back(*m_form, rule, [this, rule](const core::Strings& value) { edit(rule, value); })
                .control();
        if (auto* box = qobject_cast<QComboBox*>(control)) {
            box->setMinimumContentsLength(12);
        } else {
            control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            control->setMinimumWidth(44);
        }
        // Short names would otherwise leave the fields at another place for each model.
        QWidget* label = m_form->labelForField(control);
        label->setMinimumWidth(std::max(label->sizeHint().width(), 15 * fontMetrics().averageCharWidth()));
        setTabOrder(before, control);
        before = control;
    }
    setTabOrder(before, m_more);
}

void ParameterForm::edit(const core::Descriptor& rule, const core::Strings& value) {
    for (const std::string& alias : rule.aliases) m_parameters.erase(alias);
    m_parameters.erase(std::string(rule.name));
    if (!value.empty()) m_parameters[std::string(rule.name)] = value.front();
    m_edited(m_parameters);
}

void ParameterForm::showRows(bool folds) {
    std::size_t folded = 0;
    for (std::size_t index = 0; index < m_fields.size(); ++index) {
        const Field& field = m_fields[index];
        const bool shown = m_showsAll || index < unfoldedParameters || hasOwnOption(field.setting()) ||
                           !givenFor(field.setting(), m_parameters).empty() ||
                           (!folds && m_form->isRowVisible(int(index)));
        m_form->setRowVisible(int(index), shown);
        folded += shown ? 0 : 1;
    }
    m_more->setText(m_showsAll ? "Fewer parameters" : qs(core::counted(folded, "more parameter")));
    m_more->setVisible(m_showsAll ? m_fields.size() > unfoldedParameters : folded > 0);
}

} // namespace ui
