#include "core/validation/recorder.h"

#include "core/base/atomic_file.h"
#include "core/metrics/statistics.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

constexpr std::size_t mostListedRows = 100;

SignedIndices firstDistinct(SignedIndices rows) {
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    rows.resize(std::min(rows.size(), mostListedRows));
    return rows;
}

std::string listRows(const SignedIndices& rows) {
    Strings numbers;
    for (const std::int64_t row : firstDistinct(rows)) numbers.push_back(fmt::format("{}", row));
    return numbers.empty() ? "" : fmt::format(": {}.", joined(numbers, ", "));
}

/// Refuses the rows at those positions for which `offends` holds, if there are any.
template <class Test>
void refuse(std::span<const std::int64_t> rows, RecorderFault fault, const char* message, const Test& offends) {
    SignedIndices offenders;
    for (std::size_t at = 0; at < rows.size(); ++at)
        if (offends(at)) offenders.push_back(rows[at]);
    if (!offenders.empty()) throw RecorderError(fault, message, std::move(offenders));
}

/// The mean and the population standard deviation, which is exactly 0 for equal values.
template <class ValueAt> std::pair<double, double> momentsOf(std::size_t count, const ValueAt& valueAt) {
    double sum = 0;
    bool equal = true;
    for (std::size_t index = 0; index < count; ++index) {
        sum += valueAt(index);
        equal = equal && valueAt(index) == valueAt(0);
    }
    const double centre = sum / double(count);
    double squares = 0;
    for (std::size_t index = 0; index < count && !equal; ++index) squares += std::pow(valueAt(index) - centre, 2);
    return {centre, std::sqrt(squares / double(count))};
}

} // namespace

RecorderError::RecorderError(RecorderFault kind, const std::string& message, SignedIndices offenders)
    : RunError(message + listRows(offenders)), fault(kind), rows(firstDistinct(std::move(offenders))) {}

void Aggregate::save(const std::filesystem::path& folder, const Indices& order) const {
    std::string text;
    for (const std::size_t row : order.empty() ? allIndices(truth.size()) : order) {
        text.append(formatFixed(truth[row], 6)).append(",").append(formatFixed(means[row], 6));
        if (!votes.empty()) text.append(",").append(formatFixed(votes[row], 6));
        text += '\n';
    }
    writeFile(folder / "predictions.csv", text);
}

Recorder::Recorder(Numbers truth, std::size_t repeats, bool classification)
    : m_truth(std::move(truth)), m_repeats(repeats), m_classification(classification), m_counts(m_truth.size()) {
    if (m_truth.empty() || repeats == 0)
        throw RecorderError(RecorderFault::BadSetup, "The recorder needs at least one row and one repeat.");
}

void Recorder::checkShape(std::size_t rows, const Predictions& predictions, bool isMatrix) const {
    const auto require = [](bool holds, const std::string& message) {
        if (!holds) throw RecorderError(RecorderFault::BadShape, message);
    };
    require(predictions.width > 0 && predictions.values.size() == rows * predictions.width,
            fmt::format("{} came with {}.", counted(rows, "row"), counted(predictions.rows(), "prediction")));
    require(m_classification || !isMatrix, "Regression takes one number per row, not a matrix.");
    require(m_width == 0 || (m_width == predictions.width && m_isMatrix == isMatrix),
            fmt::format("These predictions have {}, and earlier ones had {}.", counted(predictions.width, "column"),
                        m_width));
}

void Recorder::checkRows(std::span<const std::int64_t> rows, const Predictions& predictions) const {
    using enum RecorderFault;
    refuse(rows, BadRow, "These rows do not exist",
           [&](std::size_t at) { return rows[at] < 0 || std::size_t(rows[at]) >= m_truth.size(); });
    std::vector<bool> seen(m_truth.size());
    refuse(rows, DuplicateRow, "These rows occur twice in one fold", [&](std::size_t at) {
        const bool again = seen[rows[at]];
        seen[rows[at]] = true;
        return again;
    });
    const auto usable = [&](double value) {
        return m_classification ? value >= 0 && value <= 1 : std::isfinite(value);
    };
    refuse(rows, BadValue,
           m_classification ? "The predictions of these rows are no probabilities"
                            : "The predictions of these rows are not finite",
           [&](std::size_t at) { return !std::ranges::all_of(predictions.row(at), usable); });
    refuse(rows, TooMany, "These rows already have a prediction for every repeat",
           [&](std::size_t at) { return m_counts[rows[at]] == m_repeats; });
}

void Recorder::record(std::span<const std::int64_t> rows, const Predictions& predictions, bool isMatrix) {
    isMatrix = isMatrix || predictions.width > 1;
    checkShape(rows.size(), predictions, isMatrix);
    checkRows(rows, predictions);
    m_values.resize(m_truth.size() * m_repeats * predictions.width);
    m_width = predictions.width;
    m_isMatrix = isMatrix;
    if (m_classification) m_votes.resize(m_truth.size() * m_repeats);
    if (predictions.hasIntervals())
        for (Numbers* bounds : {&m_low, &m_high}) bounds->resize(m_truth.size() * m_repeats, undefined);
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const std::size_t slot = rows[at] * m_repeats + m_counts[rows[at]]++;
        std::ranges::copy(predictions.row(at), &m_values[slot * m_width]);
        if (m_classification) m_votes[slot] = predictions.vote(at);
        if (!predictions.hasIntervals()) continue;
        m_low[slot] = predictions.low[at];
        m_high[slot] = predictions.high[at];
    }
}

std::size_t Recorder::voteOf(std::size_t row) const {
    if (m_isMatrix && m_width == 1) return 0;
    if (m_repeats == 1) return m_votes[row];
    Indices tally(std::max<std::size_t>(2, m_width));
    for (std::size_t repeat = 0; repeat < m_repeats; ++repeat) ++tally[m_votes[row * m_repeats + repeat]];
    return std::ranges::max_element(tally) - tally.begin();
}

Aggregate Recorder::aggregate(bool asOriginal) const {
    SignedIndices lacking;
    for (std::size_t row = 0; row < m_counts.size(); ++row)
        if (m_counts[row] != m_repeats) lacking.push_back(std::int64_t(row));
    if (!lacking.empty())
        throw RecorderError(RecorderFault::Incomplete, "These rows lack a prediction in some repeat",
                            std::move(lacking));

    Aggregate result{.truth = m_truth, .probabilities = {.width = m_width}};
    Predictions repeats{.width = m_width};
    for (std::size_t row = 0; row < m_truth.size(); ++row) {
        const NumberSpan own = NumberSpan(m_values).subspan(row * m_repeats * m_width, m_repeats * m_width);
        repeats.values.assign(own.begin(), own.end());
        const std::size_t vote = m_classification ? voteOf(row) : 0;
        const auto [centre, deviation] = momentsOf(m_repeats, [&](std::size_t repeat) {
            return repeats.row(repeat)[m_width == 1 ? 0 : asOriginal ? repeats.vote(repeat) : vote];
        });
        result.means.push_back(centre);
        result.spreads.push_back(deviation);
        if (!m_low.empty()) {
            result.low.push_back(mean(NumberSpan(m_low).subspan(row * m_repeats, m_repeats)));
            result.high.push_back(mean(NumberSpan(m_high).subspan(row * m_repeats, m_repeats)));
        }
        if (!m_classification) continue;
        result.votes.push_back(double(vote));
        for (std::size_t column = 0; column < m_width; ++column)
            result.probabilities.values.push_back(
                momentsOf(m_repeats, [&](std::size_t repeat) { return repeats.row(repeat)[column]; }).first);
    }
    return result;
}

} // namespace core
