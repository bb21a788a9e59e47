#pragma once

#include "core/tensor/sliding.h"

#include <array>
#include <string_view>

namespace core {

/// Operations that share their shape rules and their file of kernels.
enum class Family { Host, Elementwise, Draw, Vector, Product, Axis, Row, Convolution, Pooling };

// clang-format off
/// The operations that write a tensor, a line or a few to a family. handler.h says what they do.
enum class Op {
    CreateFromHost, SetFromHost,
    CopyTo, CopyToIf, Fill, FillIf, AbsT, SignT, SqrtT, LogT, ClipT, AddSt, MultSt, MultAddSt,
    AddTt, SubtractTt, MultTt, DivideTt, ModuloTt, MultAddTt, AddIntoIf,
    Sigmoid, Tanh, Rel, SigmoidDeriv, TanhDeriv, RelDeriv,
    FillGaussian, GenerateProbabilityMask,
    AddMv, SubtractMv, DivideMv, MultMv, MultAddMv,
    DotMm, DotAddMm,
    SumT, BroadcastT, MergeTt, SplitAddTt,
    BinarizeV, IndexMByV, SoftmaxM,
    Conv2dForward, Conv2dBackward,
    AvgPoolForward, AvgPoolBackward, MaxPoolForward, MaxPoolBackward,
};
// clang-format on

/// What an operation does with an argument.
enum class Use { Scalar, Host, Read, AddedTo, Overwritten, PartlyOverwritten };

struct Formal {
    std::string_view name;
    Use use = Use::Read;

    [[nodiscard]] constexpr bool isTensor() const { return use >= Use::Read; }
    [[nodiscard]] constexpr bool isRead() const { return use <= Use::AddedTo; }
    [[nodiscard]] constexpr bool isWritten() const { return use >= Use::AddedTo; }
};

inline constexpr std::size_t mostFormals = 6;

/// An operation's name and the arguments that hold numbers, in call order.
struct Signature {
    Op op;
    std::string_view name;
    Family family;
    std::array<Formal, mostFormals> formals; ///< Those past the last have no name.
};

[[nodiscard]] const Signature& signatureOf(Op op);

/// One call of an operation. It borrows its arguments.
template <class T> struct Call {
    Op op{};
    std::array<const Tensor<T>*, mostFormals> tensors{}; ///< In call order; null if absent.
    std::array<double, 2> scalars{};                     ///< In call order.
    const HostArray* host = nullptr;
    std::optional<std::ptrdiff_t> axis;
    bool transposeA = false;
    bool transposeB = false;
    Sliding sliding;

    [[nodiscard]] const Tensor<T>& operator[](std::size_t index) const { return *tensors[index]; }

    /// Calls visit(formal, index) for each argument that is present. The index is into `tensors` or `scalars`.
    template <class Visit> void forEachArgument(const Visit& visit) const {
        std::size_t tensor = 0;
        std::size_t scalar = 0;
        for (const Formal& formal : signatureOf(op).formals) {
            if (formal.name.empty()) return;
            const std::size_t index = formal.isTensor() ? tensor++ : scalar++;
            if (!formal.isTensor() || tensors[index]) visit(formal, index);
        }
    }
};

} // namespace core
