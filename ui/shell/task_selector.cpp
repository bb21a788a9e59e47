#include "ui/shell/task_selector.h"

#include "ui/pages/page.h"
#include "ui/widgets/form.h"
#include "ui/widgets/widgets.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QCoreApplication>
#include <QEvent>
#include <QTabBar>
#include <QTabWidget>

namespace ui {
namespace {

class TaskSelector final : public QWidget {
public:
    TaskSelector(QTabWidget& pages, Session& session) : m_pages(pages), m_box(new QComboBox) {
        m_box->setObjectName("shownTask");
        m_box->setAccessibleName("Task");
        m_box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        m_box->setMinimumWidth(60);
        setLayout(makeRow({makeLabel("Task", "muted"), m_box}));
        layout()->setContentsMargins(8, 0, 0, 2);
        static_cast<QBoxLayout*>(layout())->setStretch(1, 1);
        pages.setCornerWidget(this);
        connect(m_box, &QComboBox::activated, this, [this, &session](int index) {
            const int first = offer().unchosen.isEmpty() ? 0 : 1;
            session.setTask(index < first ? "" : std::string(offer().names.at(index - first)));
        });
        connect(&pages, &QTabWidget::currentChanged, this, &TaskSelector::follow);
        for (int index = 0; index < pages.count(); ++index)
            connect(static_cast<Page*>(pages.widget(index)), &Page::taskOfferChanged, this, &TaskSelector::follow);
        follow();
    }

    /// As wide as the names need, so far as the tabs leave room.
    [[nodiscard]] QSize sizeHint() const override {
        const QSize wanted = QWidget::sizeHint();
        const int room = std::max(m_pages.width() - m_pages.tabBar()->sizeHint().width(), 9 * fontMetrics().height());
        return isHidden() ? QSize(0, 0) : QSize(std::min(wanted.width(), room), wanted.height());
    }

    [[nodiscard]] QSize minimumSizeHint() const override { return {0, 0}; }

private:
    [[nodiscard]] const TaskOffer& offer() const { return static_cast<Page*>(m_pages.currentWidget())->taskOffer(); }

    void follow() {
        const TaskOffer& tasks = offer();
        QStringList items = tasks.unchosen.isEmpty() ? QStringList() : QStringList{tasks.unchosen};
        const auto first = items.size();
        for (const std::string& name : tasks.names) items << qs(name);
        Form::setItems(m_box, items, {});
        const auto shown = std::ranges::find(tasks.names, tasks.shown);
        if (shown != tasks.names.end()) m_box->setCurrentIndex(int(first + (shown - tasks.names.begin())));
        m_box->setToolTip(literalTip(m_box->currentText()));
        m_box->view()->setMinimumWidth(std::min(m_box->sizeHint().width(), m_pages.width()));
        setVisible(tasks.names.size() > 1);
        QEvent makeRoom(QEvent::LayoutRequest);
        QCoreApplication::sendEvent(&m_pages, &makeRoom);
    }

    QTabWidget& m_pages;
    QComboBox* m_box;
};

} // namespace

void addTaskSelector(QTabWidget& pages, Session& session) {
    new TaskSelector(pages, session);
}

} // namespace ui
