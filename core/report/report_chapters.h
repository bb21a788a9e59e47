#pragma once

#include "core/report/document.h"
#include "core/report/figure.h"
#include "core/study/study.h"

/// The chapters of a report that need no run.
namespace core {

struct DataChapter {
    std::string heading;
    Passages passages;
    std::vector<SharedFigure> figures; ///< They follow the passages.
    Strings findings;                  ///< For the summary, in plain words. The first matters most.
    Strings warnings;                  ///< They may name lines and settings.

    /// Unless it is empty.
    void add(Figure figure);
};

/// The best configurations and, as far as the log and the choices allow, those that suit all tasks, the change since
/// an earlier log, and a trade-off. None if the data is no log of configurations.
[[nodiscard]] std::vector<DataChapter> logChapters(const SharedDataset& data, const TuningChoices& choices,
                                                   const Control& control = {});

/// The columns, what would mislead a model, and the plots of the Explore page. `data` is what the `given` roles made of
/// the table, or null if they cannot be applied.
[[nodiscard]] DataChapter tableChapter(const SharedTable& table, const Dataset* data, const Roles& given,
                                       const Control& control = {});

} // namespace core
