#pragma once

#include "ui/session/session.h"

#include <QWidget>

class QLabel;

namespace ui {

/// Takes the place of a page about a log: why it has no answer, and the buttons that lead on. It starts hidden.
class LogProblem : public QWidget {
public:
    /// `name` is the object name of its text.
    LogProblem(Session& session, const QString& name);

    /// Shows it.
    void explain(const Failure& failure);

private:
    Session& m_session;
    QLabel* m_text;
    QWidget* m_directions;
    QWidget* m_columns;
};

} // namespace ui
