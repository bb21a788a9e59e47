#include "ui/pages/log_problem.h"

#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

#include <QPushButton>

namespace ui {
namespace {

QPushButton* makeDirectionButton(Session& session, const QString& text, core::Direction direction) {
    QPushButton* button = makeButton(text, [&session, direction] {
        core::Experiment experiment = session.source().experiment;
        experiment.roles.direction = direction;
        session.editExperiment(experiment);
    });
    button->setObjectName(text);
    return button;
}

} // namespace

LogProblem::LogProblem(Session& session, const QString& name)
    : m_session(session),
      m_text(makeLabel({}, "problem", true)),
      m_directions(new QWidget),
      m_columns(makeButton("Check the columns", [&session] { emit session.pageRequested("Data"); })) {
    m_text->setObjectName(name);
    m_text->setAlignment(Qt::AlignCenter);
    m_directions->setLayout(makeRow({makeDirectionButton(session, "Lower is better", core::Direction::Minimize),
                                     makeDirectionButton(session, "Higher is better", core::Direction::Maximize)}));
    auto* column = new QVBoxLayout(this);
    column->addStretch(2);
    column->addWidget(m_text);
    column->addLayout(makeRow({nullptr, m_directions, m_columns, nullptr}));
    column->addStretch(3);
    hide();
}

void LogProblem::explain(const Failure& failure) {
    const Source& source = m_session.source();
    const bool lacksDirection =
        source.dataset && std::ranges::count(source.dataset->directions, core::Direction::Unknown) > 0;
    m_text->setText(inWindowTerms(withoutFile(failure.message.toStdString(), source.table->location())));
    m_directions->setVisible(lacksDirection);
    m_columns->setVisible(!lacksDirection);
    show();
}

} // namespace ui
