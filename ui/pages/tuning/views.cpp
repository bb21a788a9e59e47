#include "ui/pages/tuning/views.h"

#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

#include <QSpinBox>

namespace ui {

void TuningView::setSubject(SharedSubject subject) {
    m_waiting = std::move(subject);
    if (!isVisible()) return;
    const bool continues = m_subject && m_subject->setup == m_waiting->setup;
    m_subject = std::exchange(m_waiting, nullptr);
    present(continues);
}

void TuningView::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    if (m_waiting) setSubject(m_waiting);
}

QSpinBox* makeCountBox(const QString& name, std::size_t value, std::size_t most) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setAccessibleName(name);
    box->setRange(1, int(most));
    box->setValue(int(value));
    return box;
}

QString paragraphOf(const core::Strings& messages, const core::Location& log) {
    QStringList sentences;
    for (const std::string& message : messages) sentences << inWindowTerms(withoutFile(message, log));
    return sentences.join(' ');
}

} // namespace ui
