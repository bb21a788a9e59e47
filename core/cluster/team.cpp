#include "core/cluster/team.h"

#include "core/base/memory.h"
#include "core/base/packing.h"
#include "core/base/text.h"
#include "core/base/turns.h"

#include <fmt/core.h>

#include <thread>

namespace core {
namespace {

class Alone final : public Team {
public:
    [[nodiscard]] std::size_t rank() const override { return 0; }
    [[nodiscard]] std::size_t size() const override { return 1; }
    [[nodiscard]] std::size_t onThisMachine() const override { return 1; }
    void sum(std::span<std::int64_t> /*values*/) override {}
    Strings exchange(const std::string& own) override { return {own}; }
    void post(std::string /*message*/) override { throw std::logic_error("A leader posts nothing."); }
    std::string receive(const std::stop_token& /*stop*/) override { throw std::logic_error("Nobody else posts."); }
};

void requireSame(Team& team, const std::string& own, std::string_view difference, std::string_view remedy) {
    const Strings all = team.exchange(own);
    Indices others = allIndices(all.size());
    std::erase_if(others, [&](std::size_t rank) { return all[rank] == all.front(); });
    if (!others.empty())
        throw InputError(fmt::format("Rank 0 has {} than {}{}. {}", difference, others.size() == 1 ? "rank " : "ranks ",
                                     listed(others), remedy));
}

void runPieces(Team& team, const SharedWork& work, const Indices& pieces, const Control& control) {
    const std::size_t room = availableMemory() / team.onThisMachine() / std::max<std::size_t>(1, work.bytesEach);
    parallelInTurns(pieces.size(), room, control, [&](std::size_t index, const Control& own) {
        const std::string result = work.run(pieces[index], own);
        if (!team.leads()) team.post(pack(pieces[index], result));
    });
    control.report(1);
}

void receivePieces(Team& team, const SharedWork& work, std::size_t count, const std::stop_token& stop) {
    for (; count > 0; --count) {
        std::size_t piece = 0;
        std::string result;
        unpack(team.receive(stop), piece, result);
        work.receive(piece, result);
    }
}

} // namespace

Team& alone() {
    static Alone team;
    return team;
}

void requireSameInput(Team& team, std::uint64_t data, std::uint64_t settings) {
    requireSame(team, FOLDSIGHT_VERSION, "another release of Foldsight", "Install the same one on every machine.");
    requireSame(team, pack(data), "different data", "Give all ranks the same files, best on a shared file system.");
    requireSame(team, pack(settings), "different settings or another XGBoost",
                "Give all ranks the same command and installation.");
}

void shareOut(Team& team, const SharedWork& work, const Control& control) {
    Indices own;
    for (std::size_t at = team.rank(); at < work.pieces.size(); at += team.size()) own.push_back(work.pieces[at]);
    const std::size_t expected = team.leads() ? work.pieces.size() - own.size() : 0;
    if (expected == 0) return runPieces(team, work, own, control);

    // Working and receiving go on side by side, and the first of them to fail stops the other.
    std::stop_source stop;
    const std::stop_callback forward(control.stop, [&] { stop.request_stop(); });
    std::exception_ptr failure;
    const auto guarded = [&](const std::function<void()>& step) {
        try {
            step();
        } catch (...) {
            if (stop.request_stop()) failure = std::current_exception();
        }
    };
    std::thread receiver(guarded, [&] { receivePieces(team, work, expected, stop.get_token()); });
    guarded([&] { runPieces(team, work, own, {stop.get_token(), control.progress, control.threads}); });
    receiver.join();
    if (failure) std::rethrow_exception(failure);
    control.check();
}

} // namespace core
