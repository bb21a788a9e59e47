#include "core/tensor/trace.h"

#include "core/tensor/range.h"

#include <algorithm>
#include <cmath>

namespace core {

void Trace::begin(Stage stage, std::string operation, std::optional<std::size_t> round) {
    m_stage = stage;
    m_round = round;
    if (m_operations.size() == Evidence::mostOperations) m_operations.pop_front();
    m_operations.push_back({.name = std::move(operation), .step = round.value_or(0)});
}

void Trace::expectShape(const char* name, const Indices& expected, const Indices& found) const {
    if (found != expected) fail(shapeFinding(m_operations.back().name, name, {expected, found}), std::nullopt);
}

template <class T>
void Trace::check(const char* name, std::span<const T> values, const Indices& shape, Origin origin, bool nanIsLegal) {
    const bool fits = values.size() == elementCount(shape);
    const auto isBad = [nanIsLegal](T value) { return nanIsLegal ? std::isinf(value) : !std::isfinite(value); };
    ValueRange range = rangeOf(values.data(), values.size());
    if (nanIsLegal && range.nonFinite > 0) range.nonFinite = std::ranges::count_if(values, isBad);
    TracedOperation& operation = m_operations.back();
    operation.arguments.push_back({name, fits ? shape : Indices{values.size()}, origin == Origin::Produced, range});
    expectShape(name, shape, operation.arguments.back().shape);
    if (origin == Origin::Produced && m_round) m_history.add({*m_round, *m_round, range});
    if (range.nonFinite == 0) return;

    const Elements elements{shape, [&](std::size_t at) { return double(values[at]); },
                            [&](std::size_t at) { return isBad(values[at]); }};
    fail(nonFiniteFinding(operation.name, name, elements.badValues().value(), origin), elements.snapshot());
}

template void Trace::check(const char*, std::span<const float>, const Indices&, Origin, bool);
template void Trace::check(const char*, std::span<const double>, const Indices&, Origin, bool);

void Trace::fail(Finding finding, std::optional<Snapshot> tensor) const {
    finding.stage = stageNames(m_stage);
    finding.round = m_round;
    finding.evidence = std::make_shared<const Evidence>(
        Evidence{{m_operations.begin(), m_operations.end()}, m_history.entries(), std::move(tensor)});
    throw CheckFailure(std::move(finding));
}

} // namespace core
