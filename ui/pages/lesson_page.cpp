#include "core/lessons/play.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

#include <QEvent>
#include <QPushButton>
#include <QScrollArea>
#include <QShortcut>
#include <QSlider>

namespace ui {
namespace {

class LessonPage final : public Page {
public:
    explicit LessonPage(Session& session)
        : Page(session, "Lesson"),
          m_job(session.jobs()),
          m_title(makeLabel({}, "verdict", true)),
          m_count(makeLabel({}, "heading")),
          m_text(makeLabel({}, "story", true)),
          m_readout(makeLabel({}, "title", true)),
          m_knobs(new QWidget),
          m_back(button("Back", [this] { goTo(m_step - 1); })),
          m_next(button("Next", [this] { goTo(m_step + 1); })),
          m_pair(new QVBoxLayout),
          m_plots{new PlotView(session), new PlotView(session)} {
        m_text->setObjectName("lessonText");
        m_readout->setObjectName("readout");
        m_readout->setContentsMargins(4, 0, 4, 0);
        (new QVBoxLayout(m_knobs))->setContentsMargins({});
        auto* plots = new QVBoxLayout;
        plots->addWidget(m_readout);
        plots->addLayout(m_pair, 1);
        for (PlotView* plot : m_plots) m_pair->addWidget(plot, 1);
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(4, 8, 4, 0);
        layout->addWidget(makeStory(), 3);
        layout->addLayout(plots, 7);

        // A presenter's remote sends these keys.
        new QShortcut(Qt::Key_PageUp, this, m_back, &QPushButton::click);
        new QShortcut(Qt::Key_PageDown, this, m_next, &QPushButton::click);
        m_back->setToolTip("Page Up");
        m_next->setToolTip("Page Down");

        connect(&session, &Session::sourcesChanged, this, [this] {
            m_job.stop();
            invalidate();
        });
        m_job.onFailure = [this](const Failure& failure) {
            m_readout->setText("⚠ " + inWindowTerms(failure.message));
            if (m_outdated) play();
        };
    }

    [[nodiscard]] bool applies() const override { return session().source().lesson != nullptr; }

private:
    /// What is kept of each open lesson while another source is shown.
    struct Progress {
        core::SharedTable data; ///< As it was read.
        core::Indices positions;
    };

    static QPushButton* button(const QString& name, const std::function<void()>& clicked, const char* look = "") {
        QPushButton* made = makeButton(name, clicked, look);
        made->setObjectName(name);
        return made;
    }

    QWidget* makeStory() {
        auto* scroll = new QScrollArea;
        scroll->setWidgetResizable(true);
        scroll->setFocusPolicy(Qt::NoFocus);
        m_text->setAlignment(Qt::AlignTop);
        scroll->setWidget(m_text);
        QFrame* card = makeCard();
        auto* column = static_cast<QVBoxLayout*>(card->layout());
        column->addWidget(m_title);
        column->addWidget(m_count);
        column->addWidget(scroll, 1);
        column->addWidget(m_knobs);
        column->addLayout(makeRow({button("Reset", [this] { reset(); }, "link"), nullptr, m_back, m_next}));
        return card;
    }

    /// Two plots stand side by side where large type would leave them too little height above each other.
    bool event(QEvent* event) override {
        constexpr int linesToStack = 34;
        if (event->type() == QEvent::Resize || event->type() == QEvent::FontChange)
            m_pair->setDirection(height() < linesToStack * fontMetrics().height() ? QBoxLayout::LeftToRight
                                                                                  : QBoxLayout::TopToBottom);
        return Page::event(event);
    }

    void refresh() override {
        const bool isNew = std::exchange(m_lesson, session().source().lesson) != m_lesson;
        std::erase_if(m_progress, [](const auto& entry) { return entry.first.use_count() == 1; });
        m_progress.try_emplace(m_lesson, Progress{session().source().table, m_lesson->startPositions()});
        m_title->setText(qs(m_lesson->title));
        if (isNew) m_figures.clear();
        listSliders();
        goTo(isNew ? 0 : m_step);
        play();
    }

    void listSliders() {
        qDeleteAll(m_knobs->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
        for (std::size_t index = 0; index < m_lesson->sliders.size(); ++index) {
            const core::Lesson::Slider& own = m_lesson->sliders[index];
            QLabel* label = makeLabel({}, "title", true);
            auto* slider = new QSlider(Qt::Horizontal);
            slider->setObjectName(qs(own.label));
            slider->setAccessibleName(qs(own.label));
            slider->setRange(0, int(own.choices.size()) - 1);
            slider->setPageStep(1);

            slider->setValue(int(m_progress.at(m_lesson).positions[index]));
            const auto name = [label, &own](int position) {
                label->setText(qs(own.label + ": " + own.choices[position].name));
            };
            name(slider->value());
            connect(slider, &QSlider::valueChanged, this, [this, index, name](int position) {
                name(position);
                m_progress.at(m_lesson).positions[index] = position;
                play();
            });
            m_knobs->layout()->addWidget(label);
            m_knobs->layout()->addWidget(slider);
        }
    }

    void reset() {
        m_progress.at(m_lesson).positions = m_lesson->startPositions();
        session().select({});
        listSliders();
        goTo(0);
        play();
    }

    void goTo(std::size_t step) {
        m_step = step;
        m_count->setText(QString("STEP %1 OF %2").arg(step + 1).arg(m_lesson->steps.size()));
        m_text->setText(qs(m_lesson->steps.at(step).text));
        m_back->setEnabled(step > 0);
        m_next->setEnabled(step + 1 < m_lesson->steps.size());
        const core::Strings& views = m_lesson->steps[step].views;
        for (std::size_t index = 0; index < m_plots.size(); ++index) {
            m_plots[index]->setVisible(index < views.size());
            if (index < views.size())
                m_plots[index]->setFigure(
                    m_figures.empty() ? std::make_shared<const core::Figure>(core::Figure{.caption = "Training…"})
                                      : m_figures.at(views[index]));
        }
    }

    /// Work under way is left to finish, so that the plots keep up while a slider is dragged.
    void play() {
        m_outdated = m_job.isRunning();
        if (m_outdated) return;
        m_job.start(
            "Training for the lesson",
            [lesson = m_lesson, progress = m_progress.at(m_lesson)](const core::Control& control) {
                return core::playLesson(*lesson, progress.data, progress.positions, control);
            },
            [this](const core::LessonOutcome& outcome) {
                m_figures = outcome.figures;
                m_readout->setText(inWindowTerms(qs(outcome.readout)));
                goTo(m_step);
                session().showLessonOutcome(outcome);
                if (m_outdated) play();
            });
    }

    Job m_job;
    bool m_outdated = false; ///< A slider has moved since the work under way began.
    std::shared_ptr<const core::Lesson> m_lesson;
    std::map<std::shared_ptr<const core::Lesson>, Progress> m_progress;
    std::size_t m_step = 0;
    std::map<std::string, core::SharedFigure> m_figures;
    QLabel* m_title;
    QLabel* m_count;
    QLabel* m_text;
    QLabel* m_readout;
    QWidget* m_knobs;
    QPushButton* m_back;
    QPushButton* m_next;
    QBoxLayout* m_pair;
    std::array<PlotView*, 2> m_plots;
};

} // namespace

Page* makeLessonPage(Session& session) {
    return new LessonPage(session);
}

} // namespace ui
