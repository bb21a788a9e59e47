// Text, sheets, atomic files, the parallel loop and random numbers.

#include "core/base/atomic_file.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/spelling.h"
#include "tests/support/support.h"

#include <fmt/core.h>

#include <bit>
#include <thread>

using namespace core;
using namespace test;

class BaseTest : public QObject {
    Q_OBJECT

private slots:
    void cellsForPeople() {
        QCOMPARE(spell(1234567.0), "1234567");
        QCOMPARE(spell(12.345), "12.345");
        QCOMPARE(spell(2.0 / 3), "0.6667");
        QCOMPARE(spell(0.123456789, true), "0.123456789");
        QCOMPARE(spell(undefined), "");
        QCOMPARE(spell(std::string("=1+1")), "=1+1");
    }

    void numbersAsText() {
        QCOMPARE(fmt::format("{} {} {} {}", 100000.0, 0.1, 1e-7, 3), "100000 0.1 1e-07 3");
        QCOMPARE(formatFixed(2.0 / 3, 2), "0.67");
        QCOMPARE(formatRounded(0.012345), "0.0123");
        QCOMPARE(formatRounded(12345.6), "12346");
        QCOMPARE(formatRounded(undefined), "undefined");
        QCOMPARE(formatSeconds(0.0005536), "554 µs");
        QCOMPARE(formatSeconds(2.5), "2.5 s");
        QCOMPARE(counted(1, "row"), "1 row");
        QCOMPARE(counted(1234567, "class", "classes"), "1,234,567 classes");
    }

    void textAsNumbers() {
        QCOMPARE(parsePlainNumber("+1.5e2").value(), 150.0);
        QCOMPARE(parsePlainNumber("-1e999").value(), -infinity);
        QCOMPARE(parsePlainNumber("0.1e999").value(), infinity);
        QCOMPARE(parsePlainNumber("1e-999").value(), 0.0);
        for (const char* text : {"", "+", "+-1", "1,5", "1 ", "0x10", "1e"}) QVERIFY2(!parsePlainNumber(text), text);
    }

    void everyDoubleReadsBack() {
        Random random(0);
        for (int trial = 0; trial < 20'000; ++trial)
            if (const auto value = std::bit_cast<double>(random.next()); !std::isnan(value))
                QVERIFY2(parsePlainNumber(formatNumber(value)) == value, formatNumber(value).c_str());
    }

    void words() {
        QCOMPARE(trimmed("\u00A0 a b\t\n"), "a b");
        QVERIFY(equalIgnoringCase("ΟΔΟΣ Ärger", "οδος äRGER"));
        QVERIFY(!equalIgnoringCase("a", "ä"));
        QCOMPARE(listed(Strings{"a", "b", "c"}, 2), "a, b and 1 more");
        QCOMPARE(inQuotes(std::string(79, 'a') + "é"), fmt::format(R"("{}…")", std::string(79, 'a')));
        QCOMPARE(didYouMean("Widht", {"height", "width"}), " Did you mean \"width\"?");
        QCOMPARE(didYouMean("cost", {"height", "width"}), "");
    }

    void formulasStayText() {
        for (const std::string text : {"=1+1", "+x", "-x", "@x", "-inf"}) QCOMPARE(csvField(text), '\'' + text);
        for (const std::string text : {"-1", "+1.5", "a=b"}) QCOMPARE(csvField(text), text);
        QCOMPARE(csvField("a;=1"), "\"a;=1\"");
    }

    void csv() {
        const Scratch scratch;
        writeCsv(scratch.path("a.csv"), Sheet::fromRows({"=x", "y"}, {{0.25, "say \"a, b\""}, {undefined, ""}}));
        QCOMPARE(readFile(scratch.path("a.csv")), "'=x,y\n0.25,\"say \"\"a, b\"\"\"\n,\n");
        writeCsv(scratch.path("a.csv"), Sheet::fromRows({"x"}, {{undefined}}));
        QCOMPARE(readFile(scratch.path("a.csv")), "x\n\"\"\n");
    }

    void sorting() {
        const Sheet sheet = Sheet::fromRows({"x"}, {{"b"}, {undefined}, {"10"}, {9.0}, {"a"}, {9.0}});
        QCOMPARE(sortedRows(sheet, 0, false, {}), Indices({3, 5, 2, 4, 0, 1}));
        QCOMPARE(sortedRows(sheet, 0, true, {}), Indices({0, 4, 2, 3, 5, 1}));
        QVERIFY(sheet.reordered({4, 0}).cell(1, 0) == Cell("b"));
    }

    void unfinishedWriteKeepsTheOldFile() {
        const Scratch scratch;
        const std::string path = scratch.write("new/a", "old");
        AtomicFile(path).write("half");
        QCOMPARE(readFile(path), "old");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(scratch.path("new")), {}), 1);
        VERIFY_CONTAINS(errorOf<RunError>([&] { writeFile(path + "/b", ""); }), path + "/b");
    }

    void parallelLoopVisitsEachIndexOnce() {
        Indices visits(1000);
        parallelFor(visits.size(), {.threads = 4}, [&](std::size_t index, const Control&) { ++visits[index]; });
        QCOMPARE(visits, Indices(1000, 1));
    }

    void parallelLoopRethrowsTheLowestIndex() {
        std::atomic<bool> laterFailed = false;
        const auto work = [&](std::size_t index, const Control&) {
            while (index == 0 && !laterFailed) std::this_thread::yield();
            laterFailed = true;
            throw RunError(fmt::format("{}", index));
        };
        QCOMPARE(errorOf<RunError>([&] { parallelFor(2, {.threads = 2}, work); }), "0");
    }

    void randomNumbers() {
        QVERIFY(Random(1, {2, 3}).next() != Random(1, {3, 2}).next());
        Random random(7);
        constexpr int draws = 40'000;
        Numbers moments(3);
        for (int draw = 0; draw < draws; ++draw) {
            const double normal = random.normal();
            moments[0] += random.uniform() / draws;
            moments[1] += normal / draws;
            moments[2] += normal * normal / draws;
        }
        VERIFY_NEAR(moments, Numbers({0.5, 0, 1}), 0.025);

        Indices order = allIndices(50);
        random.shuffle(order);
        QVERIFY(std::ranges::is_permutation(order, allIndices(50)) && !std::ranges::is_sorted(order));
        const Indices sample = random.sample(allIndices(50), 10);
        QVERIFY(sample.size() == 10 && std::ranges::is_sorted(sample));
    }
};

QTEST_APPLESS_MAIN(BaseTest)
#include "tst_base.moc"
