#include "core/tensor/kernels/kernels.h"

#include <Eigen/Core>

namespace core::kernels {
namespace {

/// For what Eigen has no vector code, or one that loses a NaN; the compiler vectorises the loop.
template <class T, class Function, class... Inputs>
void transform(const Tensor<T>& out, Function function, const Inputs&... inputs) {
    [&, size = out.size()](T* results, const auto*... values) {
        for (std::size_t at = 0; at < size; ++at) results[at] = function(values[at]...);
    }(out.data(), inputs.data()...);
}

template <class T> void byLoop(const Call<T>& call) {
    const T s = T(call.scalars[0]);
    const T high = T(call.scalars[1]);
    const auto unary = [&](auto function) { transform(call[1], function, call[0]); };
    const auto conditional = [&](auto function) { transform(call[1], function, call[0], call[1], call[2]); };
    switch (call.op) {
    case Op::CopyToIf: return conditional([](T src, T dest, T cond) { return cond != 0 ? src : dest; });
    case Op::AddIntoIf: return conditional([](T a, T out, T cond) { return cond != 0 ? out + a : out; });
    case Op::FillIf: return transform(call[0], [s](T mem, T cond) { return cond != 0 ? s : mem; }, call[0], call[1]);
    case Op::SignT: return unary([](T a) { return a > 0 ? T(1) : (a < 0 ? T(-1) : a); });
    case Op::SqrtT: return unary([](T a) { return std::sqrt(a); });
    case Op::LogT: return unary([](T a) { return std::log(a); });
    case Op::ClipT: return unary([s, high](T a) { return a < s ? s : (a > high ? high : a); });
    case Op::ModuloTt: return transform(call[2], [](T a, T b) { return std::fmod(a, b); }, call[0], call[1]);
    case Op::Rel: return unary([](T x) { return x < 0 ? T(0) : x; });
    default: return transform(call[3], [](T y, T dy) { return y > 0 ? dy : T(0); }, call[1], call[2]); // RelDeriv.
    }
}

} // namespace

template <class T> void fromHost(const Call<T>& call) {
    transform(call[0], [](double value) { return T(value); }, call.host->values);
}

template <class T> void elementwise(const Call<T>& call) {
    const auto t = [&](std::size_t index) {
        return Eigen::ArrayX<T>::Map(call[index].data(), Eigen::Index(call[index].size()));
    };
    const T s = T(call.scalars[0]);
    switch (call.op) {
    case Op::CopyTo: t(1) = t(0); break;
    case Op::Fill: t(0).setConstant(s); break;
    case Op::AbsT: t(1) = t(0).abs(); break;
    case Op::AddSt: t(1) = s + t(0); break;
    case Op::MultSt: t(1) = s * t(0); break;
    case Op::MultAddSt: t(1) += s * t(0); break;
    case Op::AddTt: t(2) = t(0) + t(1); break;
    case Op::SubtractTt: t(2) = t(0) - t(1); break;
    case Op::MultTt: t(2) = t(0) * t(1); break;
    case Op::DivideTt: t(2) = t(0) / t(1); break;
    case Op::MultAddTt: t(2) += t(0) * t(1); break;
    case Op::Sigmoid: t(1) = (1 + (-t(0)).exp()).inverse(); break; // An infinite exponential gives the limit, 0.
    case Op::Tanh: t(1) = t(0).tanh(); break;
    case Op::SigmoidDeriv: t(3) = t(2) * t(1) * (1 - t(1)); break;
    case Op::TanhDeriv: t(3) = t(2) * (1 - t(1).square()); break;
    default: byLoop(call);
    }
}

template void fromHost(const Call<float>&);
template void fromHost(const Call<double>&);
template void elementwise(const Call<float>&);
template void elementwise(const Call<double>&);

} // namespace core::kernels
