#include "ui/dialogs/form_dialog.h"

#include "core/base/error.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

#include <QPushButton>

namespace ui {

FormDialog::FormDialog(QWidget* parent, const QString& title, const QString& verb)
    : QDialog(parent),
      m_columns(new QHBoxLayout),
      m_form(new Form([this] { review(); })),
      m_note(makeLabel({}, "muted", true)),
      m_accept(makeButton(verb, [this] { accept(); }, "primary")) {
    setWindowTitle(title);
    setObjectName(title);
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(420);
    m_note->setObjectName("dialogNote");
    m_note->setMinimumHeight(3 * fontMetrics().lineSpacing());
    m_note->setAlignment(Qt::AlignTop);
    m_accept->setObjectName("accept");
    m_accept->setDefault(true);
    auto* layout = new QVBoxLayout(this);
    m_columns->addLayout(m_form);
    layout->addLayout(m_columns);
    layout->addWidget(m_note, 1);
    layout->addLayout(makeRow({nullptr, makeButton("Cancel", [this] { reject(); }), m_accept}));
}

void FormDialog::ask(std::function<QString()> describe, const std::function<void()>& chosen) {
    m_describe = std::move(describe);
    connect(this, &QDialog::accepted, this, chosen);
    review();
    open();
}

void FormDialog::addBeside(QWidget* widget) {
    m_columns->addSpacing(12);
    m_columns->addWidget(widget);
    setMinimumWidth(minimumWidth() + widget->minimumWidth());
}

void FormDialog::review() {
    if (!m_describe) return;
    try {
        m_note->setText(m_describe());
        m_accept->setEnabled(true);
    } catch (const core::InputError& error) {
        m_note->setText(inWindowTerms(qs(error.what())));
        m_accept->setEnabled(false);
    }
}

} // namespace ui
