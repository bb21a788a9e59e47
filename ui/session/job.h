#pragma once

#include "core/base/control.h"
#include "core/base/finding.h"
#include "core/data/table.h"

#include <QObject>

class QThreadPool;

namespace ui {

/// Why work ended early.
struct Failure {
    QString message;
    core::Findings findings; ///< If it failed a check.
    bool isRunError = false; ///< The input was accepted, and the work on it failed.
    core::FilePart part;     ///< If a file has several tables, and another may do.
};

class Job;

/// The worker threads, and all the work that is under way on them.
class Jobs : public QObject {
    Q_OBJECT

public:
    Jobs();
    /// Stops the Jobs that are its children, and waits for all work to end.
    ~Jobs() override;

    /// The running jobs that have a title, oldest first.
    [[nodiscard]] std::vector<Job*> titled() const;
    /// The oldest running job that has a title, or null.
    [[nodiscard]] const Job* foremost() const;
    /// Whether nothing runs, with a title or without.
    [[nodiscard]] bool isIdle() const { return m_running.empty(); }
    /// Stops the jobs that have a title.
    void stopTitled();
    /// Lets go of a value on a worker, since freeing a large one takes milliseconds.
    void discard(std::shared_ptr<const void> value);

signals:
    void changed();
    /// Of a job that has no handler of its own.
    void failed(const ui::Failure& failure);

private:
    friend class Job;

    QThreadPool* m_pool;
    QThreadPool* m_fullPriorityPool; ///< Apart, since a thread cannot get back the priority that it gave up.
    std::vector<Job*> m_running;
};

/// A slot for one piece of work at a time. Starting another, stopping, or destroying the Job stops the earlier work and
/// drops its result, without waiting. Use it on the GUI thread only, and destroy it before its Jobs.
class Job : public QObject {
    Q_OBJECT

public:
    /// Runs on the GUI thread.
    using Delivery = std::function<void()>;
    /// Any thread may call it; the delivery is dropped if the work has been stopped or has ended by then.
    using Post = std::function<void(Delivery)>;

    explicit Job(Jobs& jobs) : m_jobs(jobs) {}
    ~Job() override;

    /// For work that no other should replace: a Job that deletes itself when its work has ended.
    [[nodiscard]] static Job* detached(Jobs& jobs);

    /// Calls `work(control)` on a worker, then `done(result)` on the GUI thread. `work` owns its inputs and touches no
    /// widget. With a title, the status bar shows it with its progress and a Stop button.
    template <class Work, class Done> void start(const QString& title, Work work, Done done) {
        launch(title,
               [work = std::move(work), done = std::move(done)](const core::Control& control, const Post&) -> Delivery {
                   return [done, result = std::make_shared<decltype(work(control))>(work(control))] {
                       done(std::move(*result));
                   };
               });
    }
    /// As start, for work that posts results on its way. It returns its last delivery.
    void launch(const QString& title, std::function<Delivery(const core::Control&, const Post&)> work);
    void stop();

    [[nodiscard]] bool isRunning() const { return m_state != nullptr; }
    [[nodiscard]] const QString& title() const { return m_title; }
    /// 0 to 1.
    [[nodiscard]] double progress() const;

    /// Takes failures in place of Jobs::failed.
    std::function<void(const Failure&)> onFailure;
    /// Workers run at a lower priority than the window. Set this for work that times programs, which would inherit it.
    bool keepsPriority = false;

signals:
    void runningChanged(bool running);
    void stopped();
    /// After the work's result, failure or stop has been handled. It does not come for work that other work replaced.
    void finished();

private:
    struct State;

    void finish(const Delivery& last);
    void fail(const Failure& failure);

    Jobs& m_jobs;
    QString m_title;
    std::shared_ptr<State> m_state;
};

} // namespace ui
