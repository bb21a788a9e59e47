// Declared and inferred spaces, and the search over them.

#include "core/metrics/statistics.h"
#include "core/tuning/declared/expression.h"
#include "core/tuning/declared/space_file.h"
#include "core/tuning/landscape.h"
#include "core/tuning/search.h"
#include "core/tuning/suggest.h"
#include "tests/io/contents.h"
#include "tests/support/support.h"

#include <fmt/core.h>

using namespace core;
using namespace core::tuning;
using namespace test;

namespace {

Space spaceOf(const std::string& text) {
    return parseSpaceFile(text, "space.toml").space;
}

Json configOf(const Space& space, const Configuration& configuration) {
    return Json::parse(configJson(space, configuration));
}

Operand evaluated(const std::string& text) {
    const std::vector<Operand> values{12.0, "rows", {}};
    return Expression(text, {"n", "word", "off"}, {}).evaluate([&](std::size_t at) { return values[at]; });
}

const std::string trainingSpace = "[knobs]\nsolver = ['a', 'b']\nrate = { low = 1e-5, high = 1.0, log = true }\n"
                                  "drag = { low = 0.0, high = 1.0, when = \"solver == 'b'\" }\n"
                                  "idle = { low = 0.0, high = 1.0 }\n";

/// Least, at 0, for the solver b with a rate of 0.01 and a drag of 0.7.
double trainingLoss(const Json& config) {
    return std::pow(std::log10(config.at("rate").get<double>()) + 2, 2) / 4 +
           (config.contains("drag") ? std::pow(config.at("drag").get<double>() - 0.7, 2) : 0.3);
}

Trials randomTrainingLog(std::size_t count) {
    const Space space = spaceOf(trainingSpace);
    Random random(3);
    std::string text = "solver,rate,drag,idle,loss\n";
    for (std::size_t trial = 0; trial < count; ++trial) {
        const Json config = configOf(space, space.draw(random));
        text += fmt::format("{},{},{},{},{}\n", config.at("solver").get<std::string>(), config.at("rate").dump(),
                            config.contains("drag") ? config.at("drag").dump() : "", config.at("idle").dump(),
                            trainingLoss(config));
    }
    return trialsOf(*datasetOf(text, {.cost = "loss"}));
}

} // namespace

class SpacesTest : public QObject {
    Q_OBJECT

private slots:
    /// The answers are Python's.
    void expressionsMeanWhatTheyDoInPython() {
        for (const auto& [text, answer] : std::vector<std::pair<std::string, double>>{
                 {"7 / 2", 3.5},
                 {"-7 // 2", -4},
                 {"-7 % 3", 2},
                 {"7 % -3", -2},
                 {"-2 ** 2", -4},
                 {"2 ** 3 ** 2", 512},
                 {"2 ** -1", 0.5},
                 {"1 // 0.1", 9},
                 {"10 - 4 - 3", 3},
                 {"2 + 3 * 4 % 5", 4},
                 {"1 < n <= 12 != 3", 1},
                 {"3 > 2 > 2", 0},
                 {"0 or n", 12},
                 {"n and 0", 0},
                 {"not n == 3", 1},
                 {"n in (4, 12)", 1},
                 {"word not in ['rows']", 0},
                 {"'ow' in word", 1},
                 {"word < 'z'", 1},
                 {"word == 12", 0},
                 {"max(1, n, 3) + min([4, 2]) + abs(-1e1)", 24},
                 {"1 if n % 2 else 2", 2},
                 {"True + True", 2},
                 {"n == 12 or 1 / 0", 1},
                 {"max([n * 2 for n in range(n) if n % 5 == 0])", 20},
                 {"[2**i for i in range(3)] + list(range(9, 5, -2)) == [1, 2, 4, 9, 7]", 1}}) {
            const Operand value = evaluated(text);
            QVERIFY2(std::get<double>(value) == answer, text.c_str());
        }
        QVERIFY(!evaluated("not 1 / (n - 12)").isTrue());
        QVERIFY(evaluated("off * 2 < n").isUnknown());
        QVERIFY(evaluated("off > 1 or n > 1").isTrue());
        QCOMPARE(std::get<double>(evaluated("off > 1 and n < 1")), 0.0);
    }

    void anyTextIsEvaluatedOrRefused() {
        const Strings tokens{"n", "word",  "off",  "1",      "0",      "(",     ")",    "[",  "]",
                             ",", " for ", " in ", " if ",   " else ", " not ", " or ", "**", "-",
                             "%", "<",     "'",    "range(", "max(",   "+",     "."};
        Random random(1);
        std::size_t accepted = 0;
        for (int attempt = 0; attempt < 4000; ++attempt) {
            std::string text;
            for (std::size_t left = 1 + random.below(7); left > 0; --left) text += tokens[random.below(tokens.size())];
            const std::string error = errorOf([&] { return evaluated(text); });
            QVERIFY2(error.empty() || error.starts_with("in \""), error.c_str());
            accepted += error.empty() ? 1 : 0;
        }
        QVERIFY(accepted > 100);
        VERIFY_CONTAINS(errorOf([] { return evaluated(std::string(5000, '(')); }), "nested too deeply");
        VERIFY_CONTAINS(errorOf([] { return evaluated("[range(9999) for i in range(9999)]"); }), "too long");
        VERIFY_CONTAINS(errorOf([] { return evaluated("__import__('os')"); }), "no function");
    }

    void aMistakeNamesItsLineAndARemedy() {
        for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
                 {"[knobs]\na = [1, 2\nb = 3", "line 3: this is no TOML"},
                 {"timout = 1\n[knobs]\na = [1]", "line 1: \"timout\" means nothing here. Did you mean \"timeout\"?"},
                 {"[knobs]\na = [1]\nrun = ['x']", "line 3: run stands among the knobs"},
                 {"run = 'x {a}'\n[knobs]\na = [1]", "line 1: a command is a list of words"},
                 {"\nrun = ['{tiel}']\n[knobs]\ntile = [1]", "line 2: {tiel} is no knob. Did you mean \"tile\"?"},
                 {"[knobs]\na = { low = 2, high = 1 }", "line 2: for the knob \"a\", give a low that is below"},
                 {"[knobs]\na = { low = 0.0, high = 1.0, log = true }", "needs a low above 0"},
                 {"[knobs]\na = []", "has no value"},
                 {"[knobs]\na = { values = [1], when = 'b' }\nb = { values = [1], when = 'a' }", "depends on itself"},
                 {"constraints = [\n'a > 0',\n'a = 1']\n[knobs]\na = [1]",
                  "line 3: in \"a = 1\", \"=\" is out of place. Write =="},
                 {"constraints = ['a == rows']\n[knobs]\na = ['rows']", "A word needs quotes"},
                 {"constraints = ['a > 1']\n[knobs]\na = ['rows']", "\"rows\" is no number"},
                 {"constraints = ['a < 9',\n'a > 4']\n[knobs]\na = [1, 2]",
                  "line 2: no configuration meets the constraint \"a > 4\". Loosen"},
                 {"constraints = ['a < 2', 'a > 1', 'a']\n[knobs]\na = [1, 2]",
                  "\"a > 1\" together with those before it"},
                 {"[knobs]\na = [1]\n[objectives]\nt = 'low'", "line 4: below [objectives]"}})
            VERIFY_CONTAINS(errorOf([&, all = text] { return spaceOf(all); }), message);
    }

    void valuesKeepTheirTypesAndCommandsTheirWords() {
        const SpaceFile file = parseSpaceFile(
            "run = ['-n{n}', '{x}', '{off}', '{w}', '{dir}/k', '${HOME} {{print}} {a: {n}}', '{config}']\n[knobs]\n"
            "n = [1000000]\nx = [2.0]\nw = ['$(a) {n}']\nyes = [true]\nnone = ['']\noff = { values = [1], when = 'not "
            "yes' }",
            "space.toml");
        const std::string config = "{\"n\":1000000,\"x\":2.0,\"w\":\"$(a) {n}\",\"yes\":true,\"none\":\"\"}";
        const Configuration only = file.space.list().at(0);
        QCOMPARE(file.run.fill(file.space, only, "/d"),
                 (Strings{"-n1000000", "2.0", "", "$(a) {n}", "/d/k", "${HOME} {print} {a: 1000000}", config}));
        QVERIFY(parseConfigJson(file.space, config) == only);
    }

    void aRangesValuesReadBack() {
        Random random(4);
        for (const KnobRange& range :
             {KnobRange{1e-9, 1e3, 0, true}, {-1, 1}, {1000, 1000.001}, {0.1, 70, 0.1}, {3, 3e9, 7, true, true}})
            for (int attempt = 0; attempt < 300; ++attempt) {
                const std::uint32_t index = range.indexAt(1.02 * random.uniform() - 0.01);
                QVERIFY(range.find(*parsePlainNumber(range.spell(index))) == index);
            }
        QCOMPARE((KnobRange{0.1, 70, 0.1}.spell(2)), "0.3");
    }

    void readsT1() {
        const std::string text = "{\"ConfigurationSpace\": {\"TuningParameters\": [\n"
                                 "{\"Name\": \"x\", \"Type\": \"int\", \"Values\": \"[16*i for i in range(1,5)]\"},\n"
                                 "{\"Name\": \"pad\", \"Type\": \"int\", \"Values\": [0, 1]}],\n"
                                 "\"Conditions\": [{\"Expression\": \"pad==0 or (x % 32 != 0)\"}]}}";
        QCOMPARE(spaceOf(text).list().size(), 6U);
        VERIFY_CONTAINS(errorOf([&] { return spaceOf(replaced(text, "x % 32", "y % 32")); }), "line 4: in");
    }

    void copesWithATrillionOfWhichFewAreValid() {
        std::string text =
            "constraints = ['(a + 7 * b + 49 * c + 343 * d + 2401 * e + 16807 * f) % 10007 == 0']\n[knobs]\n";
        for (const char name : std::string("abcdef")) text += fmt::format("{} = {{ low = 1, high = 100 }}\n", name);
        const Space space = spaceOf(text);
        Search search(space, {Direction::Minimize}, 0);
        std::set<Configuration> seen;
        for (int trial = 0; trial < 11; ++trial) {
            const Configuration next = search.ask(1).at(0);
            int sum = 0;
            for (int at = 5; at >= 0; --at) sum = 7 * sum + int(next[at]) + 1;
            QCOMPARE(sum % 10007, 0);
            QVERIFY(seen.insert(next).second);
            search.tell(next, {double(next[0])});
        }
    }

    void findsAConditionalOptimum() {
        const Space space = spaceOf(trainingSpace);
        Search search(space, {Direction::Maximize}, 1);
        double best = infinity;
        for (int round = 0; round < 16; ++round)
            for (const Configuration& next : search.ask(2)) {
                const Json config = configOf(space, next);
                QCOMPARE(config.contains("drag"), config.at("solver") == "b");
                const bool fails = config.at("rate") > 0.3;
                search.tell(next, fails ? Numbers{} : Numbers{-trainingLoss(config)});
                best = std::min(best, trainingLoss(config));
            }
        QVERIFY2(best < 1e-3, std::to_string(best).c_str()); // One in 2,000 random trials is.
    }

    void pendingTrialsAreNotAskedAgain() {
        Search search(spaceOf("constraints = ['a != b']\n[knobs]\na = [1, 2, 3]\nb = [1, 2, 3]"), {Direction::Minimize},
                      0);
        Configurations all = search.ask(4);
        append(all, search.ask(4));
        QCOMPARE(std::set(all.begin(), all.end()).size(), 6U);
        QCOMPARE(all.size(), 6U);
    }

    void twoObjectivesGiveAFront() {
        const std::vector directions{Direction::Minimize, Direction::Maximize};
        QCOMPARE(paretoFront({{2, 5}, {1, 1}, {}, {2, 4}, {3, 5}, {1, 1}, {4, 9}}, directions), (Indices{1, 0, 6}));
        // The true front is y = 0 with any x.
        const Space space = spaceOf("[knobs]\nx = { low = 0.0, high = 1.0 }\ny = { low = -1.0, high = 1.0 }");
        Search search(space, directions, 0);
        std::set<int> fifths;
        for (int trial = 0; trial < 30; ++trial) {
            const Configuration next = search.ask(1).at(0);
            const double x = configOf(space, next).at("x");
            const double y = configOf(space, next).at("y");
            search.tell(next, {x + y * y, std::sqrt(x) - y * y});
            if (std::abs(y) < 0.05) fifths.insert(int(4.999 * x));
        }
        QVERIFY(fifths.size() >= 4);
    }

    void suggestInfersRangesAndConditions() {
        const Suggestions result = suggest({.log = randomTrainingLog(40), .count = 6});
        VERIFY_CONTAINS(joined(result.warnings, "\n"), "on a log scale; drag ranges");
        VERIFY_CONTAINS(joined(result.warnings, "\n"), "drag depends on solver");
        QCOMPARE(result.batch.size(), 6U);
        for (const Suggestion& each : result.batch) QCOMPARE(each.spellings[2].empty(), each.spellings[0] == "a");
        VERIFY_NEAR(std::get<double>(result.batch[0].values[1]), 0.01, 0.003);
        Numbers logRates;
        for (const Suggestion& each : result.batch) logRates.push_back(std::log10(std::get<double>(each.values[1])));
        QVERIFY2(spread(logRates) > 0.03, "A batch is no six copies of one point.");
    }

    void suggestKeepsToADeclaredSpace() {
        const Space narrow = spaceOf(replaced(trainingSpace, "low = 1e-5", "low = 0.02"));
        const Suggestions result = suggest({.log = randomTrainingLog(40), .count = 3, .space = narrow});
        VERIFY_CONTAINS(joined(result.warnings, "\n"), "with values that the space lacks");
        for (const Suggestion& each : result.batch) QVERIFY(std::get<double>(each.values[1]) >= 0.02);
    }

    void suggestAvoidsWhatAnExhaustiveLogExcludes() {
        std::string text = "a,b,c,time\n";
        for (int a = 1; a <= 3; ++a)
            for (int b = 1; b <= 3; ++b)
                for (int c = 1; c <= 30; ++c)
                    if (a * b < 9 && a * b * c > 1) text += fmt::format("{},{},{},{}\n", a, b, c, 10 - a * b + c % 7);
        const Suggestions result = suggest({.log = trialsOf(*datasetOf(text, {.cost = "time"}))});
        QCOMPARE(result.batch.size(), 1U);
        QCOMPARE(result.batch[0].spellings, (Strings{"1", "1", "1"}));
    }

    void anIdleRealKnobExplainsNothing() {
        const Landscape landscape = Landscape::of(randomTrainingLog(41));
        QVERIFY(landscape.knobs[1].influence > 0.6);
        QVERIFY(landscape.knobs[3].influence < 0.02);
        QCOMPARE(landscape.knobs[2].labels.back(), "unset");
        QVERIFY(landscape.knobs[1].labels.size() <= 8);
        VERIFY_NEAR(trainingLoss(Json::parse(landscape.bestJson)), std::ranges::min(landscape.costs), 1e-12);
    }
};

QTEST_APPLESS_MAIN(SpacesTest)
#include "tst_spaces.moc"
