#include "core/tensor/debug_handler.h"

#include "core/tensor/rules.h"

#include <cmath>

namespace core {
namespace {

template <class T> const Dims& shapeOf(const Call<T>& call, const Formal& formal, std::size_t index) {
    static const Dims scalar;
    if (formal.isTensor()) return call[index].shape();
    return formal.use == Use::Host ? call.host->shape : scalar;
}

template <class T> ValueRange rangeOf(const Call<T>& call, const Formal& formal, std::size_t index) {
    if (formal.isTensor()) return core::rangeOf(call[index]);
    if (formal.use == Use::Host) return core::rangeOf(call.host->values.data(), call.host->values.size());
    return core::rangeOf(&call.scalars[index], 1);
}

template <class T> Elements elementsOf(const Call<T>& call, const Formal& formal, std::size_t index) {
    const auto value = [&call, &formal, index](std::size_t offset) -> double {
        if (formal.isTensor()) return call[index].at(offset);
        return formal.use == Use::Host ? call.host->values[offset] : call.scalars[index];
    };
    return {shapeOf(call, formal, index), value, [value](std::size_t offset) { return !std::isfinite(value(offset)); }};
}

Finding nonFinite(Op op, const Formal& formal, const Elements& elements, bool afterwards) {
    // What a condition left untouched was there before, although it is only looked at afterwards.
    const bool produced = afterwards && formal.use != Use::PartlyOverwritten;
    Finding finding = nonFiniteFinding(signatureOf(op).name, formal.name, elements.badValues().value(),
                                       produced ? Origin::Produced : Origin::Received);
    finding.evidence = std::make_shared<const Evidence>(Evidence{.tensor = elements.snapshot()});
    return finding;
}

} // namespace

template <class T> void DebugHandler<T>::run(const Call<T>& call) {
    Record& record = remember(call);
    try {
        checkRules(call);
        scan(call, record, false);
        m_inner->run(call);
        scan(call, record, true);
    } catch (const CheckFailure& failure) {
        throw CheckFailure(explained(call, failure.finding));
    }
}

template <class T> typename DebugHandler<T>::Record& DebugHandler<T>::remember(const Call<T>& call) {
    Record& record = m_records[m_calls++ % remembered];
    record.op = call.op;
    record.whereabouts = this->whereabouts;
    record.count = 0;
    call.forEachArgument([&](const Formal& formal, std::size_t index) {
        auto& argument = record.arguments[record.count++];
        argument.formal = &formal;
        argument.shape = shapeOf(call, formal, index);
        argument.range = {};
    });
    return record;
}

template <class T> void DebugHandler<T>::scan(const Call<T>& call, Record& record, bool afterwards) {
    std::size_t position = 0;
    call.forEachArgument([&](const Formal& formal, std::size_t index) {
        ValueRange& range = record.arguments[position++].range;
        if (afterwards ? !formal.isWritten() : !formal.isRead()) return;
        range = rangeOf(call, formal, index);
        // An argmax holds offsets, whose size says nothing about the network's health.
        if (afterwards && formal.name != "argmax")
            m_history.add({record.whereabouts.step, record.whereabouts.round.value_or(0), range});
        if (range.nonFinite > 0)
            throw CheckFailure(nonFinite(call.op, formal, elementsOf(call, formal, index), afterwards));
    });
}

template <class T> std::vector<TracedOperation> DebugHandler<T>::lastOperations() const {
    std::vector<TracedOperation> operations;
    for (std::size_t call = m_calls - std::min(m_calls, remembered); call < m_calls; ++call) {
        const Record& record = m_records[call % remembered];
        operations.push_back(
            {std::string(signatureOf(record.op).name), record.whereabouts.layer, record.whereabouts.step});
        for (const auto& [formal, shape, range] : std::span(record.arguments).first(record.count))
            operations.back().arguments.push_back({std::string(formal->name), shape, formal->isWritten(), range});
    }
    return operations;
}

template <class T> Finding DebugHandler<T>::explained(const Call<T>& call, Finding finding) const {
    Evidence evidence{lastOperations(), m_history.entries()};
    if (finding.evidence) evidence.tensor = finding.evidence->tensor;
    call.forEachArgument([&](const Formal& formal, std::size_t index) {
        // An output that was refused holds nothing worth showing.
        if (!evidence.tensor && formal.name == finding.argument && formal.isTensor() && formal.isRead())
            evidence.tensor = elementsOf(call, formal, index).snapshot();
    });
    finding.layer = this->whereabouts.layer;
    finding.round = this->whereabouts.round;
    finding.evidence = std::make_shared<const Evidence>(std::move(evidence));
    return finding;
}

template class DebugHandler<float>;
template class DebugHandler<double>;

} // namespace core
