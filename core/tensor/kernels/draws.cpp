#include "core/tensor/kernels/kernels.h"

namespace core::kernels {
namespace {

/// MurmurHash3's finaliser. Unlike Random's, its multiplications have 32 bits, which vector units can do.
constexpr std::uint32_t scrambled(std::uint32_t bits) {
    bits = (bits ^ (bits >> 16U)) * 0x85EBCA6BU;
    bits = (bits ^ (bits >> 13U)) * 0xC2B2AE35U;
    return bits ^ (bits >> 16U);
}

template <class T> void drawMask(std::span<T> mask, double probability, std::uint64_t key) {
    const auto threshold = std::uint32_t(probability > 0 ? probability * 0x1p31 : 0); // NaN gives 0.
    const auto start = std::uint32_t(key);
    const auto salt = std::uint32_t(key >> 32U);
    for (std::size_t at = 0; at < mask.size(); ++at)
        mask[at] = scrambled(scrambled(start + std::uint32_t(at)) ^ salt) >> 1U < threshold ? T(1) : T(0);
}

} // namespace

template <class T> void draw(const Call<T>& call, Random& random) {
    const std::span<T> values(call[0].data(), call[0].size());
    if (call.op == Op::GenerateProbabilityMask) return drawMask(values, call.scalars[0], random.next());
    const auto [mean, deviation] = call.scalars;
    for (T& value : values) value = T(mean + deviation * random.normal());
}

template void draw(const Call<float>&, Random&);
template void draw(const Call<double>&, Random&);

} // namespace core::kernels
