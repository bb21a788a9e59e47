#include "ui/shell/comparing.h"

#include "core/search/model_comparison.h"

namespace ui {

void compareModels(Session& session) {
    const QString label = "comparison of models";
    if (!session.queueOf(session.source().id).contains(label))
        session.queueBatch(
            "Comparing models", label,
            [base = session.source().experiment, earlier = session.source().runs](
                const core::SharedTable& table, const core::Control& control, const Session::RunHandler& onRun) {
                const core::Strings failures = core::compareModels(table, base, earlier, control,
                                                                   [&](const core::SharedRun& run) { onRun(run, {}); });
                if (!failures.empty()) throw core::InputError(core::joined(failures, " "));
            });
    emit session.pageRequested("Compare");
}

} // namespace ui
