#include "core/models/block_cost_model.h"

#include "core/base/atomic_file.h"
#include "core/data/checks.h"
#include "core/models/model_file.h"
#include "core/models/trees/booster_file.h"

#include <fmt/core.h>

namespace core {
namespace {

/// `rows` with the blocks added below.
Matrix stacked(BlockCostModel::Blocks blocks, Matrix rows = {}) {
    if (blocks.empty()) throw std::invalid_argument("There are no samples.");
    if (rows.rows == 0) rows.columns = blocks.front().columns;
    for (const Matrix& block : blocks) {
        if (block.rows == 0) throw std::invalid_argument("A sample has no rows.");
        if (block.columns != rows.columns || block.isSparse() || block.values.size() != block.rows * block.columns)
            throw std::invalid_argument(fmt::format("Every row of a sample needs {} features.", rows.columns));
        append(rows.values, block.values);
        rows.rows += block.rows;
    }
    return rows;
}

/// `perRow` with each block's label added once for each of its rows.
Numbers expanded(BlockCostModel::Blocks blocks, NumberSpan labels, Numbers perRow = {}) {
    if (labels.size() != blocks.size())
        throw std::invalid_argument(fmt::format("There are {} labels for {} samples.", labels.size(), blocks.size()));
    for (std::size_t block = 0; block < blocks.size(); ++block)
        perRow.insert(perRow.end(), blocks[block].rows, labels[block]);
    return perRow;
}

} // namespace

void BlockCostModel::train(Blocks samples, NumberSpan labels, const Control& control) {
    fit(stacked(samples), expanded(samples, labels), control);
}

void BlockCostModel::train(const Matrix& rows, NumberSpan labels, const Control& control) {
    fit(stacked({&rows, 1}), {labels.begin(), labels.end()}, control);
}

void BlockCostModel::update(Blocks samples, NumberSpan labels, const Control& control) {
    if (m_booster && m_labels.empty())
        throw std::invalid_argument("A loaded model does not hold its training data. Train it on all the data.");
    fit(stacked(samples, m_rows), expanded(samples, labels, m_labels), control);
}

void BlockCostModel::fit(Matrix rows, Numbers labels, const Control& control) {
    if (!std::ranges::all_of(labels, fitsFloat)) throw std::invalid_argument("A label is not finite.");
    m_booster = boost(rows, {labels}, {.rounds = blockModelRounds}, control).booster;
    m_rows = std::move(rows);
    m_labels = std::move(labels);
}

Numbers BlockCostModel::predictRows(Blocks samples) const {
    return booster().predict(stacked(samples)).values;
}

Numbers BlockCostModel::predictBlocks(Blocks samples) const {
    Indices sizes;
    for (const Matrix& block : samples) sizes.push_back(block.rows);
    return reduceBlocks({predictRows(samples)}, sizes, false).values;
}

void BlockCostModel::save(const std::filesystem::path& path) const {
    writeFile(path, booster().toJson());
}

void BlockCostModel::load(const std::filesystem::path& path) {
    const std::string bytes = readModelBytes(path);
    try {
        const BoosterFile file = readBooster(bytes);
        if (file.outputs != 1) throw std::invalid_argument("it predicts classes");
        *this = {};
        m_booster = file.booster;
    } catch (const std::exception& cause) {
        throw unusableModel(path, cause);
    }
}

const Booster& BlockCostModel::booster() const {
    if (!m_booster) throw std::invalid_argument("The cost model must be trained or loaded first.");
    return *m_booster;
}

} // namespace core
