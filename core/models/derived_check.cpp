#include "core/models/derived_check.h"

#include "core/tensor/trace.h"

#include <algorithm>

namespace core {

void checkDerived(const Matrix& matrix, const Strings& names, const Table& table, IndexSpan rows) {
    Trace trace;
    trace.begin(Stage::Matrix, "derive_features");
    trace.expectShape("features", {rows.size(), names.size()}, {matrix.rows, matrix.columns});
    try {
        trace.features(matrix.values, valueShape(matrix), Origin::Produced);
    } catch (CheckFailure& failure) {
        Finding& finding = failure.finding;
        if (!finding.values) throw;
        Indices cell = finding.values->position;
        if (matrix.isSparse())
            cell = {std::size_t(std::ranges::upper_bound(matrix.rowStarts, cell[0]) - matrix.rowStarts.begin() - 1),
                    matrix.indices[cell[0]]};
        finding.row = rows[cell[0]];
        finding.location = table.locate(rows[cell[0]], names[cell[1]]);
        throw;
    }
}

} // namespace core
