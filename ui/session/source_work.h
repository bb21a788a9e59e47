#pragma once

#include "ui/session/job_queue.h"
#include "ui/session/session.h"

namespace ui {

/// A run that has been asked for.
struct RunRequest {
    core::Experiment experiment;
    core::SharedTable table; ///< Null if the source was being read: the run then takes what that gives.
};

/// The jobs of one source. They go on while another source is in view, and end when this one is closed.
struct Session::Work {
    explicit Work(Jobs& jobs) : reading(jobs), training(jobs), saving(jobs), roles(jobs), following(jobs) {}

    JobQueue reading;
    JobQueue training; ///< Paused while there is reading to do.
    JobQueue saving;
    Job roles;
    Job following;

    core::SharedRun partial;                     ///< The folds so far of the run under way.
    std::weak_ptr<const RunRequest> lastRequest; ///< Expires when that run has ended.
    bool settingsEdited = false;                 ///< Since a run was last queued or chosen.
    QString readingFailure;                      ///< The message, until a read succeeds.
    std::optional<Notice> unseenFailure;         ///< Of a run that failed while another source was in view.
};

} // namespace ui
