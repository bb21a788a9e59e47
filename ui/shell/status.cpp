#include "ui/shell/status.h"

#include "ui/session/session.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

#include <QPointer>
#include <QProgressBar>
#include <QPushButton>
#include <QStatusBar>
#include <QTimer>

namespace ui {
namespace {

class Banner final : public QWidget {
public:
    explicit Banner(Session& session)
        : m_frame(new QFrame),
          m_text(makeLabel({}, "", true)),
          m_action(makeButton({}, [this] { std::function(m_notice.action)(); }, "link")) {
        setObjectName("banner");
        m_text->setObjectName("bannerText");
        m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        m_action->setObjectName("bannerAction");
        QHBoxLayout* row = makeRow({m_text, m_action, makeButton("Dismiss", [this] { hide(); }, "link")});
        row->setStretch(0, 1);
        row->setContentsMargins(12, 4, 6, 4);
        m_frame->setLayout(row);
        setLayout(makeRow({m_frame}));
        layout()->setContentsMargins(8, 6, 8, 6);
        hide();
        connect(&session, &Session::announced, this, [this](const Notice& notice) {
            m_notice = notice;
            m_text->setText(inWindowTerms(notice.isError ? "⚠  " + notice.text : notice.text));
            m_action->setText(notice.actionName);
            m_action->setVisible(bool(notice.action));
            setLook(m_frame, notice.isError ? "error" : "information");
            setVisible(!notice.text.isEmpty());
        });
    }

private:
    Notice m_notice;
    QFrame* m_frame;
    QLabel* m_text;
    QPushButton* m_action;
};

/// One job's title and progress, and the button that stops it.
class JobView final : public QWidget {
public:
    JobView()
        : m_title(makeLabel({}, "muted")),
          m_progress(new QProgressBar),
          m_stop(makeButton("Stop", [this] { stop(); }, "link")) {
        m_title->setObjectName("status");
        m_title->setMinimumHeight(30); // As high as the buttons, so that the pages stay put when those come and go.
        m_stop->setObjectName("stop");
        m_progress->setAccessibleName("Progress");
        m_progress->setRange(0, steps);
        m_progress->setTextVisible(false);
        m_progress->setFixedWidth(140);
        setLayout(makeRow({m_title, m_progress, m_stop}));
        layout()->setContentsMargins({});
    }

    /// Null for none.
    void setJob(Job* job) {
        constexpr int widestTitle = 280;
        m_job = job;
        m_progress->setVisible(job);
        m_stop->setVisible(job);
        if (job) {
            m_title->setText(m_title->fontMetrics().elidedText(job->title() + "…", Qt::ElideMiddle, widestTitle));
            m_progress->setValue(int(job->progress() * steps));
        } else if (m_title->text() != stoppedText) {
            m_title->clear();
        }
    }

private:
    static constexpr int steps = 1000;
    static constexpr auto stoppedText = "Stopped.";

    void stop() {
        if (m_job) m_job->stop();
        if (!m_job) m_title->setText(stoppedText);
    }

    QPointer<Job> m_job;
    QLabel* m_title;
    QProgressBar* m_progress;
    QPushButton* m_stop;
};

class StatusBar final : public QStatusBar {
public:
    explicit StatusBar(Session& session)
        : m_session(session), m_views{new JobView, new JobView}, m_more(makeLabel({}, "muted")) {
        setSizeGripEnabled(false);
        setContentsMargins(8, 0, 8, 0);
        for (JobView* view : m_views) addWidget(view);
        addWidget(m_more);

        QPushButton* clear = makeButton({}, [&session] { session.select({}); }, "link");
        clear->setObjectName("clearSelection");
        addPermanentWidget(clear);
        clear->hide();
        connect(&session, &Session::selectionChanged, this, [&session, clear] {
            clear->setText(qs(core::counted(session.selection().count(), "row") + " selected: clear"));
            clear->setVisible(!session.selection().isEmpty());
        });

        m_timer.setInterval(80);
        connect(&m_timer, &QTimer::timeout, this, &StatusBar::follow);
        connect(&session.jobs(), &Jobs::changed, this, &StatusBar::follow);
        connect(&session, &Session::sourcesChanged, this, &StatusBar::follow);
        follow();
    }

private:
    void follow() {
        const std::vector<Job*> jobs = m_session.shownJobs();
        for (std::size_t index = 0; index < m_views.size(); ++index) {
            m_views[index]->setJob(index < jobs.size() ? jobs[index] : nullptr);
            m_views[index]->setVisible(index == 0 || index < jobs.size());
        }
        m_more->setText(jobs.size() > m_views.size() ? QString("and %1 more").arg(jobs.size() - m_views.size()) : "");
        if (jobs.empty())
            m_timer.stop();
        else if (!m_timer.isActive())
            m_timer.start();
    }

    Session& m_session;
    std::array<JobView*, 2> m_views;
    QLabel* m_more;
    QTimer m_timer;
};

} // namespace

QWidget* makeBanner(Session& session) {
    return new Banner(session);
}

QStatusBar* makeStatusBar(Session& session) {
    return new StatusBar(session);
}

} // namespace ui
