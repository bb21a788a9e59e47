#include "core/report/answers/answers.h"
#include "ui/pages/best/answer_view.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/form.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>

namespace ui {
namespace {

/// One axis of the trade-off.
struct ObjectiveChoice {
    QComboBox* way = new QComboBox;
    QComboBox* name = new QComboBox;
};

class TradeOffView final : public AnswerView {
public:
    explicit TradeOffView(Session& session)
        : AnswerView(session),
          m_choices(new QWidget),
          m_plot(new PlotView(session)),
          m_front(new SheetView(session, "The front", "front", SheetView::Rows::Pickable)) {
        QHBoxLayout* row = makeRow(
            {m_axes[0].way, m_axes[0].name, makeLabel("against", "muted"), m_axes[1].way, m_axes[1].name, nullptr});
        row->setContentsMargins(10, 0, 0, 0);
        const auto prepare = [this](QComboBox* box, const QString& name, int letters) {
            box->setObjectName(name);
            box->setAccessibleName(name);
            box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
            box->setMinimumContentsLength(letters);
            connect(box, &QComboBox::activated, this, &TradeOffView::invalidate);
        };
        for (const ObjectiveChoice& axis : m_axes) {
            const QString name = &axis == m_axes.data() ? "First objective" : "Second objective";
            axis.way->addItems({"low", "high"});
            connect(axis.name, &QComboBox::activated, this, [this, &axis] { pointAsLogDoes(axis); });
            prepare(axis.way, name + "'s direction", 3);
            prepare(axis.name, name, 12);
        }
        m_front->fitHeight(5);
        m_choices->setLayout(row);
        static_cast<QBoxLayout*>(layout())->insertWidget(0, m_choices);
        body()->addWidget(m_plot, 1);
        body()->addWidget(m_front);
        connect(m_front, &SheetView::rowPicked, this, [this](std::optional<std::size_t> picked) {
            if (picked && *picked < m_frontRows.size())
                this->session().select(core::Selection(core::Indices{m_frontRows[*picked]}), this);
        });
    }

    [[nodiscard]] bool showsOneTask() const override { return true; }

private:
    void followTask() override { invalidate(); }

    void pointAsLogDoes(const ObjectiveChoice& axis) {
        if (axis.name->currentIndex() >= 0)
            axis.way->setCurrentIndex(
                m_measurements[axis.name->currentIndex()].direction == core::Direction::Maximize ? 1 : 0);
    }

    void listChoices() {
        m_measurements = core::measurementsOf(*log()->data);
        QStringList names;
        for (const core::Measurement& measurement : m_measurements) names << qs(measurement.name);
        const QStringList energies = names.mid(1).filter("energy", Qt::CaseInsensitive);
        const QStringList defaults{names.value(0), energies.value(0, names.value(1))};
        for (const ObjectiveChoice& axis : m_axes) {
            const bool isKept = names.contains(axis.name->currentText());
            Form::setItems(axis.name, names, isKept ? axis.name->currentText() : defaults[&axis - m_axes.data()]);
            if (!isKept) pointAsLogDoes(axis);
        }
        m_choices->setVisible(names.size() > 1);
    }

    void refresh() override {
        listChoices();
        if (m_measurements.size() < 2) {
            job().stop();
            inviteToColumns("A trade-off weighs two measurements, such as time and energy, and this log has only one. "
                            "If another column holds one, give it the role \"measurement\".");
            return;
        }
        std::vector<core::Measurement> objectives;
        objectives.reserve(m_axes.size());
        for (const ObjectiveChoice& axis : m_axes)
            objectives.push_back(
                {.name = axis.name->currentText().toStdString(),
                 .direction = axis.way->currentIndex() == 1 ? core::Direction::Maximize : core::Direction::Minimize});
        job().start(
            {},
            [tuned = log(), task = chosenTaskIn(*log(), session().source()), objectives](const core::Control&) {
                return tradeOffOf(*tuned, task, objectives);
            },
            [this](const core::tuning::TradeOff& result) {
                say(core::summaryOf(result), result.warnings);
                m_frontRows = core::gather(log()->tasks[result.task].trials.rows, result.front);
                m_front->compute(
                    [tuned = log(), result](const core::Control&) { return core::tradeOffSheet(*tuned, result); });
                m_plot->compute(
                    [tuned = log(), result](const core::Control&) { return core::tradeOffFigure(*tuned, result); });
            });
    }

    std::array<ObjectiveChoice, 2> m_axes;
    std::vector<core::Measurement> m_measurements;
    core::Indices m_frontRows;
    QWidget* m_choices;
    PlotView* m_plot;
    SheetView* m_front;
};

} // namespace

AnswerView* makeTradeOffView(Session& session) {
    return new TradeOffView(session);
}

} // namespace ui
