#include "core/tensor/kernels/kernels.h"

#include <cmath>

// The innermost loops run over channels, which lie side by side, so that the compiler can vectorise them.
namespace core::kernels {
namespace {

template <class T> void averageForward(const Geometry& batch, const T* inputs, T* outputs) {
    batch.forEachPatch([&](std::ptrdiff_t image, std::ptrdiff_t position, const Patch& patch) {
        T* const mean = outputs + position * batch.channels;
        const T cells = T(patch.rows * patch.columns);
        std::fill_n(mean, batch.channels, T(0));
        batch.forEachCell(patch, [&](std::ptrdiff_t cell) {
            const T* const values = inputs + image * batch.imageSize() + cell;
            for (std::ptrdiff_t channel = 0; channel < batch.channels; ++channel)
                mean[channel] += values[channel] / cells;
        });
    });
}

template <class T> void averageBackward(const Geometry& batch, T* inDeltas, const T* outDeltas) {
    batch.forEachPatch([&](std::ptrdiff_t image, std::ptrdiff_t position, const Patch& patch) {
        const T* const deltas = outDeltas + position * batch.channels;
        const T cells = T(patch.rows * patch.columns);
        batch.forEachCell(patch, [&](std::ptrdiff_t cell) {
            T* const sums = inDeltas + image * batch.imageSize() + cell;
            for (std::ptrdiff_t channel = 0; channel < batch.channels; ++channel)
                sums[channel] += deltas[channel] / cells;
        });
    });
}

template <class T> void maxForward(const Geometry& batch, const T* inputs, T* outputs, T* argmax) {
    const int channels = int(batch.channels);
    batch.forEachPatch([&](std::ptrdiff_t image, std::ptrdiff_t position, const Patch& patch) {
        T* const best = outputs + position * channels;
        T* const winners = argmax + position * channels;
        std::fill_n(best, channels, T(0));
        std::fill_n(winners, channels, T(-1));
        batch.forEachCell(patch, [&](std::ptrdiff_t cell) {
            const T* const values = inputs + image * batch.imageSize() + cell;
            for (int channel = 0; channel < channels; ++channel) {
                const T value = values[channel];
                const T offset = T(cell) + T(channel);
                const bool wins = (winners[channel] < 0) | (value > best[channel]) | std::isnan(value);
                best[channel] = wins ? value : best[channel];
                winners[channel] = wins ? offset : winners[channel];
            }
        });
    });
}

template <class T> void maxBackward(const Geometry& batch, const T* argmax, T* inDeltas, const T* outDeltas) {
    const std::ptrdiff_t perImage = batch.positions() * batch.channels;
    for (std::ptrdiff_t image = 0; image < batch.images; ++image, inDeltas += batch.imageSize())
        for (std::ptrdiff_t at = image * perImage; at < (image + 1) * perImage; ++at)
            if (argmax[at] >= 0) inDeltas[std::ptrdiff_t(argmax[at])] += outDeltas[at];
}

} // namespace

template <class T> void pooling(const Call<T>& call) {
    const Geometry batch(call[0].shape(), call.sliding);
    switch (call.op) {
    case Op::AvgPoolForward: return averageForward(batch, call[0].data(), call[1].data());
    case Op::AvgPoolBackward: return averageBackward(batch, call[2].data(), call[3].data());
    case Op::MaxPoolForward: return maxForward(batch, call[0].data(), call[1].data(), call[2].data());
    default: return maxBackward(batch, call[2].data(), call[3].data(), call[4].data());
    }
}

template void pooling(const Call<float>&);
template void pooling(const Call<double>&);

} // namespace core::kernels
