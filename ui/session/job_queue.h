#pragma once

#include "ui/session/job.h"

#include <QStringList>

#include <deque>

namespace ui {

/// Runs pieces of work one after another in one Job. When one ends, fails or is stopped, the next starts.
class JobQueue : public QObject {
    Q_OBJECT

public:
    /// Is called when its turn comes, and starts the job. If it does not, the turn passes on.
    using Starter = std::function<void(Job&)>;

    explicit JobQueue(Jobs& jobs);

    void add(const QString& label, Starter start);
    /// While it is paused, nothing more starts. What has started goes on.
    void setPaused(bool paused);
    /// Stops the work at this place in `labels`, or drops it if it still waits.
    void cancel(std::size_t index);
    void cancelAll();

    /// Of the work that has started, and then of the work that waits.
    [[nodiscard]] QStringList labels() const;
    [[nodiscard]] std::size_t size() const { return m_entries.size(); }
    [[nodiscard]] bool isEmpty() const { return m_entries.empty(); }
    [[nodiscard]] const Job& job() const { return m_job; }

signals:
    void changed();

private:
    struct Entry {
        QString label;
        Starter start;
    };

    void startNext();

    Job m_job;
    std::deque<Entry> m_entries;
    bool m_hasStarted = false; ///< The first entry has.
    bool m_paused = false;
};

} // namespace ui
