#pragma once

#include "ui/session/session.h"

#include <QScrollArea>

class QLabel;

namespace core {
struct RowExplanation;
}

namespace ui {

class PlotView;
class SheetView;

/// Why one row got its prediction. It hides itself unless exactly one is selected.
class RowDetail : public QScrollArea {
public:
    explicit RowDetail(Session& session);

    void explain(const core::SharedRun& run, const core::Selection& selection);

private:
    void present(const core::Run& run, const core::RowExplanation& row);

    Job m_job;
    QLabel* m_title;
    QLabel* m_story;
    PlotView* m_contributions;
    SheetView* m_differences;
    SheetView* m_neighbours;
};

} // namespace ui
