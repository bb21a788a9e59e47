// How folds share the cores and the memory of one machine.

#include "core/base/memory.h"
#include "core/base/random.h"
#include "core/base/turns.h"
#include "core/cluster/team.h"
#include "core/models/trees/booster.h"
#include "core/validation/final_model.h"
#include "tests/support/support.h"

#include <fmt/core.h>

#include <mutex>
#include <thread>

using namespace core;
using namespace test;

namespace {

/// Counts those that are inside, and remembers the most.
class Gauge {
public:
    void change(int step) {
        const std::lock_guard lock(m_mutex);
        most = std::max(most, m_inside += step);
    }

    int most = 0;

private:
    std::mutex m_mutex;
    int m_inside = 0;
};

void nap(int milliseconds) {
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

} // namespace

class TestSharing : public QObject {
    Q_OBJECT

private slots:
    void theLastCallsTakeTurns_data() {
        QTest::addColumn<int>("count");
        QTest::addColumn<int>("threads");
        QTest::addColumn<int>("room");
        QTest::addColumn<int>("underWay");
        QTest::newRow("five on two") << 5 << 2 << 100 << 3;
        QTest::newRow("five on three") << 5 << 3 << 100 << 5;
        QTest::newRow("four on two need no turns") << 4 << 2 << 100 << 2;
        QTest::newRow("no room for a third") << 5 << 2 << 2 << 2;
        QTest::newRow("room for fewer than the threads") << 6 << 4 << 2 << 2;
        QTest::newRow("one runs even without room") << 3 << 2 << 0 << 1;
    }

    void theLastCallsTakeTurns() {
        QFETCH(int, count);
        QFETCH(int, threads);
        QFETCH(int, room);
        QFETCH(int, underWay);
        Gauge begun;
        Gauge computing;
        std::vector<int> calls(count);
        parallelInTurns(count, room, {.threads = threads}, [&](std::size_t index, const Control& own) {
            ++calls[index];
            begun.change(1);
            for (int step = 0; step < 20; ++step) {
                computing.change(1);
                nap(11);
                computing.change(-1);
                own.report(step / 20.0);
            }
            begun.change(-1);
        });
        QCOMPARE(calls, std::vector(count, 1));
        QCOMPARE(begun.most, underWay);
        QVERIFY(computing.most <= threads);
    }

    void aFailureEndsTheCallsThatWaitForATurn() {
        const auto work = [](std::size_t index, const Control& own) {
            for (int step = 0; index != 0 || step < 5; ++step, nap(11)) own.report(0);
            throw InputError("the first");
        };
        QCOMPARE(errorOf([&] { parallelInTurns(3, 3, {.threads = 2}, work); }), "the first");
    }

    void piecesLargerThanHalfTheMemoryRunOneByOne() {
        Gauge begun;
        const auto run = [&](std::size_t, const Control&) {
            begun.change(1);
            nap(30);
            begun.change(-1);
            return std::string();
        };
        shareOut(alone(), {allIndices(4), availableMemory(), run}, {.threads = 4});
        QCOMPARE(begun.most, 1);
    }

    void aTableEncodedInBatchesGivesTheSameModel() {
        constexpr std::size_t width = 40;
        constexpr std::size_t rows = cellsPerBatch / width + 5000;
        auto table =
            std::make_shared<Table>(Table{.sources = {{"generated"}}, .lines = std::vector<std::uint32_t>(rows, 1)});
        Random random(1);
        for (std::size_t column = 0; column < width + 2; ++column) {
            Numbers values(rows);
            for (double& value : values) value = random.uniform();
            if (column % 8 == 7) std::ranges::replace_if(values, [](double value) { return value < 0.2; }, undefined);
            table->columns.push_back({.name = fmt::format("x{}", column), .values = std::move(values)});
        }
        Experiment experiment{.roles = {.weight = "x0"}, .model = {.rounds = 1}};
        const std::string inBatches = trainFinalModel(table, experiment).model->serialise();
        experiment.debug = true; // It needs the whole matrix.
        QVERIFY(trainFinalModel(table, experiment).model->serialise() == inBatches);
    }

    void theTightestLimitOnMemoryCounts() {
        const Scratch root;
        const auto after = [&](const std::string& name, std::string_view text) {
            (void)root.write(name, text);
            return availableMemory(root.path());
        };
        QCOMPARE(availableMemory(root.path()), SIZE_MAX);
        QCOMPARE(after("proc/meminfo", "MemTotal: 900 kB\nMemFree: 10 kB\nMemAvailable:   100 kB\n"), 102'400U);
        QCOMPARE(after("proc/self/cgroup", "0::/job/step\n"), 102'400U);
        QCOMPARE(after("sys/fs/cgroup/job/step/memory.max", "max\n"), 102'400U);
        QCOMPARE(after("sys/fs/cgroup/job/memory.max", "50000\n"), 50'000U);
        QCOMPARE(after("sys/fs/cgroup/job/memory.current", "60000\n"), 0U);
        QCOMPARE(after("sys/fs/cgroup/job/memory.stat", "anon 5\ninactive_file 40000\n"), 30'000U);
        QCOMPARE(after("proc/self/cgroup", "5:cpu:/other\n4:memory:/old\n"), 102'400U);
        QCOMPARE(after("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "7000\n"), 7'000U);
    }
};

QTEST_APPLESS_MAIN(TestSharing)
#include "tst_sharing.moc"
