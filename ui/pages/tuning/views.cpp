#include "ui/pages/tuning/views.h"

#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>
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

BestConfiguration::BestConfiguration()
    : m_headline(makeLabel({}, "title", true)),
      m_knobs(makeLabel({}, "", true)),
      m_copy(makeButton("Copy", [this] { QGuiApplication::clipboard()->setText(m_json); })) {
    setLook(this, "card");
    m_headline->setObjectName("bestResult");
    m_knobs->setObjectName("bestKnobs");
    m_knobs->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_copy->setObjectName("copyBest");
    m_copy->setToolTip("Copies the configuration as JSON");
    m_copy->setAutoDefault(false);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(12, 6, 12, 6);
    grid->setVerticalSpacing(1);
    grid->addWidget(m_headline, 0, 0);
    grid->addWidget(m_knobs, 1, 0);
    grid->addWidget(m_copy, 0, 1, 2, 1);
    grid->setColumnStretch(0, 1);
}

void BestConfiguration::present(const QString& headline, const QString& knobs, const QString& json) {
    constexpr qsizetype mostLetters = 240;
    m_headline->setText(headline);
    m_knobs->setText(knobs.size() > mostLetters ? knobs.left(mostLetters) + "…" : knobs);
    m_json = json;
    for (QWidget* each : std::initializer_list<QWidget*>{m_knobs, m_copy}) each->setVisible(!knobs.isEmpty());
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
