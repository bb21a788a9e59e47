#include "core/tensor/rules.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

Dims withSize(Dims shape, std::size_t axis, std::size_t size) {
    shape[axis] = size;
    return shape;
}

/// Tensors are given by their place among the call's tensors.
template <class T> class Rules {
public:
    explicit Rules(const Call<T>& call) : m_call(call) {}

    void check() const {
        switch (signatureOf(m_call.op).family) {
        case Family::Host: return host();
        case Family::Elementwise: return elementwise();
        case Family::Draw: return random();
        case Family::Vector: return vector();
        case Family::Product: return product();
        case Family::Axis: return alongAxis();
        case Family::Row: return byRow();
        case Family::Convolution: return convolution();
        case Family::Pooling: return pooling();
        }
    }

private:
    void host() const {
        const auto& [given, values] = *m_call.host;
        if (given != shape(0)) refuseShape("arr", shape(0), given);
        if (values.size() != m_call[0].size())
            refuse(FindingKind::Shape, "arr",
                   fmt::format("has {} for the shape {}", counted(values.size(), "value"), formatShape(given)));
    }

    void elementwise() const {
        const std::size_t first = m_call.tensors[0] ? 0 : 1;
        for (std::size_t index = first + 1; m_call.tensors[index]; ++index) expect(index, shape(first));
        const auto [low, high] = m_call.scalars;
        if (m_call.op == Op::ClipT && low > high) refuseValue("a_min", low, fmt::format("at most a_max, {}", high));
    }

    void random() const {
        const auto [first, second] = m_call.scalars;
        if (m_call.op == Op::FillGaussian && second < 0) refuseValue("std", second, "at least 0");
        if (m_call.op == Op::GenerateProbabilityMask && (first < 0 || first > 1))
            refuseValue("probability", first, "from 0 to 1");
    }

    void vector() const {
        const auto [rows, columns] = axes<2>(0);
        const bool isColumn = shape(1).size() == 2 && shape(1)[1] == 1 && (shape(1)[0] != 1 || rows == 1);
        if (m_call.op != Op::MultMv || shape(1) != shape(0)) expect(1, isColumn ? Dims{rows, 1} : Dims{1, columns});
        expect(2, shape(0));
    }

    void product() const {
        const auto turned = [](std::array<std::size_t, 2> sizes, bool transposed) {
            return transposed ? std::array{sizes[1], sizes[0]} : sizes;
        };
        const auto [rows, inner] = turned(axes<2>(0), m_call.transposeA);
        const auto [innerOfB, columns] = turned(axes<2>(1), m_call.transposeB);
        if (innerOfB != inner) expect(1, turned({inner, axes<2>(2)[1]}, m_call.transposeB));
        expect(2, std::array{rows, columns});
    }

    void alongAxis() const {
        switch (m_call.op) {
        case Op::SumT: return sum();
        case Op::BroadcastT: return expect(0, withSize(shape(1), axisOf(1), 1));
        case Op::MergeTt: return joining(0, 1, 2);
        default: return joining(1, 2, 0);
        }
    }

    void sum() const {
        if (!m_call.axis) return expect(1, {});
        Dims summed = withSize(shape(0), axisOf(0), 1);
        if (shape(1).size() != summed.size()) summed.erase(summed.begin() + *m_call.axis);
        expect(1, summed);
    }

    void joining(std::size_t left, std::size_t right, std::size_t whole) const {
        for (const std::size_t index : {0, 1, 2})
            if (shape(index).empty()) refuse(FindingKind::Shape, nameOf(index), "is a scalar, which has no last axis");
        const std::size_t last = shape(left).size() - 1;
        expect(right, withSize(shape(left), last, shape(right).back()));
        expect(whole, withSize(shape(left), last, shape(left).back() + shape(right).back()));
    }

    void byRow() const {
        const bool binarizes = m_call.op == Op::BinarizeV;
        const auto [rows, columns] = axes<2>(binarizes ? 1 : 0);
        if (m_call.op == Op::SoftmaxM) return expect(1, shape(0));
        const std::size_t v = binarizes ? 0 : 1;
        expect(v, std::array{rows, std::size_t{1}});
        if (!binarizes) expect(2, shape(v));
        expectEach(v, fmt::format("whole numbers from 0 and below {}", columns),
                   [&, end = double(columns)](std::size_t row) {
                       const double column = m_call[v].at(row);
                       return column >= 0 && column < end && column == std::trunc(column);
                   });
    }

    void convolution() const {
        const std::size_t channels = axes<4>(0)[3];
        const std::size_t filters = axes<4>(1)[0];
        const Dims outputs = geometry("weights").outputShape(filters);
        expect(1, withSize(shape(1), 3, channels));
        const bool forward = m_call.op == Op::Conv2dForward;
        expect(2, forward ? Dims{filters} : shape(0));
        expect(3, outputs);
        if (forward) return;
        expect(4, shape(1));
        expect(5, std::array{filters});
    }

    void pooling() const {
        const std::size_t channels = axes<4>(0)[3];
        const Geometry image = geometry("window");
        const Dims outputs = image.outputShape(channels);
        m_call.forEachArgument([&](const Formal& formal, std::size_t index) {
            expect(index, index == 0 || formal.use == Use::AddedTo ? shape(0) : outputs);
        });
        if (m_call.op != Op::MaxPoolForward && m_call.op != Op::MaxPoolBackward) return;
        constexpr std::ptrdiff_t exact = std::ptrdiff_t{1} << std::numeric_limits<T>::digits;
        if (image.imageSize() > exact)
            refuse(
                FindingKind::Shape, "inputs",
                fmt::format("has images of more than {}, whose offsets argmax cannot hold", counted(exact, "value")));
        if (m_call.op == Op::MaxPoolBackward) winners(image);
    }

    void winners(const Geometry& image) const {
        const Tensor<T> argmax = m_call[2].isContiguous() ? m_call[2] : m_call[2].clone();
        // Counts among some channels of one position. It compares with every cell, which needs no division.
        const auto valid = [&](std::ptrdiff_t position, const Patch& patch, int first, int end) {
            const T* const named = argmax.data() + position * image.channels;
            int count = 0;
            for (int channel = first; channel < end; ++channel) count += named[channel] == -1;
            image.forEachCell(patch, [&](std::ptrdiff_t cell) {
                for (int channel = first; channel < end; ++channel) count += named[channel] == T(cell) + T(channel);
            });
            return std::size_t(count);
        };
        std::size_t total = 0;
        image.forEachPatch([&](std::ptrdiff_t, std::ptrdiff_t position, const Patch& patch) {
            total += valid(position, patch, 0, int(image.channels));
        });
        if (total == argmax.size()) return;
        expectEach(2, "-1 or a cell of their own window and channel", [&](std::size_t offset) {
            const std::ptrdiff_t position = std::ptrdiff_t(offset) / image.channels;
            const std::ptrdiff_t within = position % image.positions();
            const int channel = int(std::ptrdiff_t(offset) % image.channels);
            const Patch patch = image.patch(within / image.outputs.width, within % image.outputs.width);
            return valid(position, patch, channel, channel + 1) == 1;
        });
    }

    /// The inputs have four axes.
    [[nodiscard]] Geometry geometry(std::string_view windowName) const {
        const auto& [window, padding, stride] = m_call.sliding;
        const auto least = [](const Extent& extent) { return double(std::min(extent.height, extent.width)); };
        if (least(window) < 1) refuseValue(windowName, least(window), "at least 1 high and wide");
        if (padding < 0) refuseValue("padding", double(padding), "at least 0");
        if (least(stride) < 1) refuseValue("stride", least(stride), "at least 1");
        const Geometry image(shape(0), m_call.sliding);
        if (window.height > image.height + 2 * padding || window.width > image.width + 2 * padding)
            refuse(FindingKind::Shape, windowName,
                   fmt::format("is {} by {}, which does not fit an image of {} by {} with padding {}", window.height,
                               window.width, image.height, image.width, padding));
        return image;
    }

    [[nodiscard]] std::string_view operation() const { return signatureOf(m_call.op).name; }
    [[nodiscard]] const Dims& shape(std::size_t index) const { return m_call[index].shape(); }

    template <std::size_t Rank> [[nodiscard]] std::array<std::size_t, Rank> axes(std::size_t index) const {
        if (shape(index).size() != Rank)
            refuse(FindingKind::Shape, nameOf(index),
                   fmt::format("has the shape {}, but must have {} axes", formatShape(shape(index)), Rank));
        std::array<std::size_t, Rank> sizes{};
        std::copy_n(shape(index).begin(), Rank, sizes.begin());
        return sizes;
    }

    [[nodiscard]] std::size_t axisOf(std::size_t index) const {
        const std::ptrdiff_t axis = *m_call.axis;
        if (axis < 0 || axis >= std::ssize(shape(index)))
            refuseValue("axis", double(axis), fmt::format("an axis of {}, counted from 0", formatShape(shape(index))));
        return std::size_t(axis);
    }

    void expect(std::size_t index, IndexSpan expected) const {
        if (!std::ranges::equal(shape(index), expected)) refuseShape(nameOf(index), expected, shape(index));
    }

    void expectEach(std::size_t index, const std::string& rule, const std::function<bool(std::size_t)>& isGood) const {
        const Elements elements{shape(index), [&](std::size_t offset) { return m_call[index].at(offset); },
                                std::not_fn(isGood)};
        const std::optional<BadValues> bad = elements.badValues();
        if (!bad) return;
        Finding finding = findingAbout(operation(), FindingKind::Value, nameOf(index),
                                       fmt::format("has values that are not {}: {}", rule, describe(*bad)));
        finding.values = bad;
        finding.origin = Origin::Received;
        finding.evidence = std::make_shared<const Evidence>(Evidence{.tensor = elements.snapshot()});
        throw CheckFailure(std::move(finding));
    }

    [[nodiscard]] std::string_view nameOf(std::size_t tensor) const {
        std::string_view name;
        m_call.forEachArgument([&](const Formal& formal, std::size_t index) {
            if (formal.isTensor() && index == tensor) name = formal.name;
        });
        return name;
    }

    [[noreturn]] void refuse(FindingKind kind, std::string_view argument, const std::string& problem) const {
        throw CheckFailure(findingAbout(operation(), kind, argument, problem));
    }

    [[noreturn]] void refuseValue(std::string_view argument, double value, const std::string& rule) const {
        refuse(FindingKind::Value, argument, fmt::format("is {}, but must be {}", value, rule));
    }

    [[noreturn]] void refuseShape(std::string_view argument, IndexSpan expected, const Dims& found) const {
        throw CheckFailure(shapeFinding(operation(), argument, {{expected.begin(), expected.end()}, found}));
    }

    const Call<T>& m_call;
};

} // namespace

template <class T> void checkRules(const Call<T>& call) {
    Rules<T>(call).check();
}

template void checkRules(const Call<float>&);
template void checkRules(const Call<double>&);

} // namespace core
