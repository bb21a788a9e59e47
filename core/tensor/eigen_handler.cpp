#include "core/tensor/eigen_handler.h"

#include "core/tensor/kernels/kernels.h"
#include "core/tensor/rules.h"

namespace core {
namespace {

/// Whether kernels cannot take the argument as it is: it has gaps, or writing it would spoil another.
template <class T> bool needsCopy(const Call<T>& call, const Formal& formal, std::size_t index) {
    if (!formal.isTensor()) return false;
    const Tensor<T>& tensor = call[index];
    if (!tensor.isContiguous()) return true;
    if (!formal.isWritten()) return false;
    const Family family = signatureOf(call.op).family;
    const bool worksInPlace = family == Family::Elementwise || family == Family::Vector;
    for (std::size_t at = 0; at < mostFormals; ++at) {
        const Tensor<T>* const other = call.tensors[at];
        if (at == index || !other || !tensor.overlaps(*other)) continue;
        if (!worksInPlace || other->data() != tensor.data() || other->size() != tensor.size()) return true;
    }
    return false;
}

} // namespace

template <class T> void EigenHandler<T>::run(const Call<T>& call) {
    checkRules(call);
    bool direct = true;
    call.forEachArgument([&](const Formal& formal, std::size_t index) { direct &= !needsCopy(call, formal, index); });
    return direct ? compute(call) : computeOnCopies(call);
}

template <class T> void EigenHandler<T>::computeOnCopies(const Call<T>& call) {
    std::array<Tensor<T>, mostFormals> copies;
    Call<T> staged = call;
    call.forEachArgument([&](const Formal& formal, std::size_t index) {
        if (needsCopy(call, formal, index)) staged.tensors[index] = &(copies[index] = call[index].clone());
    });
    compute(staged);
    call.forEachArgument([&](const Formal& formal, std::size_t index) {
        if (!formal.isWritten()) return;
        for (std::size_t at = 0; at < copies[index].size(); ++at) call[index].at(at) = copies[index].at(at);
    });
}

template <class T> void EigenHandler<T>::compute(const Call<T>& call) {
    switch (signatureOf(call.op).family) {
    case Family::Host: return kernels::fromHost(call);
    case Family::Elementwise: return kernels::elementwise(call);
    case Family::Draw: return kernels::draw(call, m_random);
    case Family::Vector: return kernels::withVector(call);
    case Family::Product: return kernels::product(call);
    case Family::Axis: return kernels::alongAxis(call);
    case Family::Row: return kernels::byRow(call);
    case Family::Convolution: return kernels::convolution(call, m_scratch);
    case Family::Pooling: return kernels::pooling(call);
    }
}

template class EigenHandler<float>;
template class EigenHandler<double>;

} // namespace core
