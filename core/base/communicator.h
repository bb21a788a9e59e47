#pragma once

#include <cstdint>
#include <span>

namespace core {

/// The devices or processes that share a computation. Every member makes the same calls in the same order.
class Communicator {
public:
    virtual ~Communicator() = default;
    /// Replaces each value by its sum over all members.
    virtual void sum(std::span<std::int64_t> values) = 0;
};

/// A computation with one member.
class SoloCommunicator final : public Communicator {
public:
    void sum(std::span<std::int64_t> /*values*/) override {}
};

} // namespace core
