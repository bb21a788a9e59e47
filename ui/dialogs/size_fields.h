#pragma once

#include "core/study/figure_styles.h"
#include "ui/widgets/form.h"

namespace ui {

/// The rows of a Form for a saved plot's sides and resolution. Copies share the controls.
class SizeFields {
public:
    SizeFields(Form& form, const core::PlotSize& initial);

    void display(const core::PlotSize& shown) const;
    [[nodiscard]] core::PlotSize size() const;
    /// Throws InputError if it is too large.
    [[nodiscard]] QString describe() const;

private:
    QSpinBox* m_width;
    QSpinBox* m_height;
    QSpinBox* m_resolution;
};

} // namespace ui
