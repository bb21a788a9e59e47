#pragma once

#include "core/tensor/operation.h"
#include "core/tensor/range.h"

namespace core {

/// Where in a network and in its training the coming calls are made.
struct Whereabouts {
    std::string layer;
    std::size_t step = 0;
    std::optional<std::size_t> round;
};

/// Performs operations on tensors of float or double, writing into tensors that the caller supplies. Every operation
/// that writes becomes a Call, and an implementation supplies run() alone. A handler serves one thread at a time.
///
/// Unless a comment says otherwise, all tensors of a call have one shape. Any may be a view, and an output may share
/// elements with an input. A condition holds where it is not 0. A call that breaks a rule throws CheckFailure.
template <class T> class Handler {
public:
    using In = const Tensor<T>&;
    using Out = const Tensor<T>&;   ///< Overwritten.
    using InOut = const Tensor<T>&; ///< Added to, or changed in part.

    virtual ~Handler() = default;
    virtual void run(const Call<T>& call) = 0;

    /// Set by the caller, for findings to quote.
    Whereabouts whereabouts;

    // Making and reading.
    [[nodiscard]] static Tensor<T> empty() { return {}; }
    [[nodiscard]] static Tensor<T> allocate(Dims shape) { return Tensor<T>(std::move(shape)); }
    [[nodiscard]] Tensor<T> zeros(Dims shape) { return filled(std::move(shape), 0); }
    [[nodiscard]] Tensor<T> ones(Dims shape) { return filled(std::move(shape), 1); }
    [[nodiscard]] Tensor<T> createFromHost(const HostArray& arr) {
        Tensor<T> mem = allocate(arr.shape);
        run({.op = Op::CreateFromHost, .tensors = {&mem}, .host = &arr});
        return mem;
    }
    void setFromHost(Out mem, const HostArray& arr) { run({.op = Op::SetFromHost, .tensors = {&mem}, .host = &arr}); }
    [[nodiscard]] static HostArray getHostCopy(In mem) {
        HostArray arr{mem.shape(), Numbers(mem.size())};
        for (std::size_t offset = 0; offset < mem.size(); ++offset) arr.values[offset] = mem.at(offset);
        return arr;
    }
    [[nodiscard]] static bool isFullyFinite(In a) { return rangeOf(a).nonFinite == 0; }

    // Copying and filling.
    void copyTo(In src, Out dest) { run({Op::CopyTo, {&src, &dest}}); }
    void copyToIf(In src, InOut dest, In cond) { run({Op::CopyToIf, {&src, &dest, &cond}}); }
    void fill(Out mem, double val) { run({Op::Fill, {&mem}, {val}}); }
    void fillIf(InOut mem, double val, In cond) { run({Op::FillIf, {&mem, &cond}, {val}}); }
    void fillGaussian(double mean, double deviation, Out out) { run({Op::FillGaussian, {&out}, {mean, deviation}}); }
    /// 1 with the probability, else 0.
    void generateProbabilityMask(Out mask, double probability) {
        run({Op::GenerateProbabilityMask, {&mask}, {probability}});
    }

    // Element by element. A name ends in the kinds of its inputs: t for a tensor, s for a scalar.
    void absT(In a, Out out) { run({Op::AbsT, {&a, &out}}); }
    void signT(In a, Out out) { run({Op::SignT, {&a, &out}}); }
    void sqrtT(In a, Out out) { run({Op::SqrtT, {&a, &out}}); }
    void logT(In a, Out out) { run({Op::LogT, {&a, &out}}); }
    void clipT(In a, double low, double high, Out out) { run({Op::ClipT, {&a, &out}, {low, high}}); }
    void addSt(double s, In t, Out out) { run({Op::AddSt, {&t, &out}, {s}}); }
    void multSt(double s, In t, Out out) { run({Op::MultSt, {&t, &out}, {s}}); }
    void multAddSt(double s, In t, InOut out) { run({Op::MultAddSt, {&t, &out}, {s}}); }
    void addTt(In a, In b, Out out) { run({Op::AddTt, {&a, &b, &out}}); }
    void subtractTt(In a, In b, Out out) { run({Op::SubtractTt, {&a, &b, &out}}); }
    void multTt(In a, In b, Out out) { run({Op::MultTt, {&a, &b, &out}}); }
    void divideTt(In a, In b, Out out) { run({Op::DivideTt, {&a, &b, &out}}); }
    /// The remainder has the sign of a.
    void moduloTt(In a, In b, Out out) { run({Op::ModuloTt, {&a, &b, &out}}); }
    void multAddTt(In a, In b, InOut out) { run({Op::MultAddTt, {&a, &b, &out}}); }
    void addIntoIf(In a, InOut out, In cond) { run({Op::AddIntoIf, {&a, &out, &cond}}); }

    // Activations. A derivative is taken from y, so x may be null.
    void sigmoid(In x, Out y) { run({Op::Sigmoid, {&x, &y}}); }
    void tanh(In x, Out y) { run({Op::Tanh, {&x, &y}}); }
    void rel(In x, Out y) { run({Op::Rel, {&x, &y}}); }
    void sigmoidDeriv(const Tensor<T>* x, In y, In dy, Out dx) { run({Op::SigmoidDeriv, {x, &y, &dy, &dx}}); }
    void tanhDeriv(const Tensor<T>* x, In y, In dy, Out dx) { run({Op::TanhDeriv, {x, &y, &dy, &dx}}); }
    void relDeriv(const Tensor<T>* x, In y, In dy, Out dx) { run({Op::RelDeriv, {x, &y, &dy, &dx}}); }

    // A matrix (M, N) with a vector (1, N) or (M, 1), which is repeated to fit. multMv also takes v (M, N).
    void addMv(In m, In v, Out out) { run({Op::AddMv, {&m, &v, &out}}); }
    void subtractMv(In m, In v, Out out) { run({Op::SubtractMv, {&m, &v, &out}}); }
    void divideMv(In m, In v, Out out) { run({Op::DivideMv, {&m, &v, &out}}); }
    void multMv(In m, In v, Out out) { run({Op::MultMv, {&m, &v, &out}}); }
    void multAddMv(In m, In v, InOut out) { run({Op::MultAddMv, {&m, &v, &out}}); }

    // Matrix products: (M, K) by (K, N), after transposing, gives (M, N).
    void dotMm(In a, In b, Out out, bool transa = false, bool transb = false) {
        run({.op = Op::DotMm, .tensors = {&a, &b, &out}, .transposeA = transa, .transposeB = transb});
    }
    void dotAddMm(In a, In b, InOut out, bool transa = false, bool transb = false) {
        run({.op = Op::DotAddMm, .tensors = {&a, &b, &out}, .transposeA = transa, .transposeB = transb});
    }

    /// In `out` the axis is removed or has size 1. With no axis everything is summed into a scalar.
    void sumT(In a, std::optional<std::ptrdiff_t> axis, Out out) {
        run({.op = Op::SumT, .tensors = {&a, &out}, .axis = axis});
    }
    /// Repeats `a` along an axis on which it has size 1.
    void broadcastT(In a, std::ptrdiff_t axis, Out out) {
        run({.op = Op::BroadcastT, .tensors = {&a, &out}, .axis = axis});
    }
    /// Joins (..., p) and (..., q) into (..., p + q).
    void mergeTt(In a, In b, Out out) { run({Op::MergeTt, {&a, &b, &out}}); }
    /// Adds the two parts of (..., p + q) to (..., p) and (..., q).
    void splitAddTt(In x, InOut outA, InOut outB) { run({Op::SplitAddTt, {&x, &outA, &outB}}); }

    // Row by row of a matrix (M, N). Here v is (M, 1) and names a column for each row.
    void binarizeV(In v, Out out) { run({Op::BinarizeV, {&v, &out}}); }
    void indexMByV(In m, In v, Out out) { run({Op::IndexMByV, {&m, &v, &out}}); }
    void softmaxM(In m, Out out) { run({Op::SoftmaxM, {&m, &out}}); }

    // Images are (images, height, width, channels), weights (filters, height, width, channels) and a bias (filters).
    // Geometry::outputShape gives the outputs' shape. Deltas have the shapes of what they belong to.
    void conv2dForwardBatch(In inputs, In weights, In bias, Out outputs, std::ptrdiff_t padding, Extent stride) {
        slide({Op::Conv2dForward, {&inputs, &weights, &bias, &outputs}}, {windowOf(weights), padding, stride});
    }
    void conv2dBackwardBatch(In inputs, In weights, std::ptrdiff_t padding, Extent stride, InOut inDeltas, In outDeltas,
                             Out weightDeltas, Out biasDeltas) {
        slide({Op::Conv2dBackward, {&inputs, &weights, &inDeltas, &outDeltas, &weightDeltas, &biasDeltas}},
              {windowOf(weights), padding, stride});
    }
    /// Padding is not counted in the mean.
    void avgpool2dForwardBatch(In inputs, Extent window, Out outputs, std::ptrdiff_t padding, Extent stride) {
        slide({Op::AvgPoolForward, {&inputs, &outputs}}, {window, padding, stride});
    }
    void avgpool2dBackwardBatch(In inputs, Extent window, In outputs, std::ptrdiff_t padding, Extent stride,
                                InOut inDeltas, In outDeltas) {
        slide({Op::AvgPoolBackward, {&inputs, &outputs, &inDeltas, &outDeltas}}, {window, padding, stride});
    }
    /// `argmax` gets the first winner's offset within its image, or -1 where the window holds only padding.
    void maxpool2dForwardBatch(In inputs, Extent window, Out outputs, std::ptrdiff_t padding, Extent stride,
                               Out argmax) {
        slide({Op::MaxPoolForward, {&inputs, &outputs, &argmax}}, {window, padding, stride});
    }
    void maxpool2dBackwardBatch(In inputs, Extent window, In outputs, std::ptrdiff_t padding, Extent stride, In argmax,
                                InOut inDeltas, In outDeltas) {
        slide({Op::MaxPoolBackward, {&inputs, &outputs, &argmax, &inDeltas, &outDeltas}}, {window, padding, stride});
    }

private:
    Tensor<T> filled(Dims shape, double value) {
        Tensor<T> mem = allocate(std::move(shape));
        fill(mem, value);
        return mem;
    }

    void slide(Call<T> call, const Sliding& sliding) {
        call.sliding = sliding;
        run(call);
    }

    /// Weights of another rank are left for the rules to refuse.
    static Extent windowOf(In weights) {
        if (weights.rank() != 4) return {};
        return {std::ptrdiff_t(weights.shape()[1]), std::ptrdiff_t(weights.shape()[2])};
    }
};

} // namespace core
