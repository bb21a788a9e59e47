#include "ui/pages/flags_card.h"

#include "core/validation/splits.h"
#include "ui/widgets/widgets.h"

#include <QPushButton>
#include <QScrollArea>

namespace ui {
namespace {

constexpr std::size_t mostListedFlags = 50;
constexpr double mostFlagsInView = 4.5; ///< The half shows that there are more.

} // namespace

FlagsCard::FlagsCard(Session& session) : m_session(session), m_finding(session.jobs()), m_area(new QScrollArea) {
    setObjectName("flags");
    setProperty("look", "card");
    m_area->setWidgetResizable(true);
    m_area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setLayout(makeRow({m_area}));
    layout()->setContentsMargins(12, 3, 4, 3);
    hide();
    connect(&m_finding, &Job::stopped, this, [this] { m_examined = nullptr; });
}

void FlagsCard::refresh() {
    const Source& source = m_session.source();
    if (source.dataset == m_examined) return;
    if (!source.dataset || !m_examined || source.dataset->table != m_examined->table) hide();
    setEnabled(false);
    m_finding.stop();
    m_examined = source.dataset;
    if (!m_examined) return;
    m_finding.start(
        {},
        [data = m_examined, roles = source.experiment.roles](const core::Control& control) {
            return core::findFlags(*data, roles, control);
        },
        [this](std::vector<core::Flag> flags) { present(std::move(flags)); });
}

void FlagsCard::present(std::vector<core::Flag> flags) {
    m_flags = std::move(flags);
    m_flags.resize(std::min(m_flags.size(), mostListedFlags));
    auto* list = new QWidget;
    auto* lines = new QVBoxLayout(list);
    lines->setContentsMargins({});
    lines->setSpacing(0);
    const auto roles = [this] { return m_session.source().experiment.roles; };
    for (const core::Flag& flag : m_flags) {
        QLabel* text = makeLabel("⚠ " + qs(flag.message), "problem");
        text->setToolTip(literalTip(qs(flag.message)));
        text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        QHBoxLayout* line = makeRow({text});
        line->setStretch(0, 1);
        lines->addLayout(line);
        const auto offer = [&](const QString& caption, const std::function<void()>& mend) {
            QPushButton* button = makeButton(caption, mend, "link");
            button->setObjectName(flag.columns.empty() ? caption : caption + ' ' + qs(flag.columns.front()));
            button->setAccessibleDescription(qs(flag.message));
            line->addWidget(button);
        };
        if (flag.columns.empty()) {
            offer("Open without the copies", [this, &flag] {
                m_session.openRows("without copies",
                                   [copies = flag.rows, count = m_examined->table->rows()](const core::Control&) {
                                       return core::complementOf(copies, count);
                                   });
            });
            continue;
        }
        offer(flag.offersId(roles()) ? "Use as id" : "Leave out",
              [this, &flag, roles] { setRoles(flag.mended(roles())); });
        offer("Keep", [this, &flag, roles] { setRoles(flag.overruled(roles())); });
    }
    m_area->setWidget(list);
    const auto count = double(m_flags.size());
    if (count > 0) m_area->setFixedHeight(qRound(list->sizeHint().height() * std::min(1.0, mostFlagsInView / count)));
    setEnabled(true);
    setVisible(count > 0);
}

void FlagsCard::setRoles(const core::Roles& roles) {
    setEnabled(false); // Until the flags are those of the new roles.
    core::Experiment experiment = m_session.source().experiment;
    experiment.roles = roles;
    m_session.editExperiment(experiment);
}

} // namespace ui
