// Some rows of a source, as a source of their own.

#include "core/data/subset.h"
#include "ui/session/session.h"

namespace ui {

void Session::openRows(const QString& description, const RowChooser& choose) {
    const Source& whole = source();
    const Source draft{.name = QString("%1 (%2)").arg(whole.name, description),
                       .paths = whole.paths,
                       .reading = whole.provenance.reading,
                       .table = whole.table,
                       .provenance = whole.provenance,
                       .experiment = whole.experiment,
                       .canReread = false};
    Job::detached(m_jobs)->start(
        "Copying rows of " + whole.name,
        [draft, choose](const core::Control& control) {
            Source part = draft;
            core::Indices rows = choose(control);
            std::erase_if(rows, [&](std::size_t row) { return row >= draft.table->rows(); });
            if (rows.empty()) throw core::InputError("None of these rows is of this source. Select others.");
            part.table = std::make_shared<const core::Table>(core::subsetOf(*draft.table, rows));
            return part;
        },
        [this](Source part) {
            if (addSource(std::move(part)) == m_current) emit pageRequested("Explore");
        });
}

} // namespace ui
