#pragma once

#include "core/base/communicator.h"
#include "core/base/control.h"
#include "core/base/types.h"

namespace core {

/// Processes that share out work. Rank 0 leads: it receives the results and writes them. Every member calls `sum` and
/// `exchange` in the same order, from one thread. If a member fails, the others' waiting calls throw Cancelled.
class Team : public Communicator {
public:
    [[nodiscard]] virtual std::size_t rank() const = 0;
    [[nodiscard]] virtual std::size_t size() const = 0;
    /// How many members, this one included, share this machine's memory and cores.
    [[nodiscard]] virtual std::size_t onThisMachine() const = 0;
    [[nodiscard]] bool leads() const { return rank() == 0; }

    /// Returns what every member gave, by rank. For short messages.
    [[nodiscard]] virtual Strings exchange(const std::string& own) = 0;
    /// Sends a message to the leader without waiting. Any thread of another member may call it.
    virtual void post(std::string message) = 0;
    /// On the leader: waits for the next posted message. Throws Cancelled on a stop.
    [[nodiscard]] virtual std::string receive(const std::stop_token& stop) = 0;
};

/// The team that is only this process.
[[nodiscard]] Team& alone();

/// Throws InputError, on every member, unless all have the same fingerprints.
void requireSameInput(Team& team, std::uint64_t data, std::uint64_t settings);

/// Pieces of work that do not depend on one another.
struct SharedWork {
    Indices pieces;            ///< The same on every member.
    std::size_t bytesEach = 0; ///< The memory that a piece takes while it is under way.
    /// Does a piece, on any thread. Unless this member leads, what it returns goes to the leader.
    std::function<std::string(std::size_t piece, const Control&)> run;
    /// On the leader, on a thread of its own: takes another member's result as soon as it is there.
    std::function<void(std::size_t piece, const std::string& result)> receive;
};

/// Deals the pieces to the members in turn. Each runs as many at once as its threads and its memory allow. The leader
/// returns when it has all results, and another member when it has posted its own.
void shareOut(Team& team, const SharedWork& work, const Control& control);

} // namespace core
