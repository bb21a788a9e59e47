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
    if (isAnotherModel) {
        while (m_form->rowCount() > 0) m_form->removeRow(0);
        m_fields.clear();
        m_rules.clear();
        if (m_learner)
            for (const core::Descriptor& rule : m_learner->rules(m_kind)) m_rules.push_back(rule);
    }
    showRows(isAnotherModel || !isEcho);
}

void ParameterForm::addField() {
    const core::Descriptor& rule = m_rules.at(m_fields.size());
    QWidget* before = m_fields.empty() ? m_more : m_fields.back().control();
    QWidget* control =
        m_fields.emplace_back(*m_form, rule, [this, rule](const core::Strings& value) { edit(rule, value); }).control();
    if (auto* box = qobject_cast<QComboBox*>(control)) {
        box->setMinimumContentsLength(12);
    } else {
        control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        control->setMinimumWidth(44);
    }
    m_form->setLabelWidth(m_labelWidth);
    setTabOrder(before, control);
    setTabOrder(control, m_more);
}

int ParameterForm::labelWidth() const {
    return m_form->labelWidth(unfoldedParameters);
}

void ParameterForm::setLabelWidth(int width) {
    m_form->setLabelWidth(m_labelWidth = width);
}

void ParameterForm::edit(const core::Descriptor& rule, const core::Strings& value) {
    for (const std::string& alias : rule.aliases) m_parameters.erase(alias);
    m_parameters.erase(std::string(rule.name));
    if (!value.empty()) m_parameters[std::string(rule.name)] = value.front();
    m_edited(m_parameters);
}

void ParameterForm::showRows(bool folds) {
    std::size_t folded = 0;
    for (std::size_t index = 0; index < m_rules.size(); ++index) {
        const core::Descriptor& rule = m_rules[index];
        const core::Strings given = givenFor(rule, m_parameters);
        const bool shown = m_showsAll || index < unfoldedParameters || hasOwnOption(rule) || !given.empty() ||
                           (!folds && index < m_fields.size() && m_form->isRowVisible(int(index)));
        folded += shown ? 0 : 1;
        while (shown && m_fields.size() <= index) {
            addField();
            m_form->setRowVisible(int(m_fields.size()) - 1, false);
        }
        if (index >= m_fields.size()) continue;
        const QString usual = rule.defaultValue.empty() ? "unset" : qs(rule.defaultValue);
        m_fields[index].display(given, rule.words.empty() ? usual : usual + " (default)", rule.words);
        m_form->setRowVisible(int(index), shown);
    }
    m_more->setText(m_showsAll ? "Fewer parameters" : qs(core::counted(folded, "more parameter")));
    m_more->setVisible(m_showsAll ? m_rules.size() > unfoldedParameters : folded > 0);
}

} // namespace ui
