#include "ui/session/job_queue.h"

#include <utility>

namespace ui {

JobQueue::JobQueue(Jobs& jobs) : m_job(jobs) {
    connect(&m_job, &Job::finished, this, [this] {
        m_entries.pop_front();
        m_hasStarted = false;
        startNext();
    });
}

void JobQueue::add(const QString& label, Starter start) {
    m_entries.push_back({label, std::move(start)});
    startNext();
}

void JobQueue::setPaused(bool paused) {
    if (std::exchange(m_paused, paused) != paused) startNext();
}

void JobQueue::cancel(std::size_t index) {
    if (index == 0 && m_hasStarted) {
        m_job.stop();
    } else if (index < m_entries.size()) {
        m_entries.erase(m_entries.begin() + std::ptrdiff_t(index));
        emit changed();
    }
}

void JobQueue::cancelAll() {
    for (std::size_t index = m_entries.size(); index-- > 0;) cancel(index);
}

QStringList JobQueue::labels() const {
    QStringList all;
    for (const Entry& entry : m_entries) all << entry.label;
    return all;
}

void JobQueue::startNext() {
    while (!m_hasStarted && !m_paused && !m_entries.empty()) {
        m_hasStarted = true;
        m_job.onFailure = {};
        m_entries.front().start(m_job);
        m_hasStarted = m_job.isRunning();
        if (!m_hasStarted) m_entries.pop_front();
    }
    emit changed();
}

} // namespace ui
