#pragma once

#include "core/tensor/handler.h"
#include "tests/support/support.h"

#include <map>

namespace test {

inline core::HostArray hostArrayIn(const Json& tensor) {
    return {tensor.at("shape").get<core::Dims>(), numbersIn(tensor.at("data"))};
}

/// Unchecked, so that it may hold NaN.
template <class T> core::Tensor<T> tensorOf(const core::HostArray& array) {
    core::Tensor<T> tensor(array.shape);
    std::ranges::transform(array.values, tensor.data(), [](double value) { return T(value); });
    return tensor;
}

/// The same values in a view that has a gap after each of them.
template <class T> core::Tensor<T> withGaps(const core::Tensor<T>& tensor) {
    core::Dims doubled = tensor.shape();
    doubled.push_back(2);
    std::vector<core::Slice> slices;
    for (const std::size_t size : tensor.shape()) slices.emplace_back(0, size);
    slices.emplace_back(1);
    const core::Tensor<T> whole(doubled);
    std::fill_n(whole.data(), whole.size(), T(core::undefined));
    core::Tensor<T> view = whole.view(slices);
    for (std::size_t offset = 0; offset < tensor.size(); ++offset) view.at(offset) = tensor.at(offset);
    return view;
}

/// An entry of handler.json, as a call of the handler's method for it.
template <class T> class ReferenceCall {
public:
    ReferenceCall(const Json& entry, bool gaps) : m_op(entry.at("op")), m_args(entry.at("args")) {
        for (const auto& item : m_args.items()) {
            if (!item.value().contains("data") || item.key() == "arr") continue;
            const core::Tensor<T> tensor = tensorOf<T>(hostArrayIn(item.value()));
            tensors[item.key()] = gaps ? withGaps(tensor) : tensor;
        }
        for (const auto& item : m_args.items())
            if (item.value().contains("same_as")) tensors[item.key()] = t(item.value().at("same_as"));
    }

    void run(core::Handler<T>& h) {
        if (!making(h) && !uniform(h) && !mixed(h) && !images(h)) throw std::logic_error("No operation " + m_op);
    }

    std::map<std::string, core::Tensor<T>> tensors;
    core::HostArray returned; ///< A truth value is the scalar 0 or 1.

private:
    using H = core::Handler<T>;
    using Ref = const core::Tensor<T>&;
    using Actions = std::map<std::string, std::function<void()>>;

    [[nodiscard]] Ref t(const std::string& name) const { return tensors.at(name); }
    [[nodiscard]] double s(const char* name) const { return numberIn(m_args.at(name)); }
    [[nodiscard]] std::ptrdiff_t whole(const char* name) const { return m_args.at(name); }
    [[nodiscard]] core::Extent pair(const char* name) const { return {m_args.at(name)[0], m_args.at(name)[1]}; }
    [[nodiscard]] core::Dims shape() const { return m_args.at("shape"); }

    /// Calls `use` with the table's entry for the operation, if it has one.
    template <class Entry, class Use> bool among(const std::map<std::string, Entry>& table, const Use& use) {
        if (table.contains(m_op)) use(table.at(m_op));
        return table.contains(m_op);
    }

    bool among(const Actions& actions) {
        return among(actions, [](const auto& action) { action(); });
    }

    bool making(H& h) {
        return among({
            {"allocate", [&] { returned.shape = h.allocate(shape()).shape(); }},
            {"zeros", [&] { returned = h.getHostCopy(h.zeros(shape())); }},
            {"ones", [&] { returned = h.getHostCopy(h.ones(shape())); }},
            {"create_from_numpy", [&] { returned = h.getHostCopy(h.createFromHost(hostArrayIn(m_args.at("arr")))); }},
            {"set_from_numpy", [&] { h.setFromHost(t("mem"), hostArrayIn(m_args.at("arr"))); }},
            {"get_numpy_copy", [&] { returned = h.getHostCopy(t("mem")); }},
            {"is_fully_finite", [&] { returned.values = {double(h.isFullyFinite(t("a")))}; }},
        });
    }

    bool uniform(H& h) {
        using Two = void (H::*)(Ref, Ref);
        using Three = void (H::*)(Ref, Ref, Ref);
        using Scalar = void (H::*)(double, Ref, Ref);
        using Derivative = void (H::*)(const core::Tensor<T>*, Ref, Ref, Ref);
        const core::Tensor<T>* const x = tensors.contains("x") ? &t("x") : nullptr;
        return among<Two>({{"abs_t", &H::absT}, {"sign_t", &H::signT}, {"sqrt_t", &H::sqrtT}, {"log_t", &H::logT}},
                          [&](Two op) { (h.*op)(t("a"), t("out")); }) ||
               among<Two>({{"sigmoid", &H::sigmoid}, {"tanh", &H::tanh}, {"rel", &H::rel}},
                          [&](Two op) { (h.*op)(t("x"), t("y")); }) ||
               among<Derivative>(
                   {{"sigmoid_deriv", &H::sigmoidDeriv}, {"tanh_deriv", &H::tanhDeriv}, {"rel_deriv", &H::relDeriv}},
                   [&](Derivative op) { (h.*op)(x, t("y"), t("dy"), t("dx")); }) ||
               among<Scalar>({{"add_st", &H::addSt}, {"mult_st", &H::multSt}, {"mult_add_st", &H::multAddSt}},
                             [&](Scalar op) { (h.*op)(s("s"), t("t"), t("out")); }) ||
               among<Three>({{"add_tt", &H::addTt},
                             {"subtract_tt", &H::subtractTt},
                             {"mult_tt", &H::multTt},
                             {"divide_tt", &H::divideTt},
                             {"modulo_tt", &H::moduloTt},
                             {"mult_add_tt", &H::multAddTt},
                             {"merge_tt", &H::mergeTt}},
                            [&](Three op) { (h.*op)(t("a"), t("b"), t("out")); }) ||
               among<Three>({{"add_mv", &H::addMv},
                             {"subtract_mv", &H::subtractMv},
                             {"divide_mv", &H::divideMv},
                             {"mult_mv", &H::multMv},
                             {"mult_add_mv", &H::multAddMv},
                             {"index_m_by_v", &H::indexMByV}},
                            [&](Three op) { (h.*op)(t("m"), t("v"), t("out")); });
    }

    bool mixed(H& h) {
        const auto axis = [&] { return m_args.at("axis").is_null() ? std::nullopt : std::optional(whole("axis")); };
        return among({
            {"copy_to", [&] { h.copyTo(t("src"), t("dest")); }},
            {"copy_to_if", [&] { h.copyToIf(t("src"), t("dest"), t("cond")); }},
            {"fill", [&] { h.fill(t("mem"), s("val")); }},
            {"fill_if", [&] { h.fillIf(t("mem"), s("val"), t("cond")); }},
            {"fill_gaussian", [&] { h.fillGaussian(s("mean"), s("std"), t("out")); }},
            {"generate_probability_mask", [&] { h.generateProbabilityMask(t("mask"), s("probability")); }},
            {"clip_t", [&] { h.clipT(t("a"), s("a_min"), s("a_max"), t("out")); }},
            {"add_into_if", [&] { h.addIntoIf(t("a"), t("out"), t("cond")); }},
            {"dot_mm", [&] { h.dotMm(t("a"), t("b"), t("out"), m_args.at("transa"), m_args.at("transb")); }},
            {"dot_add_mm", [&] { h.dotAddMm(t("a"), t("b"), t("out"), m_args.at("transa"), m_args.at("transb")); }},
            {"sum_t", [&] { h.sumT(t("a"), axis(), t("out")); }},
            {"broadcast_t", [&] { h.broadcastT(t("a"), whole("axis"), t("out")); }},
            {"split_add_tt", [&] { h.splitAddTt(t("x"), t("out_a"), t("out_b")); }},
            {"binarize_v", [&] { h.binarizeV(t("v"), t("out")); }},
            {"softmax_m", [&] { h.softmaxM(t("m"), t("out")); }},
        });
    }

    bool images(H& h) {
        Ref inputs = t("inputs");
        const std::ptrdiff_t padding = whole("padding");
        const core::Extent stride = pair("stride");
        return among({
            {"conv2d_forward_batch",
             [&] { h.conv2dForwardBatch(inputs, t("weights"), t("bias"), t("outputs"), padding, stride); }},
            {"conv2d_backward_batch",
             [&] {
                 h.conv2dBackwardBatch(inputs, t("weights"), padding, stride, t("in_deltas"), t("out_deltas"),
                                       t("weight_deltas"), t("bias_deltas"));
             }},
            {"avgpool2d_forward_batch",
             [&] { h.avgpool2dForwardBatch(inputs, pair("window"), t("outputs"), padding, stride); }},
            {"avgpool2d_backward_batch",
             [&] {
                 h.avgpool2dBackwardBatch(inputs, pair("window"), t("outputs"), padding, stride, t("in_deltas"),
                                          t("out_deltas"));
             }},
            {"maxpool2d_forward_batch",
             [&] { h.maxpool2dForwardBatch(inputs, pair("window"), t("outputs"), padding, stride, t("argmax")); }},
            {"maxpool2d_backward_batch",
             [&] {
                 h.maxpool2dBackwardBatch(inputs, pair("window"), t("outputs"), padding, stride, t("argmax"),
                                          t("in_deltas"), t("out_deltas"));
             }},
        });
    }

    std::string m_op;
    Json m_args;
};

} // namespace test
