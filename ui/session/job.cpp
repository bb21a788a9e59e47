#include "ui/session/job.h"

#include "core/base/parallel.h"
#include "core/io/parts.h"

#include <QPointer>
#include <QThreadPool>

#include <unistd.h>

#include <algorithm>
#include <atomic>

namespace ui {
namespace {

/// Short work never queues behind long work, even where there are few cores.
constexpr int poolThreads = 32;

/// Leaves the window three quarters of a core that it shares with a worker. Linux gives each thread its own nice value.
void lowerPriority() {
    [[maybe_unused]] thread_local const int niceValue = nice(5);
}

/// Call it while an exception is being handled.
Failure currentFailure() {
    try {
        throw;
    } catch (const core::FindingsError& error) {
        return {QString::fromUtf8(error.what()), error.findings()};
    } catch (const core::PartError& error) {
        return {.message = QString::fromUtf8(error.what()), .part = error.part};
    } catch (const core::CheckFailure& error) {
        return {QString::fromUtf8(error.what()), {error.finding}, true};
    } catch (const core::RunError& error) {
        return {QString::fromUtf8(error.what()), {}, true};
    } catch (const std::bad_alloc&) {
        return {"The memory ran out. Close some runs, or use less data."};
    } catch (const std::exception& error) {
        return {QString::fromUtf8(error.what())};
    }
}

} // namespace

struct Job::State {
    std::stop_source stop; ///< Also requested once the work has ended, or its Job is gone.
    std::atomic<double> progress = 0;
};

Jobs::Jobs() : m_pool(new QThreadPool(this)), m_fullPriorityPool(new QThreadPool(this)) {
    for (QThreadPool* pool : {m_pool, m_fullPriorityPool}) pool->setMaxThreadCount(poolThreads);
}

Jobs::~Jobs() {
    qDeleteAll(findChildren<Job*>(Qt::FindDirectChildrenOnly));
    for (QThreadPool* pool : {m_pool, m_fullPriorityPool}) pool->waitForDone();
}

std::vector<Job*> Jobs::titled() const {
    std::vector<Job*> jobs = m_running;
    std::erase_if(jobs, [](const Job* job) { return job->title().isEmpty(); });
    return jobs;
}

const Job* Jobs::foremost() const {
    const std::vector<Job*> jobs = titled();
    return jobs.empty() ? nullptr : jobs.front();
}

void Jobs::stopTitled() {
    while (foremost()) titled().front()->stop();
}

void Jobs::discard(std::shared_ptr<const void> value) {
    if (value.use_count() == 1) m_pool->start([last = std::move(value)]() mutable { last.reset(); });
}

Job::~Job() {
    if (!m_state) return;
    m_state->stop.request_stop();
    std::erase(m_jobs.m_running, this);
    QMetaObject::invokeMethod(&m_jobs, &Jobs::changed, Qt::QueuedConnection);
}

Job* Job::detached(Jobs& jobs) {
    auto* job = new Job(jobs);
    job->setParent(&jobs);
    connect(job, &Job::runningChanged, job, [job](bool running) {
        if (!running) job->deleteLater();
    });
    return job;
}

void Job::launch(const QString& title, std::function<Delivery(const core::Control&, const Post&)> work) {
    if (m_state)
        m_state->stop.request_stop();
    else
        m_jobs.m_running.push_back(this);
    m_title = title;
    m_state = std::make_shared<State>();
    const Post post = [jobs = &m_jobs, state = m_state](Delivery delivery) {
        QMetaObject::invokeMethod(
            jobs,
            [state, delivery = std::move(delivery)] {
                if (!state->stop.stop_requested()) delivery();
            },
            Qt::QueuedConnection);
    };
    QThreadPool* pool = keepsPriority ? m_jobs.m_fullPriorityPool : m_jobs.m_pool;
    pool->start([this, post, state = m_state, givesWay = !keepsPriority, work = std::move(work)] {
        if (givesWay) lowerPriority();
        const core::Control control{state->stop.get_token(), [&](double fraction) { state->progress = fraction; },
                                    core::availableThreads()};
        try {
            post([this, last = work(control, post)] { finish(last); });
        } catch (const core::Cancelled&) {
            post([this] { stop(); });
        } catch (...) {
            post([this, failure = currentFailure()] { fail(failure); });
        }
    });
    emit runningChanged(true);
    emit m_jobs.changed();
}

void Job::stop() {
    if (m_state) finish([this] { emit stopped(); });
}

double Job::progress() const {
    return m_state ? m_state->progress.load() : 0;
}

void Job::finish(const Delivery& last) {
    std::exchange(m_state, nullptr)->stop.request_stop();
    std::erase(m_jobs.m_running, this);
    emit runningChanged(false);
    emit m_jobs.changed();
    const QPointer<Job> alive(this);
    last();
    if (alive) emit finished();
}

void Job::fail(const Failure& failure) {
    finish([&] {
        if (onFailure)
            onFailure(failure);
        else
            emit m_jobs.failed(failure);
    });
}

} // namespace ui
