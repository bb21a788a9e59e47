#pragma once

#include "core/report/diagnosis.h"

#include <QWidget>

class QLabel;

namespace ui {

/// The pipeline from left to right. A sign and a word give each stage's state, as well as a colour.
class StageStrip : public QWidget {
public:
    StageStrip();

    void setStates(const core::StageStates& states);

private:
    std::vector<QLabel*> m_stages;
};

} // namespace ui
