#pragma once

#include "ui/session/session.h"

class QWidget;

namespace ui {

/// Keeps a copy on disk of each source with unsaved runs. A copy goes when its source is saved or closed, or with this
/// object, so only a crash leaves one behind. The session must outlive it.
class Recovery : public QObject {
public:
    explicit Recovery(Session& session);
    ~Recovery() override;

    /// Asks whether to open the copies that no running program holds, if there are any. Call it once.
    void offerLeftovers(QWidget* parent);
    /// Brings the copies up to date, in the background. A timer calls it.
    void keepUp();

    /// Each copy has a folder of its own in this one.
    [[nodiscard]] static QString folder();

private:
    struct Copy;

    Session& m_session;
    std::map<SourceId, std::shared_ptr<Copy>> m_copies;
    std::vector<std::shared_ptr<Copy>> m_leftovers; ///< Locked, so that no other window offers them too.
    bool m_hasWarned = false;
};

} // namespace ui
