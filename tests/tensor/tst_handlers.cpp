#include "core/tensor/debug_handler.h"
#include "core/tensor/eigen_handler.h"
#include "tests/support/findings.h"
#include "tests/support/support.h"

using namespace core;
using namespace test;

namespace {

using Floats = Tensor<float>;
using Doubles = Tensor<double>;

template <class T> Tensor<T> counting(Dims shape) {
    Tensor<T> tensor(std::move(shape));
    std::iota(tensor.data(), tensor.data() + tensor.size(), T(0));
    return tensor;
}

template <class T> Numbers valuesOf(const Tensor<T>& tensor) {
    return Handler<T>::getHostCopy(tensor).values;
}

double innerProduct(const Doubles& a, const Doubles& b) {
    return std::inner_product(a.data(), a.data() + a.size(), b.data(), 0.0);
}

DebugHandler<float> debugHandler() {
    return DebugHandler<float>(std::make_unique<EigenHandler<float>>());
}

/// One output of a convolution without bias, straight from the definition.
double convolved(const Doubles& image, const Doubles& filter, std::ptrdiff_t top, std::ptrdiff_t left) {
    const Dims& size = image.shape();
    const Dims& window = filter.shape();
    double sum = 0;
    for (std::size_t at = 0; at < filter.size(); ++at) {
        const std::size_t row = top + at / window[2] / window[1]; // Wraps around where it is negative.
        const std::size_t column = left + at / window[2] % window[1];
        if (row < size[0] && column < size[1])
            sum += filter.at(at) * image.at((row * size[1] + column) * size[2] + at % size[2]);
    }
    return sum;
}

} // namespace

class TestHandlers : public QObject {
    Q_OBJECT

private slots:
    void reshapesAViewOnlyWithoutCopying() {
        const Floats view = counting<float>({2, 3, 4}).view({{0, 2}, {1, 3}});
        QCOMPARE(valuesOf(view.reshaped({2, 8})), valuesOf(view));
        QCOMPARE(valuesOf(view.reshaped({2, 1, 4, 2})), valuesOf(view));
        QCOMPARE(view.reshaped({2, 8}).data(), view.data());
        VERIFY_CONTAINS(findingOf([&] { (void)view.reshaped({4, 4}); }).message, "without a copy");
        VERIFY_CONTAINS(findingOf([&] { (void)view.reshaped({17}); }).message, "number of elements");
    }

    void refusesImpossibleViewsAndSizes() {
        const Floats tensor({2, 3});
        for (const Slice& slice : {Slice(2), Slice(1, 3), Slice(2, 1)})
            QCOMPARE(findingOf([&] { (void)tensor.view({slice}); }).kind, FindingKind::Value);
        QCOMPARE(findingOf([&] { (void)tensor.view({0, 0, 0}); }).kind, FindingKind::Shape);
        QCOMPARE(tensor.view({{2, 2}, {3, 3}}).size(), 0U);
        QCOMPARE(findingOf([] { (void)Floats({2, std::size_t(-1)}); }).kind, FindingKind::Value);
        QCOMPARE(Handler<float>::empty().shape(), Dims{0});
    }

    void outputsMayOverlapInputs() {
        EigenHandler<float> handler;
        const Floats square = counting<float>({2, 2});
        handler.dotMm(square, square, square);
        QCOMPARE(valuesOf(square), (Numbers{2, 3, 6, 11}));
        handler.subtractMv(square, square.view({{0, 1}}), square);
        QCOMPARE(valuesOf(square), (Numbers{0, 0, 4, 8}));
        const Floats line = counting<float>({4});
        handler.copyTo(line.view({{0, 3}}), line.view({{1, 4}}));
        QCOMPARE(valuesOf(line), (Numbers{0, 0, 1, 2}));
    }

    void emptyAxesAreLegal() {
        auto handler = debugHandler();
        const Floats out = handler.ones({2, 3});
        handler.dotMm(Floats({2, 0}), Floats({0, 3}), out);
        QCOMPARE(valuesOf(out), Numbers(6, 0));
        handler.conv2dForwardBatch(Floats({2, 1, 1, 0}), Floats({3, 1, 1, 0}), handler.ones({3}),
                                   out.reshaped({2, 1, 1, 3}), 0, {});
        QCOMPARE(valuesOf(out), Numbers(6, 1));
        handler.sumT(Floats({2, 0, 3}), 1, out);
        QCOMPARE(valuesOf(out), Numbers(6, 0));
        handler.softmaxM(Floats({2, 0}), Floats({2, 0}));
    }

    void plainHandlerLetsNanThrough() {
        using H = Handler<float>;
        EigenHandler<float> handler;
        const Floats in = handler.createFromHost({{1, 37}, Numbers(37, undefined)}); // Vector and scalar code.
        const Floats out({1, 37});
        for (const auto op : {&H::absT, &H::signT, &H::sqrtT, &H::logT, &H::sigmoid, &H::tanh, &H::rel, &H::softmaxM}) {
            (handler.*op)(in, out);
            QCOMPARE(rangeOf(out).nonFinite, 37U);
        }
        handler.clipT(in, 0, 1, out);
        QCOMPARE(rangeOf(out).nonFinite, 37U);
        const Floats pooled({1, 1, 1, 1});
        handler.maxpool2dForwardBatch(handler.createFromHost({{1, 1, 3, 1}, {1, undefined, 2}}), {1, 3}, pooled, 0, {},
                                      Floats({1, 1, 1, 1}));
        QVERIFY(std::isnan(pooled.at(0)));
    }

    void saturatesAtTheEndsOfTheRange() {
        auto handler = debugHandler();
        const Floats out({1, 37});
        for (const double huge : {-3e38, -200.0, 200.0, 3e38}) {
            const Floats in = handler.createFromHost({{1, 37}, Numbers(37, huge)});
            handler.sigmoid(in, out);
            VERIFY_NEAR(valuesOf(out), Numbers(37, huge > 0), 1e-7);
            handler.tanh(in, out);
            VERIFY_NEAR(valuesOf(out), Numbers(37, huge > 0 ? 1 : -1), 1e-6);
            QVERIFY(handler.isFullyFinite(in));
        }
    }

    void rangeSeesEveryPosition() {
        for (std::size_t size = 1; size < 200; size += 7) {
            for (std::size_t at = 0; at < size; ++at) {
                std::vector<float> values(size, 1);
                values[at] = -2;
                QCOMPARE(rangeOf(values.data(), size).low, -2);
                values[at] = 3;
                QCOMPARE(rangeOf(values.data(), size).high, 3);
                values[at] = float(at % 2 == 0 ? undefined : -infinity);
                QCOMPARE(rangeOf(values.data(), size).nonFinite, 1U);
            }
        }
    }

    void convolutionOfManyImagesMatchesItsDefinition() {
        EigenHandler<double> handler(Random(1));
        const auto drawn = [&](Dims shape) {
            Doubles tensor(std::move(shape));
            handler.fillGaussian(0, 1, tensor);
            return tensor;
        };
        const Doubles inputs = drawn({21, 12, 11, 9}); // Too many to unroll at once.
        const Doubles weights = drawn({2, 3, 4, 9});
        const Doubles outputs({21, 14, 6, 2});
        handler.conv2dForwardBatch(inputs, weights, handler.zeros({2}), outputs, 2, {1, 2});
        Numbers expected;
        for (std::ptrdiff_t at = 0; at < std::ptrdiff_t(outputs.size()); ++at)
            expected.push_back(convolved(inputs.view({std::size_t(at) / 168}), weights.view({std::size_t(at) % 2}),
                                         at / 12 % 14 - 2, at / 2 % 6 * 2 - 2));
        VERIFY_NEAR(valuesOf(outputs), expected, 1e-12);

        // It is linear in the inputs and in the weights, so backward is its adjoint in each.
        const Doubles deltas = drawn(outputs.shape());
        const Doubles inDeltas = handler.zeros(inputs.shape());
        const Doubles weightDeltas(weights.shape());
        handler.conv2dBackwardBatch(inputs, weights, 2, {1, 2}, inDeltas, deltas, weightDeltas, Doubles(Dims{2}));
        VERIFY_NEAR(innerProduct(inDeltas, inputs), innerProduct(deltas, outputs), 1e-10);
        VERIFY_NEAR(innerProduct(weightDeltas, weights), innerProduct(deltas, outputs), 1e-10);
    }

    void refusesImagesWhoseOffsetsFloatCannotHold() {
        const Floats none({0, 1, 1, 1});
        const auto pool = [&](std::size_t width) {
            debugHandler().maxpool2dForwardBatch(Floats({0, 4096, width, 1}), {4096, 4096}, none, 0, {9, 9}, none);
        };
        pool(4096);
        VERIFY_CONTAINS(findingOf([&] { pool(4097); }).message, "argmax cannot hold");
    }

    void wrapsAnyHandler() {
        struct Broken final : Handler<float> {
            void run(const Call<float>& call) override { call[0].at(0) = float(undefined); }
        };
        DebugHandler<float> handler(std::make_unique<Broken>());
        QCOMPARE(findingOf([&] { (void)handler.ones({1}); }).origin, Origin::Produced);
    }

    void noticesOverflowOnTheWayIn() {
        const Finding finding = findingOf([] { (void)debugHandler().createFromHost({{1}, {1e39}}); });
        QCOMPARE(finding.operation, "create_from_host");
        QCOMPARE(finding.origin, Origin::Produced);
    }

    void findingShowsTheBlowUpComing() {
        auto handler = debugHandler();
        const Floats values = handler.ones({300, 200});
        values.at(250 * 200 + 7) = values.at(259 * 200) = 10;
        const Finding finding = findingOf([&] {
            for (std::size_t step = 0; step < 50; ++step) {
                handler.whereabouts = {"growth", step, step / 10};
                handler.multSt(10, values, values);
            }
        });
        QCOMPARE(
            finding.message,
            "mult_st: \"out\" came out non-finite from finite inputs: 2 of 60,000 values, the first inf at (250, 7).");
        QCOMPARE(finding.layer, "growth");
        QCOMPARE(finding.round, 3U);

        const auto& [operations, ranges, tensor] = *finding.evidence;
        QCOMPARE(operations.size(), Evidence::mostOperations);
        QCOMPARE(operations.back().step, 37U);
        QCOMPARE(operations.back().arguments[1].shape, (Dims{300, 200}));
        VERIFY_NEAR(operations.back().arguments[1].range.high, 1e38, 1e-5);
        QCOMPARE(operations.back().arguments[2].range.nonFinite, 2U);
        QCOMPARE(ranges.size(), 38U);
        QCOMPARE(ranges[2].range.magnitude(), 1e4);
        QCOMPARE(tensor->firstRow, 250 - Snapshot::longestSide / 2);
        QCOMPARE(tensor->bad, (Indices{(250 - tensor->firstRow) * tensor->columns + 7, 19 * tensor->columns}));
    }

    void findingGivesBothShapes() {
        auto handler = debugHandler();
        const Finding finding =
            findingOf([&] { handler.dotMm(handler.ones({5, 3}), handler.ones({4, 2}), Floats({5, 2})); });
        QCOMPARE(finding.argument, "b");
        QCOMPARE(finding.shapes->expected, (Dims{3, 2}));
        QCOMPARE(finding.shapes->found, (Dims{4, 2}));
        QCOMPARE(differingAxes(*finding.shapes), Indices{0});
        QCOMPARE(finding.evidence->tensor->values, Numbers(8, 1));
    }

    void historyKeepsItsPeaksAndItsEnd() {
        constexpr std::size_t steps = 100'000;
        RangeHistory history;
        for (std::size_t step = 0; step < steps; ++step) history.add({step, 0, {0, step == 777 ? 9.0 : 1.0}});
        const auto& entries = history.entries();
        QVERIFY(entries.size() <= RangeHistory::capacity);
        QCOMPARE(entries[entries.size() - 100].step, steps - 100);
        for (std::size_t at = 0; at + 1 < entries.size(); ++at) {
            QVERIFY(entries[at + 1].step - entries[at].step < steps / 50);
            QCOMPARE(entries[at].range.high, entries[at].step <= 777 && 777 < entries[at + 1].step ? 9 : 1);
        }
    }
};

QTEST_APPLESS_MAIN(TestHandlers)
#include "tst_handlers.moc"
