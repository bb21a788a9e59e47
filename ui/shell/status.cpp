#include "ui/shell/status.h"

#include "ui/session/session.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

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

class StatusBar final : public QStatusBar {
public:
    explicit StatusBar(Session& session)
        : m_session(session),
          m_title(makeLabel({}, "muted")),
          m_progress(new QProgressBar),
          m_stop(makeButton("Stop", [this] { stop(); }, "link")) {
        setSizeGripEnabled(false);
        setContentsMargins(8, 0, 8, 0);
        m_title->setObjectName("status");
        m_stop->setObjectName("stop");
        m_progress->setAccessibleName("Progress");
        m_progress->setRange(0, steps);
        m_progress->setTextVisible(false);
        m_progress->setFixedWidth(220);
        for (QWidget* part : std::initializer_list<QWidget*>{m_title, m_progress, m_stop}) addWidget(part);
        m_title->setMinimumHeight(30); // As high as the buttons, so that the pages stay put when those come and go.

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
        follow();
    }

private:
    static constexpr int steps = 1000;

    void follow() {
        const Job* job = m_session.jobs().foremost();
        m_progress->setVisible(job);
        m_stop->setVisible(job);
        if (job) {
            m_title->setText(job->title() + "…");
            m_progress->setValue(int(job->progress() * steps));
            if (!m_timer.isActive()) m_timer.start();
        } else if (m_timer.isActive()) {
            m_title->clear();
            m_timer.stop();
        }
    }

    void stop() {
        m_session.jobs().stopTitled();
        m_title->setText("Stopped.");
    }

    Session& m_session;
    QLabel* m_title;
    QProgressBar* m_progress;
    QPushButton* m_stop;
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
