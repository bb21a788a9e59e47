#pragma once

#include "core/explore/flags.h"
#include "ui/session/session.h"

#include <QFrame>

class QScrollArea;

namespace ui {

/// What is amiss in the current source's data, each with a button that mends it. It hides while nothing is.
class FlagsCard : public QFrame {
public:
    explicit FlagsCard(Session& session);

    /// Looks at the source again, on a worker.
    void refresh();

private:
    void present(std::vector<core::Flag> flags);
    void setRoles(const core::Roles& roles);

    Session& m_session;
    Job m_finding;
    QScrollArea* m_area;
    core::SharedDataset m_examined;
    std::vector<core::Flag> m_flags;
};

} // namespace ui
