#include "core/report/figures/tuning.h"
#include "ui/pages/tuning/parallel_view.h"
#include "ui/pages/tuning/views.h"
#include "ui/plots/plot_view.h"
#include "ui/widgets/form.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>

namespace ui {
namespace {

/// How the cost depends on one knob, on two, and on all.
class KnobsView final : public TuningView {
public:
    explicit KnobsView(Session& session)
        : m_first(makeChoice("Knob")),
          m_second(makeChoice("Second knob")),
          m_single(new PlotView(session)),
          m_pair(new PlotView(session)),
          m_parallel(new ParallelView(session)) {
        auto* plots = new QHBoxLayout;
        plots->addWidget(m_single, 1);
        plots->addWidget(m_pair, 1);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->addLayout(makeRow({makeLabel("Knob", "muted"), m_first, makeLabel("Second knob", "muted"), m_second,
                                   makeLabel("The most influential are listed first.", "note"), nullptr}));
        layout->addLayout(plots, 3);
        layout->addWidget(m_parallel, 2);
    }

private:
    QComboBox* makeChoice(const QString& name) {
        auto* box = new QComboBox;
        box->setObjectName(name);
        box->setAccessibleName(name);
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(14);
        connect(box, &QComboBox::activated, this, [this] { plot(); });
        return box;
    }

    void present(bool continues) override {
        m_listed = subject()->landscape.byInfluence();
        QStringList names;
        for (const std::size_t knob : m_listed) names << qs(subject()->landscape.knobs[knob].name);
        for (const auto& [box, place] : {std::pair(m_first, 0), {m_second, 1}}) {
            const bool keeps = continues && names.contains(box->currentText());
            Form::setItems(box, names, keeps ? box->currentText() : names.value(place, names.value(0)));
        }
        m_parallel->setLandscape({subject(), &subject()->landscape}, continues);
        plot();
    }

    void plot() {
        if (m_listed.empty()) {
            const auto nothing =
                std::make_shared<const core::Figure>(core::Figure{.caption = "No knob has two values yet."});
            for (PlotView* view : {m_single, m_pair}) view->setFigure(nothing);
            return;
        }
        const std::size_t x = m_listed.at(m_first->currentIndex());
        const std::size_t y = m_listed.at(m_second->currentIndex());
        m_single->compute(
            [shown = subject(), x](const core::Control&) { return core::knobFigure(shown->landscape, x); });
        m_pair->compute(
            [shown = subject(), x, y](const core::Control&) { return core::knobPairFigure(shown->landscape, x, y); });
    }

    QComboBox* m_first;
    QComboBox* m_second;
    PlotView* m_single;
    PlotView* m_pair;
    ParallelView* m_parallel;
    core::Indices m_listed; ///< The knob of each item.
};

} // namespace

TuningView* makeKnobsView(Session& session) {
    return new KnobsView(session);
}

} // namespace ui
