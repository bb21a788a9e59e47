#include "resources/tuner/kernel.h"

#include <algorithm>
#include <map>
#include <utility>

namespace tuner {
namespace {

using Extent = std::array<int, 3>;
using TileKernel = void (*)(const Extent&, const float*, const float*, float*);
enum Axis { I, J, K };

template <Axis Outer, Axis Middle, Axis Inner, int Unroll>
void multiplyTile(const Extent& tile, const float* __restrict a, const float* __restrict b, float* __restrict c) {
    const int width = tile[J];
    Extent at{};
    for (at[Outer] = 0; at[Outer] < tile[Outer]; ++at[Outer])
        for (at[Middle] = 0; at[Middle] < tile[Middle]; ++at[Middle])
            for (int first = 0; first + Unroll <= tile[Inner]; first += Unroll) {
#pragma GCC unroll 8
                for (int step = 0; step < Unroll; ++step) {
                    at[Inner] = first + step;
                    c[at[I] * side + at[J]] += a[at[I] * side + at[K]] * b[at[K] * width + at[J]];
                }
            }
}

template <Axis Outer, Axis Middle, Axis Inner> std::map<int, TileKernel> unrolled() {
    return {{1, multiplyTile<Outer, Middle, Inner, 1>},
            {2, multiplyTile<Outer, Middle, Inner, 2>},
            {4, multiplyTile<Outer, Middle, Inner, 4>},
            {8, multiplyTile<Outer, Middle, Inner, 8>}};
}

TileKernel kernelFor(const Configuration& configuration) {
    static const std::map<std::string, std::map<int, TileKernel>> kernels{
        {"ijk", unrolled<I, J, K>()}, {"ikj", unrolled<I, K, J>()}, {"jik", unrolled<J, I, K>()},
        {"jki", unrolled<J, K, I>()}, {"kij", unrolled<K, I, J>()}, {"kji", unrolled<K, J, I>()}};
    return kernels.at(configuration.loopOrder).at(configuration.unroll);
}

} // namespace

bool fitsBuffer(const Configuration& configuration) {
    return configuration.tile[J] * configuration.tile[K] <= packedCapacity;
}

void multiply(const Configuration& configuration, const Matrix& a, const Matrix& b, Matrix& c) {
    const TileKernel kernel = kernelFor(configuration);
    const Extent& tile = configuration.tile;
    alignas(64) std::array<float, packedCapacity> packed{};
    for (int k = 0; k < side; k += tile[K])
        for (int j = 0; j < side; j += tile[J]) {
            for (int row = 0; row < tile[K]; ++row)
                std::copy_n(&b[(k + row) * side + j], tile[J], &packed[row * tile[J]]);
            for (int i = 0; i < side; i += tile[I]) kernel(tile, &a[i * side + k], packed.data(), &c[i * side + j]);
        }
}

} // namespace tuner
