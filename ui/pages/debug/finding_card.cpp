#include "ui/pages/debug/finding_card.h"

#include "core/report/diagnosis.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

#include <QPushButton>

#include <fmt/core.h>

namespace ui {
namespace {

QLabel* makeSize(const core::Indices& shape, std::size_t axis, bool differs) {
    QLabel* size = makeLabel(axis < shape.size() ? QString::number(shape[axis]) : "none", differs ? "error" : "card");
    size->setAlignment(Qt::AlignCenter);
    size->setMargin(3);
    size->setMinimumWidth(90);
    return size;
}

/// The two shapes above one another, axis by axis.
QWidget* makeShapes(const core::ShapeMismatch& shapes) {
    auto* view = new QWidget;
    view->setObjectName("shapes");
    auto* grid = new QGridLayout(view);
    grid->setContentsMargins({});
    grid->setSpacing(4);
    grid->addWidget(makeLabel("Expected", "muted"), 1, 0);
    grid->addWidget(makeLabel("Found", "muted"), 2, 0);
    const core::Indices differing = core::differingAxes(shapes);
    const int rank = int(std::max(shapes.expected.size(), shapes.found.size()));
    for (int axis = 0; axis < rank; ++axis) {
        const bool differs = std::ranges::binary_search(differing, std::size_t(axis));
        QLabel* head =
            makeLabel(QString(differs ? "✕ axis %1 differs" : "axis %1").arg(axis), differs ? "problem" : "muted");
        head->setObjectName(QString("axis %1").arg(axis));
        grid->addWidget(head, 0, axis + 1, Qt::AlignHCenter);
        grid->addWidget(makeSize(shapes.expected, axis, differs), 1, axis + 1);
        grid->addWidget(makeSize(shapes.found, axis, differs), 2, axis + 1);
    }
    grid->setColumnStretch(rank + 1, 1);
    return view;
}

} // namespace

FindingCard::FindingCard(Session& session)
    : m_message(makeLabel({}, "title", true)),
      m_details(makeLabel({}, "muted", true)),
      m_jump(makeButton("Show in Data", [this, &session] { emit session.cellRequested(m_location); }, "link")) {
    setProperty("look", "card");
    m_message->setObjectName("finding");
    m_details->setObjectName("findingDetails");
    m_jump->setObjectName("showInData");
    for (QLabel* label : {m_message, m_details}) label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 8, 8);
    layout->setSpacing(2);
    QHBoxLayout* head = makeRow({m_message, m_jump});
    head->setStretch(0, 1);
    layout->addLayout(head);
    layout->addWidget(m_details);
}

void FindingCard::setFinding(const core::Finding& finding) {
    m_location = finding.location;
    core::Location brief = m_location;
    brief.file = std::filesystem::path(brief.file).filename();
    m_message->setText(inWindowTerms(qs("✕ " + brief.describe(finding.message))));
    m_details->setText(qs(fmt::format("Stage: {}. {}", core::describeStage(finding), core::describeOrigin(finding))));
    m_jump->setVisible(m_location.line > 0);
    delete std::exchange(m_shapes, finding.shapes ? makeShapes(*finding.shapes) : nullptr);
    if (m_shapes) layout()->addWidget(m_shapes);
}

} // namespace ui
