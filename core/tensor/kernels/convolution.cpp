#include "core/tensor/kernels/kernels.h"

#include <bit>

namespace core::kernels {
namespace {

/// Patches are unrolled for as many images at a time as keep them within the second-level cache.
constexpr std::ptrdiff_t unrolledValues = 1 << 16;

/// Eigen multiplies rows four at a time and rounds those left over differently, so an image's results are the same
/// anywhere in a batch only if groups hold one image or a multiple of four.
std::ptrdiff_t imagesPerGroup(std::ptrdiff_t valuesPerImage) {
    const auto fitting = std::size_t(unrolledValues / (valuesPerImage + 1));
    return fitting < 4 ? 1 : std::ptrdiff_t(std::bit_floor(fitting));
}

/// A convolution as a matrix product: the unrolled matrix has a row for each position of the window, holding the cells
/// under it, and each filter is a row of the same length.
template <class T> class Unrolled {
public:
    Unrolled(const Call<T>& call, Tensor<T>& scratch)
        : m_batch(call[0].shape(), call.sliding),
          m_group(m_batch),
          m_inputs(call[0].data()),
          m_length(call.sliding.window.height * call.sliding.window.width * m_batch.channels),
          m_weights{call[1].data(), std::ptrdiff_t(call[1].shape()[0]), m_length},
          m_groupSize(imagesPerGroup(m_batch.positions() * m_length)) {
        const auto needed = std::size_t(m_groupSize * m_batch.positions() * m_length);
        if (scratch.size() <= needed) scratch = Tensor<T>(Dims{needed + 1});
        m_matrix = scratch.data();
    }

    void forward(const T* bias, T* outputs) {
        const std::ptrdiff_t filters = m_weights.rows;
        forEachGroup([&](std::ptrdiff_t first) {
            T* const results = outputs + first * m_batch.positions() * filters;
            for (std::ptrdiff_t row = 0; row < rows(); ++row) std::copy_n(bias, filters, results + row * filters);
            addProduct<T>({m_matrix, rows(), m_length}, {m_weights.values, filters, m_length, true}, results);
        });
    }

    void backward(T* inDeltas, const T* outDeltas, T* weightDeltas, T* biasDeltas) {
        const std::ptrdiff_t filters = m_weights.rows;
        std::fill_n(weightDeltas, filters * m_length, T(0));
        std::fill_n(biasDeltas, filters, T(0));
        forEachGroup([&](std::ptrdiff_t first) {
            const T* const deltas = outDeltas + first * m_batch.positions() * filters;
            for (std::ptrdiff_t row = 0; row < rows(); ++row) add(deltas + row * filters, filters, biasDeltas);
            addProduct<T>({deltas, rows(), filters, true}, {m_matrix, rows(), m_length}, weightDeltas);
            clear();
            addProduct<T>({deltas, rows(), filters}, m_weights, m_matrix);
            forEachRun(inDeltas + first * m_batch.imageSize(),
                       [](T* image, const T* unrolled, std::ptrdiff_t count) { add(unrolled, count, image); });
        });
    }

private:
    static void add(const T* values, std::ptrdiff_t count, T* sum) {
        for (std::ptrdiff_t at = 0; at < count; ++at) sum[at] += values[at];
    }

    [[nodiscard]] std::ptrdiff_t rows() const { return m_group.images * m_group.positions(); }
    void clear() { std::fill_n(m_matrix, rows() * m_length, T(0)); }

    /// Unrolls each group of images in turn, and calls use(its first image).
    template <class Use> void forEachGroup(const Use& use) {
        for (std::ptrdiff_t first = 0; first < m_batch.images; first += m_groupSize) {
            m_group.images = std::min(m_groupSize, m_batch.images - first);
            clear();
            forEachRun(m_inputs + first * m_batch.imageSize(),
                       [](const T* image, T* unrolled, std::ptrdiff_t count) { add(image, count, unrolled); });
            use(first);
        }
    }

    /// Calls move(in the images, in the matrix, count) for each row of each patch, which is contiguous in both.
    template <class Value, class Move> void forEachRun(Value* images, const Move& move) const {
        const Geometry& group = m_group;
        group.forEachPatch([&](std::ptrdiff_t image, std::ptrdiff_t position, const Patch& patch) {
            for (std::ptrdiff_t row = patch.firstRow; row < patch.firstRow + patch.rows; ++row) {
                const std::ptrdiff_t cell =
                    (row - patch.top) * group.sliding.window.width + patch.firstColumn - patch.left;
                move(images + image * group.imageSize() + group.offset(row, patch.firstColumn),
                     m_matrix + position * m_length + cell * group.channels, patch.columns * group.channels);
            }
        });
    }

    Geometry m_batch;
    Geometry m_group;
    const T* m_inputs;
    std::ptrdiff_t m_length;
    Factor<T> m_weights;
    std::ptrdiff_t m_groupSize;
    T* m_matrix = nullptr;
};

} // namespace

template <class T> void convolution(const Call<T>& call, Tensor<T>& scratch) {
    Unrolled<T> unrolled(call, scratch);
    if (call.op == Op::Conv2dForward) return unrolled.forward(call[2].data(), call[3].data());
    unrolled.backward(call[2].data(), call[3].data(), call[4].data(), call[5].data());
}

template void convolution(const Call<float>&, Tensor<float>&);
template void convolution(const Call<double>&, Tensor<double>&);

} // namespace core::kernels
