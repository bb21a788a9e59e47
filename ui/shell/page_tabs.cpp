#include "ui/shell/page_tabs.h"

#include "ui/pages/page.h"
#include "ui/shell/task_selector.h"
#include "ui/widgets/widgets.h"

#include <QPushButton>

namespace ui {
namespace {

struct JobStage {
    QString name;
    QString tip;
    QStringList pages;
};

const std::vector<JobStage>& jobStages() {
    static const std::vector<JobStage> all{
        {"Data", "The rows and columns, and plots that need no run", {"Data", "Explore"}},
        {"Model", "How good a model is, and where it goes wrong", {}},
        {"Predict", "A model's answers for new rows", {"Predict"}},
        {"Tune", "What a search found, and what to measure next", {"Best", "Tuning"}}};
    return all;
}

} // namespace

PageTabs::PageTabs(Session& session) : m_session(session), m_stageButtons(new QWidget) {
    setObjectName("pages");
    setAccessibleName("Pages");
    for (Page* page : makePages(session)) addTab(page, page->objectName());
    addTaskSelector(*this, session);
    auto* column = new QVBoxLayout(m_stageButtons);
    column->setContentsMargins(0, 0, 0, 4);
    column->setSpacing(1);
    for (const JobStage& stage : jobStages()) {
        QPushButton* button = makeButton(stage.name, [this, &stage] { showStage(stage.name); }, "stage");
        button->setObjectName("stage" + stage.name);
        button->setToolTip(stage.tip);
        button->setCheckable(true);
        column->addWidget(m_buttons[stage.name] = button);
    }
    for (const auto signal : {&Session::sourcesChanged, &Session::datasetChanged, &Session::experimentChanged,
                              &Session::sceneChanged, &Session::findingsChanged})
        connect(&session, signal, this, [this] {
            const QString current = currentWidget()->objectName();
            arrangeFor(titles().contains(current) ? current : "Data");
        });
    connect(&session, &Session::pageRequested, this, &PageTabs::showPage);
}

QStringList PageTabs::titles() const {
    QStringList applying;
    for (int index = 0; index < count(); ++index)
        if (m_session.isEmpty() || static_cast<Page*>(widget(index))->applies()) applying << tabText(index);
    return applying;
}

void PageTabs::showPage(const QString& title) {
    if (titles().contains(title)) arrangeFor(title);
}

QString PageTabs::stageOf(const QString& title) {
    const auto found =
        std::ranges::find_if(jobStages(), [&](const JobStage& stage) { return stage.pages.contains(title); });
    return found == jobStages().end() ? "Model" : found->name;
}

void PageTabs::showStage(const QString& stage) {
    QStringList own = titles();
    own.removeIf([&](const QString& title) { return stageOf(title) != stage; });
    const QString current = currentWidget()->objectName();
    showPage(own.contains(current) ? current : own.contains(m_lastShown[stage]) ? m_lastShown[stage] : own.value(0));
}

void PageTabs::arrangeFor(const QString& title) {
    m_lastShown[stageOf(currentWidget()->objectName())] = currentWidget()->objectName();
    const QStringList applying = titles();
    // Hiding the current tab would show another page on the way.
    for (int index = 0; index < count(); ++index)
        if (tabText(index) == title) {
            if (!isTabVisible(index)) setTabVisible(index, true);
            setCurrentIndex(index);
        }
    for (int index = 0; index < count(); ++index) {
        const bool isShown = applying.contains(tabText(index)) && stageOf(tabText(index)) == stageOf(title);
        if (isShown != isTabVisible(index)) setTabVisible(index, isShown);
    }
    for (const auto& entry : m_buttons) {
        entry.second->setVisible(
            std::ranges::any_of(applying, [&](const QString& each) { return stageOf(each) == entry.first; }));
        entry.second->setChecked(entry.first == stageOf(title));
    }
}

} // namespace ui
