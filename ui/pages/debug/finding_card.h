#pragma once

#include "ui/session/session.h"

#include <QFrame>

class QLabel;
class QPushButton;

namespace ui {

/// One finding in full: what went wrong and where, both shapes if they differ, and the way to its cell.
class FindingCard : public QFrame {
public:
    explicit FindingCard(Session& session);

    void setFinding(const core::Finding& finding);

private:
    core::Location m_location;
    QLabel* m_message;
    QLabel* m_details;
    QPushButton* m_jump;
    QWidget* m_shapes = nullptr;
};

} // namespace ui
