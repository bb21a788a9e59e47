#include "app/cli/options.h"
#include "core/lessons/setup.h"
#include "core/report/command_line.h"
#include "core/validation/serialise.h"
#include "tests/cli/setting_samples.h"
#include "tests/support/support.h"

#include <fmt/core.h>

#include <iterator>
#include <set>
#include <sstream>

using namespace core;
using namespace test;

namespace {

// As 0.1 wrote them.
constexpr auto releasedExperiment = R"({"as_original": true, "at": 7, "compare_splits": true, "debug": true,
    "folds": 3, "given": ["p"], "given_are_costs": true, "learning_curves": true, "model": "unheard-of",
    "parameters": {"eta": "0.1"}, "repeats": 2, "rounds": 4, "seed": 18446744073709551615, "split": "by-task",
    "roles": {"block": "b", "cost": "c", "direction": "maximize", "fold": "f", "group": "g", "id": "i",
              "ignore": ["x"], "kind": "ranking", "only_task": "0", "target": "t", "task": "k", "weight": "w"}})";
constexpr auto releasedReading = R"({"absent_is_zero": true, "date_order": "mdy", "decimal_mark": 44,
    "format": "csv", "header": false, "infinite_is_missing": true, "missing": ["-"], "objective": "time",
    "separator": 59, "skip_lines": 0, "text": ["zip"]})";

/// What a command with every section of settings makes of a command line whose words need no quotes.
Settings parsed(const std::string& line) {
    std::istringstream stream(line);
    Strings words(std::istream_iterator<std::string>(stream), {});
    words.erase(words.begin());
    cli::ExperimentOptions options;
    const auto declare = [&](cli::Arguments& arguments) {
        options.declareSplit(arguments);
        options.declareModel(arguments);
        options.input.declare(arguments);
        for (const Section section : {Section::Given, Section::Common}) arguments.settings(section, options.settings);
    };
    (void)cli::parseArguments(words, {{"cv", "", declare}, {"score", "", declare}}, {});
    options.settings.roles = options.input.roles;
    return {options.settings, options.input.reading};
}

Settings throughJson(const Settings& settings) {
    return {parseExperiment(serialise(settings.experiment)),
            readOptionsFromJson(Json::parse(toJson(settings.reading).dump()))};
}

Settings fromLesson(const Json& settings) {
    const Json lesson{{"foldsight_lesson", 1},
                      {"title", "T"},
                      {"data", "wine.csv"},
                      {"settings", settings},
                      {"steps", Json::parse(R"([{"text": "Look.", "views": ["folds"]}])")}};
    const LessonSetup setup = readSetup(parseLesson(lesson.dump(), "a.lesson").settings);
    return {setup.experiment, setup.reading};
}

std::string helpOf(const std::string& command) {
    return runProgram({command, "--help"}).output;
}

} // namespace

class TestSettings : public QObject {
    Q_OBJECT

private slots:
    void everySettingSurvivesEveryForm() {
        for (const Setting& setting : allSettings())
            for (const Strings& value : samplesOf(setting)) {
                const std::string name(setting.name);
                const std::string what = fmt::format("{} = {}", name, listed(value));
                Settings settings;
                if (setting.section == Section::Given) settings.experiment.given.columns = {"p"};
                const Settings before = settings;
                setting.replace(settings, value);
                QVERIFY2(!areEqual(settings, before), what.c_str());
                if (setting.save) QCOMPARE(setting.get(settings), value);
                QVERIFY2(areEqual(throughJson(settings), settings), what.c_str());
                QVERIFY2(areEqual(parsed(commandFor(settings, {})), settings), what.c_str());

                Json inLesson{{name, setting.type == Setting::Type::List ? Json(value) : Json(value.front())}};
                if (setting.section == Section::Given) inLesson.emplace("prediction", "p");
                settings.experiment.learningCurves = true;
                QVERIFY2(areEqual(fromLesson(inLesson), settings), what.c_str());
            }
    }

    void namesAndKeysAreUnique() {
        std::set<std::string> keys;
        for (const Setting& setting : allSettings()) {
            QCOMPARE(findSetting(setting.name), &setting);
            QVERIFY2(!setting.save || keys.insert(setting.key).second, setting.key.c_str());
            QVERIFY2(!setting.help.empty() && setting.label.empty() != setting.place.empty(), setting.key.c_str());
        }
    }

    void theHelpHasEverySetting() {
        const std::string help = helpOf("cv") + helpOf("score");
        for (const Setting& setting : allSettings())
            for (const std::string& name : setting.wordsAreFlags ? setting.words : Strings{std::string(setting.name)})
                VERIFY_CONTAINS(help, fmt::format("--{} ", name));
        VERIFY_CONTAINS(help, "(default: 5)");
    }

    void readsAndWritesTheReleasedKeys() {
        const Json experiment = Json::parse(releasedExperiment);
        const Experiment read = parseExperiment(experiment.dump());
        QVERIFY(read.seed == UINT64_MAX && read.split == Split::ByTask && read.roles.foldColumn == "f");
        for (const Json& change : Json::diff(experiment, Json::parse(serialise(read)))) QVERIFY(change["op"] == "add");

        const Json reading = Json::parse(releasedReading);
        const ReadOptions options = readOptionsFromJson(reading);
        QVERIFY(options.separator == ';' && options.header == false && options.skipLines == 0U);
        for (const Json& change : Json::diff(reading, toJson(options))) QVERIFY(change["op"] == "add");
    }

    void takesTheOtherSpellings() {
        QVERIFY(parsed(R"(foldsight cv --separator \t)").reading.separator == '\t');
        QVERIFY(parsed("foldsight cv --separator :").reading.separator == ':');
        QVERIFY(parsed("foldsight cv --decimal ,").reading.decimalMark == ',');
        QCOMPARE(parsed("foldsight cv --image 8x8 --param layers=4").experiment.model.parameters,
                 (Parameters{{"image", "8x8"}, {"layers", "4"}}));
        QVERIFY(fromLesson({{"minimize", true}}).experiment.roles.direction == Direction::Minimize);
        QVERIFY(fromLesson({{"header", false}}).reading.header == false);
        VERIFY_CONTAINS(errorOf([] { return parsed("foldsight cv --folds 2.5"); }), "--folds takes a whole number");
        VERIFY_CONTAINS(errorOf([] { return parsed("foldsight cv --minimize --maximize"); }), "not both");
        VERIFY_CONTAINS(errorOf([] { return parsed("foldsight cv --decimal x"); }), "--decimal takes point or comma");
        VERIFY_CONTAINS(errorOf([] { return fromLesson({{"ignore", {1, 2}}}); }), "no usable lesson");
    }

    void everyMentionInTheSourcesIsAnOption() {
        std::string help;
        for (const cli::CommandEntry& entry : cli::makeCommands()) help += helpOf(entry.name);
        std::size_t mentions = 0;
        for (const char* folder : {"core", "ui", "app"})
            for (const auto& file : std::filesystem::recursive_directory_iterator(sourcePath(folder))) {
                if (file.is_directory() || file.path().stem() == "mentions") continue;
                // Without the quotes of C++, and with a name where one is filled in.
                const QString code = QString::fromStdString(readFile(file.path()));
                const std::string text =
                    QString(code).replace('"', ' ').replace("⟦{}", "⟦seed").replace("⟧{}", "⟧ ").toStdString();
                const std::string rest = wordMentions(text, [&](std::string_view id, std::string_view) {
                    ++mentions;
                    return help.find(fmt::format("--{} ", id)) == std::string::npos ? fmt::format("⟦{}⟧", id) : "";
                });
                const std::size_t left = rest.find("⟦");
                QVERIFY2(left == std::string::npos,
                         (file.path().string() + ": " + rest.substr(std::min(left, rest.size()), 40)).c_str());
            }
        QVERIFY(mentions > 50);
    }

    void theUsersOwnBracketsStay() {
        QCOMPARE(wordAsOptions("⟦id⟧.csv, column \"a ⟦folds⟧ b\": \"5\" disk\" is ⟦X⟧ or ⟦ (⟦kind binary⟧, ⟦at⟧)."),
                 "⟦id⟧.csv, column \"a ⟦folds⟧ b\": \"5\" disk\" is ⟦X⟧ or ⟦ (--kind binary, --at).");
        const Scratch scratch;
        const std::string path = scratch.write("a.csv", "⟦seed⟧,⟦folds⟧\n1,a\n2,a\n3,a\n");
        VERIFY_CONTAINS(runProgram({"inspect", path}).output, "Target: ⟦folds⟧ (");
        const std::string error = runProgram({"cv", path, "--json"}).json()["error"]["message"];
        VERIFY_CONTAINS(error, R"(column "⟦folds⟧")");
        VERIFY_CONTAINS(error, "(--target)");
    }

    void noMentionReachesAReport() {
        const Scratch scratch;
        std::string rows = "copy,x,y\n";
        for (int row = 0; row < 60; ++row) rows += fmt::format("{0}.5,{1},{0}.5\n", row * 37 % 61, row % 7);
        const std::string path = scratch.write("a.csv", rows);
        std::string all;
        for (const Strings& command :
             std::vector<Strings>{{"cv", path, "--rounds", "2", "--out", scratch.path("out"), "--json"},
                                  {"explain", scratch.path("out/study.foldsight")},
                                  {"export", scratch.path("out/study.foldsight"), "--out", scratch.path("out")},
                                  {"cv", scratch.write("b.csv", rows + "inf,1,2\n"), "--debug"},
                                  {"cv", scratch.path("b.csv"), "--debug", "--json"}}) {
            const Outcome outcome = runProgram(command);
            all += outcome.output + outcome.errors;
        }
        const std::string report = readFile(scratch.path("out/report.html"));
        VERIFY_CONTAINS(report, "(--ignore");
        VERIFY_CONTAINS(all, "(--infinite-is-missing)");
        QVERIFY2((all + report).find("⟦") == std::string::npos, all.c_str());
    }
};

QTEST_GUILESS_MAIN(TestSettings)
#include "tst_settings.moc"
