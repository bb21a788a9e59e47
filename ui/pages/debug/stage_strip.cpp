#include "ui/pages/debug/stage_strip.h"

#include "ui/widgets/widgets.h"

namespace ui {
namespace {

constexpr std::array<const char*, core::stageNames.words.size()> checks{
    "Every label is a finite number or a class.",
    "Every cell that was read is finite or missing.",
    "Each matrix that XGBoost is handed, derived features included, has the right shape and no infinity.",
    "Every tensor operation, custom gradient and round of boosting has the right shapes and finite values.",
    "There is one finite prediction for each held-out row.",
    "Each row is recorded exactly once in every repeat.",
    "Every metric is finite and within its bounds."};

struct Appearance {
    const char* words;
    const char* look;
};

Appearance appearanceOf(core::StageState state) {
    switch (state) {
    case core::StageState::Passed: return {"✓ passed", "information"};
    case core::StageState::Failed: return {"✕ failed", "error"};
    case core::StageState::NotReached: return {"not reached", "card"};
    case core::StageState::Unused: return {"not used", "card"};
    case core::StageState::Unchecked: break;
    }
    return {"not checked", "card"};
}

} // namespace

StageStrip::StageStrip() {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(3);
    for (std::size_t index = 0; index < checks.size(); ++index) {
        if (index > 0) row->addWidget(makeLabel("›", "muted"));
        QLabel* stage = m_stages.emplace_back(makeLabel());
        stage->setObjectName("stage " + qs(core::stageNames.words[index]));
        stage->setAlignment(Qt::AlignCenter);
        stage->setMargin(4);
        stage->setMinimumWidth(40);
        stage->setToolTip(literalTip(checks[index]));
        row->addWidget(stage, 1);
    }
}

void StageStrip::setStates(const core::StageStates& states) {
    for (std::size_t index = 0; index < states.size(); ++index) {
        const auto [words, look] = appearanceOf(states[index]);
        const QString name = qs(core::stageNames.words[index]);
        m_stages[index]->setText(name.left(1).toUpper() + name.mid(1) + '\n' + words);
        setLook(m_stages[index], look);
    }
}

} // namespace ui
