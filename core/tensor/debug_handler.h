#pragma once

#include "core/tensor/handler.h"

namespace core {

/// Wraps any handler and gives its results, bit for bit. Before a call it checks the rules and that everything read is
/// finite, and a call that fails there has written nothing; afterwards it checks that everything written is finite.
/// The CheckFailure that it throws carries the whereabouts and the Evidence.
template <class T> class DebugHandler final : public Handler<T> {
public:
    explicit DebugHandler(std::unique_ptr<Handler<T>> inner) : m_inner(std::move(inner)) {}

    void run(const Call<T>& call) override;

private:
    static constexpr std::size_t remembered = Evidence::mostOperations;

    /// A TracedOperation that can be overwritten without allocating.
    struct Record {
        struct Argument {
            const Formal* formal = nullptr;
            Dims shape;
            ValueRange range;
        };

        Op op{};
        Whereabouts whereabouts;
        std::array<Argument, mostFormals> arguments;
        std::size_t count = 0;
    };

    Record& remember(const Call<T>& call);
    void scan(const Call<T>& call, Record& record, bool afterwards);
    [[nodiscard]] std::vector<TracedOperation> lastOperations() const;
    [[nodiscard]] Finding explained(const Call<T>& call, Finding finding) const;

    std::unique_ptr<Handler<T>> m_inner;
    std::array<Record, remembered> m_records; ///< A ring.
    std::size_t m_calls = 0;
    RangeHistory m_history;
};

extern template class DebugHandler<float>;
extern template class DebugHandler<double>;

} // namespace core
