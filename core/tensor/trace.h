#pragma once

#include "core/base/evidence.h"
#include "core/base/stages.h"

#include <deque>

namespace core {

/// Debug mode for work that no handler does, such as XGBoost's. The caller names each operation and shows its
/// arguments, of float or double. A check that fails throws CheckFailure, with the Evidence of what came before.
class Trace {
public:
    /// The checks that follow belong to this operation.
    void begin(Stage stage, std::string operation, std::optional<std::size_t> round = {});

    /// An input, which must have the `expected` shape and be finite.
    template <class T> void received(const char* name, const std::vector<T>& values, const Indices& expected) {
        check(name, std::span(values), expected, Origin::Received, false);
    }
    /// The same for a result.
    template <class T> void produced(const char* name, const std::vector<T>& values, const Indices& expected) {
        check(name, std::span(values), expected, Origin::Produced, false);
    }
    /// The same for features, in which NaN is a missing value, and legal.
    void features(const std::vector<float>& values, const Indices& expected, Origin origin) {
        check("features", std::span(values), expected, origin, true);
    }
    void expectShape(const char* name, const Indices& expected, const Indices& found) const;

private:
    template <class T>
    void check(const char* name, std::span<const T> values, const Indices& shape, Origin origin, bool nanIsLegal);
    [[noreturn]] void fail(Finding finding, std::optional<Snapshot> tensor) const;

    Stage m_stage = Stage::Training;
    std::optional<std::size_t> m_round;
    std::deque<TracedOperation> m_operations;
    RangeHistory m_history;
};

} // namespace core
