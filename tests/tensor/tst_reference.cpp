#include "core/tensor/debug_handler.h"
#include "core/tensor/eigen_handler.h"
#include "tests/tensor/reference_call.h"

#include <set>

using namespace core;
using namespace test;

namespace {

template <class T> constexpr double tolerance = std::is_same_v<T, float> ? 1e-5 : 1e-9;

template <class T> std::unique_ptr<Handler<T>> makeHandler(bool debug) {
    auto plain = std::make_unique<EigenHandler<T>>();
    if (debug) return std::make_unique<DebugHandler<T>>(std::move(plain));
    return plain;
}

template <class T> void verifyHolds(const Tensor<T>& tensor, const Json& expected) {
    QCOMPARE(tensor.shape(), expected.at("shape").get<Dims>());
    VERIFY_NEAR(Handler<T>::getHostCopy(tensor).values, numbersIn(expected.at("data")), tolerance<T>);
}

template <class T> void verifyCase(const Json& entry, bool debug, bool gaps) {
    ReferenceCall<T> call(entry, gaps);
    call.run(*makeHandler<T>(debug));
    const Json& args = entry.at("args");
    const Json written = entry.value("expect", Json::object());
    for (const auto& item : written.items()) verifyHolds(call.tensors.at(item.key()), item.value());
    for (const auto& [name, tensor] : call.tensors) {
        bool changes = false;
        for (const auto& item : written.items()) changes |= tensor.overlaps(call.tensors.at(item.key()));
        if (!changes && args.at(name).contains("data")) verifyHolds(tensor, args.at(name));
    }
    if (!entry.contains("returns")) return;
    const Json& returns = entry.at("returns");
    if (returns.is_boolean()) {
        QCOMPARE(call.returned.values, Numbers{double(returns.get<bool>())});
        return;
    }
    QCOMPARE(call.returned.shape, returns.at("shape").get<Dims>());
    if (returns.contains("data")) VERIFY_NEAR(call.returned.values, numbersIn(returns.at("data")), tolerance<T>);
}

template <class T> std::optional<Finding> findingOf(ReferenceCall<T>& call, bool debug) {
    try {
        call.run(*makeHandler<T>(debug));
    } catch (const CheckFailure& failure) {
        return failure.finding;
    }
    return std::nullopt;
}

template <class T> void verifyCheck(const Json& entry, bool gaps) {
    const Json& corrected = entry.at("corrected");
    ReferenceCall<T> call(entry, gaps);
    const std::optional<Finding> finding = findingOf(call, true);
    QCOMPARE(finding.has_value(), corrected.contains("error"));
    if (!finding) return;

    std::string operation = entry.at("op");
    if (operation.ends_with("numpy")) operation.replace(operation.size() - 5, 5, "host");
    QCOMPARE(finding->operation, operation);
    QCOMPARE(findingKindNames(finding->kind), corrected.at("error").get<std::string>());
    QVERIFY(entry.at("args").contains(finding->argument));
    const bool after = corrected.value("when", "before") == "after";
    if (finding->kind == FindingKind::NonFinite) {
        QCOMPARE(finding->argument, corrected.at("argument").get<std::string>());
        QCOMPARE(finding->origin, after ? Origin::Produced : Origin::Received);
    }
    for (const auto& [name, tensor] : call.tensors)
        if (!after && entry.at("args").at(name).contains("data")) verifyHolds(tensor, entry.at("args").at(name));

    ReferenceCall<T> plain(entry, gaps);
    QCOMPARE(findingOf(plain, false).has_value(), finding->kind != FindingKind::NonFinite);
}

template <class T> void verifyRandom(const Json& entry, bool debug) {
    ReferenceCall<T> call(entry, false);
    const Tensor<T> drawn(Dims{entry.at("count").get<std::size_t>()});
    call.tensors["out"] = call.tensors["mask"] = drawn;
    call.run(*makeHandler<T>(debug));
    const Numbers values = Handler<T>::getHostCopy(drawn).values;
    const auto count = double(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    const double square = std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / count;
    const std::map<std::string, double> found{{"mean", mean}, {"std", std::sqrt(square - mean * mean)}};
    for (const auto& item : entry.at("expect").items())
        QVERIFY(std::abs(found.at(item.key()) - item.value().get<double>()) <= entry.at("tolerance").get<double>());
}

template <class T> void verifyView(const Json& entry, bool debug) {
    const Tensor<T> tensor = tensorOf<T>(hostArrayIn(entry.at("tensor")));
    std::vector<Slice> slices;
    for (const Json& slice : entry.value("index", Json::array()))
        slices.push_back(slice.is_array() ? Slice(slice[0], slice[1]) : Slice(slice.get<std::size_t>()));
    const Tensor<T> view = entry.contains("reshape") ? tensor.reshaped(entry.at("reshape")) : tensor.view(slices);
    verifyHolds(view, entry.at("view"));
    makeHandler<T>(debug)->fill(view, -1);
    verifyHolds(tensor, entry.at("tensor_after_filling_view"));
}

} // namespace

class TestReference : public QObject {
    Q_OBJECT

    void addRows(const char* list) const {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < m_reference.at(list).size(); ++index)
            QTest::newRow(m_reference.at(list)[index].at("name").get<std::string>().c_str()) << index;
    }

    /// Calls verify(entry, a number of the element type, flag) in all four ways.
    template <class Verify> void inEveryWay(const char* list, const Verify& verify) const {
        QFETCH(std::size_t, index);
        for (const bool flag : {false, true}) {
            verify(m_reference.at(list)[index], 0.0F, flag);
            verify(m_reference.at(list)[index], 0.0, flag);
        }
    }

    Json m_reference = reference("handler");

private slots:
    void casesCoverEveryOperation() {
        std::set<std::string> operations;
        for (const Json& entry : m_reference.at("cases")) operations.insert(entry.at("op").get<std::string>());
        QCOMPARE(operations.size(), 54U);
    }

    void cases_data() { addRows("cases"); }
    void cases() {
        inEveryWay("cases", []<class T>(const Json& entry, T, bool debug) {
            for (const bool gaps : {false, true}) verifyCase<T>(entry, debug, gaps);
        });
    }

    void checks_data() { addRows("checks"); }
    void checks() {
        inEveryWay("checks", []<class T>(const Json& entry, T, bool gaps) { verifyCheck<T>(entry, gaps); });
    }

    void random_data() { addRows("random"); }
    void random() {
        inEveryWay("random", []<class T>(const Json& entry, T, bool debug) { verifyRandom<T>(entry, debug); });
    }

    void views_data() { addRows("views"); }
    void views() {
        inEveryWay("views", []<class T>(const Json& entry, T, bool debug) { verifyView<T>(entry, debug); });
    }
};

QTEST_APPLESS_MAIN(TestReference)
#include "tst_reference.moc"
