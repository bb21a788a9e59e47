// docs/options.md is made from the descriptors. Run this test with FOLDSIGHT_RENEW_DOCS=1 to write it again.

#include "core/base/atomic_file.h"
#include "core/models/learner.h"
#include "core/settings/mentions.h"
#include "core/validation/settings.h"
#include "tests/support/support.h"

#include <QRegularExpression>

#include <fmt/core.h>

#include <cmath>

using namespace core;
using namespace test;

namespace {

std::string tableLine(const Strings& cells) {
    std::string line = "|";
    for (const std::string& cell : cells)
        line += ' ' + QString::fromStdString(wordAsOptions(cell)).replace('|', "\\|").toStdString() + " |";
    return line + '\n';
}

std::string tableHead(const std::string& title, const Strings& columns) {
    return fmt::format("\n## {}\n\n{}{}", title, tableLine(columns), tableLine(Strings(columns.size(), "---")));
}

std::string asCode(const Strings& words, std::string_view prefix = "") {
    Strings spelt;
    for (const std::string& word : words) spelt.push_back(fmt::format("`{}{}`", prefix, word));
    return joined(spelt, ", ");
}

std::string namesOf(const Descriptor& descriptor, std::string_view prefix = "") {
    Strings names{std::string(descriptor.name)};
    append(names, descriptor.aliases);
    return asCode(names, prefix);
}

std::string optionLine(const Setting& setting) {
    std::string option = setting.wordsAreFlags ? asCode(setting.words, "--") : namesOf(setting, "--");
    if (!setting.placeholder.empty())
        option += ' ' + setting.placeholder;
    else if (!setting.wordsAreFlags && setting.type != Setting::Type::Flag)
        option += ' ' + (!setting.words.empty()                 ? joined(setting.words, "|")
                         : setting.type == Setting::Type::Whole ? "N"
                                                                : "VALUE");
    const std::string byDefault = setting.defaultValue.empty() ? "" : " (default: " + setting.defaultValue + ")";
    return tableLine({option, setting.help + byDefault, setting.label.empty() ? setting.place : setting.label});
}

std::string domainOf(const Descriptor& rule) {
    if (rule.type != Descriptor::Type::Real && rule.type != Descriptor::Type::Whole) return asCode(rule.words);
    if (std::isinf(rule.lowest)) return "any number";
    return rule.highest >= 1e9 ? fmt::format("from {:g}", rule.lowest)
                               : fmt::format("{:g} to {:g}", rule.lowest, rule.highest);
}

/// A line for each parameter, with the models that take it listed by their default.
std::string parameterLines() {
    std::map<Strings, std::map<std::string, Strings>> models;
    for (const Learner* learner : learners())
        for (const Kind kind : learner->kinds)
            for (const ParameterRule& rule : learner->rules(kind)) {
                Strings& names = models[{namesOf(rule), rule.help, domainOf(rule)}][rule.defaultValue];
                if (std::ranges::count(names, learner->name) == 0) names.emplace_back(learner->name);
            }
    std::string lines;
    for (const auto& [cells, byDefault] : models) {
        Strings defaults;
        for (const auto& [value, names] : byDefault)
            defaults.push_back(asCode(names) + (value.empty() ? "" : ": " + value));
        lines += tableLine({cells[0], cells[1], cells[2], joined(defaults, "<br>")});
    }
    return lines;
}

std::string optionsPage() {
    const std::map<Section, std::string> titles{
        {Section::Roles, "Roles"},     {Section::Model, "Model"},      {Section::Given, "Predictions made elsewhere"},
        {Section::Folds, "Folds"},     {Section::Scoring, "Scoring"},  {Section::Common, "For every command"},
        {Section::Reading, "Reading"}, {Section::Decision, "Decision"}};
    std::string page =
        "<!-- Made from the descriptors by tests/cli/tst_options_page.cpp, which says how to renew it. -->\n"
        "# Options and parameters\n\n"
        "These settings are the same on the [command line](command-line.md), in the window and in\n"
        "[lessons](lessons.md). `foldsight COMMAND --help` adds the options that only one command has.\n";
    std::map<Section, std::string> lines;
    for (const Setting& setting : allSettings()) lines[setting.section] += optionLine(setting);
    for (const auto& [section, own] : lines)
        page += tableHead(titles.at(section), {"Option", "Meaning", "In the window"}) + own;
    page += tableHead("Models", {"`--model`", "Is", "Default `--rounds`"});
    for (const Learner* learner : learners())
        page += tableLine({fmt::format("`{}`", learner->name), std::string(learner->description),
                           learner->hasRounds() ? std::to_string(learner->defaultRounds) : ""});
    return page + tableHead("The models' parameters", {"`--param`", "Meaning", "Takes", "Models, and their default"}) +
           parameterLines();
}

} // namespace

class TestOptionsPage : public QObject {
    Q_OBJECT

private slots:
    void theManPageNamesEveryCommandAndOption() {
        const QString page = QString::fromStdString(readFile(sourcePath("packaging/foldsight.1"))).replace("\\-", "-");
        const auto namesIn = [](const Strings& words, const char* pattern) {
            QStringList names;
            const QString help = QString::fromStdString(runProgram(words).output);
            for (auto found = QRegularExpression(pattern).globalMatch(help); found.hasNext();)
                names << found.next().captured(1);
            return names;
        };
        const QStringList commands = namesIn({"--help"}, "\n  ([a-z][a-z-]+)  ");
        QVERIFY(commands.contains("export"));
        for (const QString& command : commands) {
            QVERIFY2(page.contains(".BI " + command + ' '), qPrintable(command));
            const QStringList options = namesIn({command.toStdString(), "--help"}, "\n  (--[a-z-]+)");
            QVERIFY(options.contains("--json"));
            for (const QString& option : options)
                QVERIFY2(page.contains(QRegularExpression(option + "[^a-z-]")), qPrintable(option));
        }
    }

    void isCurrent() {
        const std::string path = sourcePath("docs/options.md");
        if (qEnvironmentVariableIsSet("FOLDSIGHT_RENEW_DOCS")) writeFile(path, optionsPage());
        QVERIFY2(readFile(path) == optionsPage(),
                 "docs/options.md is out of date. Run this test with FOLDSIGHT_RENEW_DOCS=1.");
    }
};

QTEST_GUILESS_MAIN(TestOptionsPage)
#include "tst_options_page.moc"
