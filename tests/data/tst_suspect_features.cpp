// Ids, row counters and measurements among the features.

#include "core/base/random.h"
#include "core/data/role_names.h"
#include "core/data/suspect_features.h"
#include "tests/support/support.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

const Roles timed{.cost = "time"};

/// `line` gets each row's number, and a generator that they share.
std::string rowsUnder(const std::string& header, int rows, const std::function<std::string(int, Random&)>& line,
                      std::uint64_t seed = 0) {
    Random random(seed);
    std::string text = header + '\n';
    for (int row = 0; row < rows; ++row) text += line(row, random) + '\n';
    return text;
}

/// A log whose times are chance, with the knob "tile" and a column "extra".
std::string logWith(int rows, const std::function<double(int row, double time)>& extra, std::uint64_t seed = 0) {
    const auto line = [&](int row, Random& random) {
        const double time = 1 + 9 * random.uniform();
        return fmt::format("{},{:.6g},{:.5f}", 1 << (row * 3 % 5), extra(row, time), time);
    };
    return rowsUnder("tile,extra,time", rows, line, seed);
}

Strings leftOut(const std::string& text, const Roles& roles = timed) {
    return datasetOf(text, roles)->roles.ignore;
}

std::string allWarnings(const std::string& text, const Roles& roles = {}) {
    const SharedDataset data = datasetOf(text, roles);
    return wordAsOptions(joined(data->warnings, "\n") + joined(suspectWarnings(*data), "\n"));
}

std::string tableWithNames(int names) {
    return rowsUnder("name,x,y", 100, [&](int row, Random& random) {
        return fmt::format("n{},{},{}", row % names, random.normal(), random.normal());
    });
}

} // namespace

class SuspectFeaturesTest : public QObject {
    Q_OBJECT

private slots:
    void textThatHardlyRepeatsIsLeftOut() {
        for (const int names : {100, 80, 50}) {
            QCOMPARE(datasetOf(tableWithNames(names))->features, Indices{1});
            VERIFY_CONTAINS(allWarnings(tableWithNames(names)),
                            fmt::format("\"name\": left out, as it looks like an id, with {} different values in 100 "
                                        "rows. To use it all the same, keep it as a feature (--keep).",
                                        names));
        }
        QCOMPARE(leftOut(tableWithNames(35), {}), Strings{});
        VERIFY_CONTAINS(allWarnings(tableWithNames(35)), "this feature looks like an id");
        QCOMPARE(allWarnings(tableWithNames(25)), "");
    }

    void aTimestampIsNoKnob() {
        const auto clock = [](int row, double time) { return 1.7e9 + 1e5 * (10 * row + time); };
        QCOMPARE(leftOut(logWith(30, clock)), Strings{"extra"});
        QCOMPARE(leftOut(logWith(30, [](int row, double) { return 1.7e9 + 1e6 * (row * 7 % 10); })), Strings{});
    }

    void valuesThatVanishInFloat32AreNamed() {
        const auto line = [](int, Random& random) {
            return fmt::format("{},{}", 1e-50 * random.normal(), random.normal());
        };
        VERIFY_CONTAINS(allWarnings(rowsUnder("x,y", 30, line)), "too near zero for float32");
    }

    void aKeptColumnIsAFeatureAndGetsNoWarning() {
        QCOMPARE(datasetOf(tableWithNames(100), {.keep = {"NAME"}})->features, (Indices{0, 1}));
        QCOMPARE(allWarnings(tableWithNames(100), {.keep = {"name"}}), "");
        QCOMPARE(applyRoles(tableOf(tableWithNames(100)), {}).features, (Indices{0, 1}));
        const Roles kept = withRole({}, "name", "feature");
        QCOMPARE(kept.keep, Strings{"name"});
        QVERIFY(withRole(kept, "name", "id") == Roles{.id = "name"});
    }

    void measurementsAreNoKnobs() {
        const std::vector<std::function<double(int, double)>> measurements{
            [](int, double time) { return 2000 / time; }, [](int, double time) { return std::log(time); },
            [](int, double time) { return std::round(3e6 * time); },
            [](int row, double time) { return row == 7 ? 0 : 1 / (1 + time * time); }};
        for (std::uint64_t seed = 0; seed < 5; ++seed)
            for (const auto& measure : measurements) QCOMPARE(leftOut(logWith(40, measure, seed)), Strings{"extra"});
        QCOMPARE(leftOut(logWith(8, measurements[0])), Strings{"extra"});
        VERIFY_CONTAINS(allWarnings(logWith(40, measurements[0]), timed), "it is a monotone function of the cost");

        // In a table that is not ranked, it may be the very relation to learn.
        QCOMPARE(leftOut(logWith(40, measurements[0]), {}), Strings{});
        VERIFY_CONTAINS(allWarnings(logWith(40, measurements[0])), "this feature is a monotone function of the target");
    }

    void eachTaskHasItsOwnRateAndCount() {
        const std::string log = rowsUnder("size,n,tile,rate,time", 60, [](int row, Random& random) {
            const double time = 1 + random.uniform();
            return fmt::format("{},{},{},{},{}", row % 3, row / 3, random.below(4), (1 + row % 3) / time, time);
        });
        QCOMPARE(leftOut(log, {.cost = "time", .task = "size"}), (Strings{"n", "rate"}));
    }

    void countersAreNoKnobs() {
        const std::string counting = logWith(12, [](int row, double) { return row + 1; });
        QCOMPARE(leftOut(counting), Strings{"extra"});
        VERIFY_CONTAINS(allWarnings(counting, timed), "\"extra\": left out, as it counts the rows");
        QCOMPARE(leftOut("trial_id,tile,time\n2,8,1\n0,4,2\n3,8,3\n1,2,5\n"), Strings{"trial_id"});
        QCOMPARE(leftOut("unroll,tile,time\n2,8,1\n0,4,2\n3,8,3\n1,2,5\n"), Strings{});
    }

    void realKnobsStay() {
        const auto line = [](int threads, int other) {
            return fmt::format("{},{},{}", threads, other, 96.0 / threads);
        };
        const std::string sweep =
            rowsUnder("threads,fixed,time", 32, [&](int row, Random&) { return line(row + 1, 7); });
        QCOMPARE(allWarnings(sweep, timed), "");
        const std::string grid =
            rowsUnder("threads,other,time", 96, [&](int row, Random&) { return line(row % 32 + 1, row / 32); });
        QCOMPARE(allWarnings(grid, timed), "");
        const std::string few = rowsUnder("threads,other,time", 8, [&](int row, Random&) {
            return line(std::array{1, 2, 4, 6, 8, 12, 16, 24}.at(row), row % 2);
        });
        QCOMPARE(allWarnings(few, timed), "");
        const std::string shapes = rowsUnder("layers,other,time", 30, [](int row, Random& random) {
            return fmt::format("w{},{},{}", row % 24, row % 2, 1 + random.uniform());
        });
        QCOMPARE(allWarnings(shapes, timed), "");
    }

    void strongFeaturesAreNoMeasurements() {
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            Random noise(seed, {1});
            const int rows = 6 + 5 * int(seed);
            const auto strong = [&](int, double time) { return time + 0.7 * noise.normal(); };
            const auto mostlyZero = [&](int row, double time) { return row % 25 == 0 ? time : 0; };
            QCOMPARE(allWarnings(logWith(rows, strong, seed), timed), "");
            QCOMPARE(allWarnings(logWith(10 * rows, mostlyZero, seed), timed), "");
        }
    }
};

QTEST_APPLESS_MAIN(SuspectFeaturesTest)
#include "tst_suspect_features.moc"
