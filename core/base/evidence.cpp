#include "core/base/evidence.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

std::size_t product(IndexSpan sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies<>());
}

std::optional<std::size_t> firstBad(const Elements& elements) {
    for (std::size_t offset = 0, total = product(elements.shape); offset < total; ++offset)
        if (elements.isBad(offset)) return offset;
    return std::nullopt;
}

/// Where a window of `length` starts that has `centre` as near to its middle as the `whole` allows.
std::size_t windowStart(std::size_t centre, std::size_t length, std::size_t whole) {
    return std::min(centre - std::min(centre, length / 2), whole - length);
}

} // namespace

std::string formatShape(IndexSpan shape) {
    Strings sizes;
    for (const std::size_t size : shape) sizes.push_back(fmt::format("{}", size));
    return fmt::format("({})", joined(sizes, ", "));
}

Indices differingAxes(const ShapeMismatch& shapes) {
    const auto& [expected, found] = shapes;
    Indices axes;
    for (std::size_t axis = 0; axis < std::max(expected.size(), found.size()); ++axis)
        if (axis >= expected.size() || axis >= found.size() || expected[axis] != found[axis]) axes.push_back(axis);
    return axes;
}

double ValueRange::magnitude() const {
    return isEmpty() ? 0 : std::max(std::abs(low), std::abs(high));
}

void ValueRange::add(double value) {
    add(std::isfinite(value) ? ValueRange{value, value} : ValueRange{.nonFinite = 1});
}

void ValueRange::add(const ValueRange& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    nonFinite += other.nonFinite;
}

void RangeHistory::add(const StepRange& entry) {
    if (!m_entries.empty() && m_entries.back().step == entry.step) return m_entries.back().range.add(entry.range);
    if (m_entries.size() == capacity) thin();
    m_entries.push_back(entry);
}

void RangeHistory::thin() {
    // Of the entries before the last quarter, one is kept for each of capacity / 2 equal spans of steps.
    const auto recent = m_entries.end() - capacity / 4;
    const std::size_t origin = m_entries.front().step;
    const std::size_t span = (recent->step - origin) / (capacity / 2) + 1;
    auto kept = m_entries.begin();
    for (auto entry = kept + 1; entry != recent; ++entry) {
        if ((entry->step - origin) / span == (kept->step - origin) / span)
            kept->range.add(entry->range);
        else
            *++kept = *entry;
    }
    m_entries.erase(kept + 1, recent);
}

std::optional<BadValues> Elements::badValues() const {
    const std::optional<std::size_t> first = firstBad(*this);
    if (!first) return std::nullopt;
    BadValues bad{.total = product(shape), .position = shape, .first = value(*first)};
    for (std::size_t offset = *first; offset < bad.total; ++offset) bad.count += isBad(offset) ? 1 : 0;
    for (std::size_t axis = shape.size(), left = *first; axis-- > 0; left /= shape[axis])
        bad.position[axis] = left % shape[axis];
    return bad;
}

Snapshot Elements::snapshot() const {
    Snapshot window{.shape = shape};
    if (product(shape) == 0) return window;
    const std::size_t height = shape.empty() ? 1 : shape.front();
    const std::size_t width = product(shape) / height;
    const std::size_t centre = firstBad(*this).value_or(0);
    window.rows = std::min(height, Snapshot::longestSide);
    window.columns = std::min(width, Snapshot::longestSide);
    window.firstRow = windowStart(centre / width, window.rows, height);
    window.firstColumn = windowStart(centre % width, window.columns, width);
    for (std::size_t cell = 0; cell < window.rows * window.columns; ++cell) {
        const std::size_t row = window.firstRow + cell / window.columns;
        const std::size_t offset = row * width + window.firstColumn + cell % window.columns;
        window.values.push_back(value(offset));
        if (isBad(offset)) window.bad.push_back(cell);
    }
    return window;
}

std::string describe(const BadValues& values) {
    std::string first = std::isnan(values.first) ? "NaN" : formatNumber(values.first);
    if (values.position.empty()) return first;
    return fmt::format("{} of {}, the first {} at {}", values.count, counted(values.total, "value"), first,
                       formatShape(values.position));
}

Finding findingAbout(std::string_view operation, FindingKind kind, std::string_view argument,
                     const std::string& problem) {
    return {.kind = kind,
            .message = fmt::format("{}: {} {}.", operation, inQuotes(argument), problem),
            .operation = std::string(operation),
            .argument = std::string(argument)};
}

Finding shapeFinding(std::string_view operation, std::string_view argument, ShapeMismatch shapes) {
    Finding finding = findingAbout(
        operation, FindingKind::Shape, argument,
        fmt::format("has the shape {} in place of {}", formatShape(shapes.found), formatShape(shapes.expected)));
    finding.shapes = std::move(shapes);
    return finding;
}

Finding nonFiniteFinding(std::string_view operation, std::string_view argument, BadValues values, Origin origin) {
    const char* const problem =
        origin == Origin::Produced ? "came out non-finite from finite inputs: " : "was already non-finite: ";
    Finding finding = findingAbout(operation, FindingKind::NonFinite, argument, problem + describe(values));
    finding.origin = origin;
    finding.values = std::move(values);
    return finding;
}

} // namespace core
