#pragma once

#include "core/tensor/tensor.h"

#include <algorithm>

namespace core {

struct Extent {
    std::ptrdiff_t height = 1;
    std::ptrdiff_t width = 1;
};

/// How a window moves over an image, in convolution and in pooling.
struct Sliding {
    Extent window;
    std::ptrdiff_t padding = 0; ///< On all four sides.
    Extent stride;
};

/// One position of the window.
struct Patch {
    std::ptrdiff_t top = 0; ///< Its corner, which may lie in the padding.
    std::ptrdiff_t left = 0;
    std::ptrdiff_t firstRow = 0; ///< Its part inside the image.
    std::ptrdiff_t firstColumn = 0;
    std::ptrdiff_t rows = 0;
    std::ptrdiff_t columns = 0;
};

/// A window on a batch of images of shape (images, height, width, channels). The window must fit.
struct Geometry {
    Geometry(const Dims& inputs, const Sliding& how)
        : images(std::ptrdiff_t(inputs[0])),
          height(std::ptrdiff_t(inputs[1])),
          width(std::ptrdiff_t(inputs[2])),
          channels(std::ptrdiff_t(inputs[3])),
          sliding(how),
          outputs{(height + 2 * how.padding - how.window.height) / how.stride.height + 1,
                  (width + 2 * how.padding - how.window.width) / how.stride.width + 1} {}

    [[nodiscard]] std::ptrdiff_t imageSize() const { return height * width * channels; }
    /// Of the window, in one image.
    [[nodiscard]] std::ptrdiff_t positions() const { return outputs.height * outputs.width; }
    [[nodiscard]] Dims outputShape(std::size_t depth) const {
        return {std::size_t(images), std::size_t(outputs.height), std::size_t(outputs.width), depth};
    }
    /// Of a cell's first channel, within one image.
    [[nodiscard]] std::ptrdiff_t offset(std::ptrdiff_t row, std::ptrdiff_t column) const {
        return (row * width + column) * channels;
    }

    [[nodiscard]] Patch patch(std::ptrdiff_t row, std::ptrdiff_t column) const {
        const std::ptrdiff_t top = row * sliding.stride.height - sliding.padding;
        const std::ptrdiff_t left = column * sliding.stride.width - sliding.padding;
        const auto inside = [](std::ptrdiff_t at, std::ptrdiff_t size) { return std::clamp(at, {}, size); };
        Patch found{top, left, inside(top, height), inside(left, width)};
        found.columns = inside(left + sliding.window.width, width) - found.firstColumn;
        found.rows = found.columns == 0 ? 0 : inside(top + sliding.window.height, height) - found.firstRow;
        return found;
    }

    /// Calls visit(image, position, patch) in the order of the outputs. Positions count on from image to image.
    template <class Visit> void forEachPatch(const Visit& visit) const {
        std::ptrdiff_t position = 0;
        for (std::ptrdiff_t image = 0; image < images; ++image)
            for (std::ptrdiff_t row = 0; row < outputs.height; ++row)
                for (std::ptrdiff_t column = 0; column < outputs.width; ++column)
                    visit(image, position++, patch(row, column));
    }

    /// Calls visit(offset) for the patch's cells inside the image, in row-major order.
    template <class Visit> void forEachCell(const Patch& where, const Visit& visit) const {
        for (std::ptrdiff_t row = 0; row < where.rows; ++row)
            for (std::ptrdiff_t column = 0; column < where.columns; ++column)
                visit(offset(where.firstRow + row, where.firstColumn + column));
    }

    std::ptrdiff_t images;
    std::ptrdiff_t height;
    std::ptrdiff_t width;
    std::ptrdiff_t channels;
    Sliding sliding;
    Extent outputs;
};

} // namespace core
