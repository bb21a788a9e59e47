#pragma once

#include "core/base/random.h"
#include "core/tensor/handler.h"

namespace core {

/// Computes on the calling thread. NaN and the infinities pass through, but a call that breaks a rule is refused here
/// too, since it would reach outside its tensors.
template <class T> class EigenHandler final : public Handler<T> {
public:
    /// `random` supplies the random operations.
    explicit EigenHandler(Random random = Random(0)) : m_random(random) {}

    void run(const Call<T>& call) override;

private:
    void computeOnCopies(const Call<T>& call);
    void compute(const Call<T>& call);

    Random m_random;
    Tensor<T> m_scratch;
};

extern template class EigenHandler<float>;
extern template class EigenHandler<double>;

} // namespace core
