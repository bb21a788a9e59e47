#include "core/tensor/operation.h"

namespace core {
namespace {

constexpr Formal scalar(std::string_view name) {
    return {name, Use::Scalar};
}

constexpr Formal in(std::string_view name) {
    return {name, Use::Read};
}

constexpr Formal out(std::string_view name = "out") {
    return {name, Use::Overwritten};
}

constexpr Formal sum(std::string_view name = "out") {
    return {name, Use::AddedTo};
}

using Formals = std::array<Formal, mostFormals>;
constexpr Formals fromHost{out("mem"), {"arr", Use::Host}};
constexpr Formals unary{in("a"), out()};
constexpr Formals binary{in("a"), in("b"), out()};
constexpr Formals binarySum{in("a"), in("b"), sum()};
constexpr Formals withScalar{scalar("s"), in("t"), out()};
constexpr Formals withVector{in("m"), in("v"), out()};
constexpr Formals activation{in("x"), out("y")};
constexpr Formals derivative{in("x"), in("y"), in("dy"), out("dx")};

using enum Op;
using enum Family;

constexpr auto signatures = std::to_array<Signature>({
    {CreateFromHost, "create_from_host", Host, fromHost},
    {SetFromHost, "set_from_host", Host, fromHost},
    {CopyTo, "copy_to", Elementwise, {in("src"), out("dest")}},
    {CopyToIf, "copy_to_if", Elementwise, {in("src"), {"dest", Use::PartlyOverwritten}, in("cond")}},
    {Fill, "fill", Elementwise, {out("mem"), scalar("val")}},
    {FillIf, "fill_if", Elementwise, {Formal{"mem", Use::PartlyOverwritten}, scalar("val"), in("cond")}},
    {AbsT, "abs_t", Elementwise, unary},
    {SignT, "sign_t", Elementwise, unary},
    {SqrtT, "sqrt_t", Elementwise, unary},
    {LogT, "log_t", Elementwise, unary},
    {ClipT, "clip_t", Elementwise, {in("a"), scalar("a_min"), scalar("a_max"), out()}},
    {AddSt, "add_st", Elementwise, withScalar},
    {MultSt, "mult_st", Elementwise, withScalar},
    {MultAddSt, "mult_add_st", Elementwise, {scalar("s"), in("t"), sum()}},
    {AddTt, "add_tt", Elementwise, binary},
    {SubtractTt, "subtract_tt", Elementwise, binary},
    {MultTt, "mult_tt", Elementwise, binary},
    {DivideTt, "divide_tt", Elementwise, binary},
    {ModuloTt, "modulo_tt", Elementwise, binary},
    {MultAddTt, "mult_add_tt", Elementwise, binarySum},
    {AddIntoIf, "add_into_if", Elementwise, {in("a"), sum(), in("cond")}},
    {Sigmoid, "sigmoid", Elementwise, activation},
    {Tanh, "tanh", Elementwise, activation},
    {Rel, "rel", Elementwise, activation},
    {SigmoidDeriv, "sigmoid_deriv", Elementwise, derivative},
    {TanhDeriv, "tanh_deriv", Elementwise, derivative},
    {RelDeriv, "rel_deriv", Elementwise, derivative},
    {FillGaussian, "fill_gaussian", Draw, {scalar("mean"), scalar("std"), out()}},
    {GenerateProbabilityMask, "generate_probability_mask", Draw, {out("mask"), scalar("probability")}},
    {AddMv, "add_mv", Vector, withVector},
    {SubtractMv, "subtract_mv", Vector, withVector},
    {DivideMv, "divide_mv", Vector, withVector},
    {MultMv, "mult_mv", Vector, withVector},
    {MultAddMv, "mult_add_mv", Vector, {in("m"), in("v"), sum()}},
    {DotMm, "dot_mm", Product, binary},
    {DotAddMm, "dot_add_mm", Product, binarySum},
    {SumT, "sum_t", Axis, unary},
    {BroadcastT, "broadcast_t", Axis, unary},
    {MergeTt, "merge_tt", Axis, binary},
    {SplitAddTt, "split_add_tt", Axis, {in("x"), sum("out_a"), sum("out_b")}},
    {BinarizeV, "binarize_v", Row, {in("v"), out()}},
    {IndexMByV, "index_m_by_v", Row, withVector},
    {SoftmaxM, "softmax_m", Row, {in("m"), out()}},
    {Conv2dForward, "conv2d_forward_batch", Convolution, {in("inputs"), in("weights"), in("bias"), out("outputs")}},
    {Conv2dBackward,
     "conv2d_backward_batch",
     Convolution,
     {in("inputs"), in("weights"), sum("in_deltas"), in("out_deltas"), out("weight_deltas"), out("bias_deltas")}},
    {AvgPoolForward, "avgpool2d_forward_batch", Pooling, {in("inputs"), out("outputs")}},
    {AvgPoolBackward,
     "avgpool2d_backward_batch",
     Pooling,
     {in("inputs"), in("outputs"), sum("in_deltas"), in("out_deltas")}},
    {MaxPoolForward, "maxpool2d_forward_batch", Pooling, {in("inputs"), out("outputs"), out("argmax")}},
    {MaxPoolBackward,
     "maxpool2d_backward_batch",
     Pooling,
     {in("inputs"), in("outputs"), in("argmax"), sum("in_deltas"), in("out_deltas")}},
});

constexpr bool isInOrder() {
    for (std::size_t index = 0; index < signatures.size(); ++index)
        if (signatures[index].op != Op(index)) return false;
    return signatures.back().op == MaxPoolBackward;
}

static_assert(isInOrder());

} // namespace

const Signature& signatureOf(Op op) {
    return signatures[std::size_t(op)];
}

} // namespace core
