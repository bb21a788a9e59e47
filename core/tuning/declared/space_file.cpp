#include "core/tuning/declared/space_file.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

using Member = std::pair<std::string, const toml::node*>;

/// As the file has them; toml++ sorts them by name.
std::vector<Member> inFileOrder(const toml::table& table) {
    std::vector<Member> members;
    for (const auto& [key, node] : table) members.emplace_back(key.str(), &node);
    std::ranges::sort(
        members, [](const Member& a, const Member& b) { return a.second->source().begin < b.second->source().begin; });
    return members;
}

class TomlSpaceReader {
public:
    explicit TomlSpaceReader(std::string path) : m_path(std::move(path)) {}

    [[nodiscard]] SpaceFile read(const toml::table& root, const Control& control) const {
        requireOnly(root, m_settings);
        const toml::table* declared = root["knobs"].as_table();
        if (!declared || declared->empty())
            throw InputError({m_path}, "it has no knobs. Add [knobs], and below it lines such as tile = [8, 16, 32].");
        std::vector<DeclaredKnob> knobs;
        for (const auto& [name, node] : inFileOrder(*declared)) knobs.push_back(knobOf(name, *node));
        std::vector<DeclaredConstraint> constraints;
        if (const toml::node* listed = root.get("constraints"))
            for (const toml::node& each : listOf(*listed, R"(write the constraints as a list, such as ["a <= b"])"))
                constraints.push_back({textOf(each, "put the constraint in quotes"), at(each)});

        SpaceFile file;
        file.path = m_path;
        file.space = declareSpace(knobs, constraints, control);
        file.build = commandOf(root.get("build"), file.space);
        file.run = commandOf(root.get("run"), file.space);
        if (const toml::node* timeout = root.get("timeout")) {
            file.timeout = timeout->value_or(0.0);
            require(file.timeout > 0, *timeout, "give the timeout as a number of seconds above 0");
        }
        if (const toml::node* repeats = root.get("repeats")) {
            const std::int64_t count = repeats->value_or(std::int64_t{0});
            require(count >= 1 && count <= 10'000, *repeats, "give repeats as a whole number from 1 to 10,000");
            file.repeats = std::size_t(count);
        }
        if (const toml::node* objectives = root.get("objectives")) file.goals = goalsOf(*objectives);
        file.namesGoals = root.contains("objectives");
        warnOfUnusedKnobs(file, knobs);
        return file;
    }

private:
    [[nodiscard]] Location at(const toml::node& node) const { return {m_path, node.source().begin.line}; }

    void require(bool holds, const toml::node& node, std::string_view remedy) const {
        if (!holds) throw InputError(at(node), fmt::format("{}.", remedy));
    }

    void requireOnly(const toml::table& table, const Strings& keys) const {
        for (const auto& [key, node] : inFileOrder(table))
            require(std::ranges::count(keys, key) > 0, *node,
                    fmt::format("{} means nothing here.{} Use {}", inQuotes(key), didYouMean(key, keys), listed(keys)));
    }

    [[nodiscard]] std::string textOf(const toml::node& node, std::string_view remedy) const {
        require(node.is_string(), node, remedy);
        return node.as_string()->get();
    }

    [[nodiscard]] const toml::array& listOf(const toml::node& node, std::string_view remedy) const {
        require(node.is_array(), node, remedy);
        return *node.as_array();
    }

    [[nodiscard]] KnobValue valueOf(const toml::node& node) const {
        if (node.is_string()) return declaredWord(node.as_string()->get());
        if (const auto* flag = node.as_boolean()) return declaredNumber(flag->get(), flag->get() ? "true" : "false");
        const double number = node.value_or(undefined); // An integer that a double would round gives none.
        require(!node.is_integer() || std::isfinite(number), node, "the number is too large to hold. Put it in quotes");
        require(std::isfinite(number), node, "a value is a finite number, a word in quotes, true or false");
        return declaredNumber(number, spellNumber(number, node.is_integer()));
    }

    [[nodiscard]] KnobRange rangeOf(const toml::table& table) const {
        KnobRange range{.isWhole = true};
        require(table.contains("low") && table.contains("high"), table, "give the knob a low and a high, or values");
        for (const auto& [key, target] : {std::pair("low", &range.low), {"high", &range.high}, {"step", &range.step}})
            if (const toml::node* number = table.get(key)) {
                require(number->is_number(), *number, fmt::format("give {} as a number, without quotes", key));
                *target = std::get<double>(valueOf(*number).typed);
                range.isWhole = range.isWhole && number->is_integer();
            }
        if (table.contains("step")) require(range.step > 0, table, "give a step above 0");
        if (range.isWhole && range.step == 0) range.step = 1;
        if (const toml::node* log = table.get("log")) require(log->is_boolean(), *log, "log is true or false");
        range.isLog = table["log"].value_or(false);
        return range;
    }

    [[nodiscard]] DeclaredKnob knobOf(const std::string& name, const toml::node& node) const {
        const toml::table* table = node.as_table();
        const auto isText = [](const toml::node& each) { return each.is_string(); };
        // Below [knobs], TOML takes these for knobs.
        const bool isMisplaced = ((name == "run" || name == "build" || name == "constraints") && node.is_array() &&
                                  std::ranges::all_of(*node.as_array(), isText)) ||
                                 ((name == "timeout" || name == "repeats") && node.is_number());
        require(!isMisplaced, node, fmt::format("{} stands among the knobs. Move it above [knobs]", name));
        require(!name.empty() && name != "dir" && name != "config", node,
                "in a command {dir} and {config} have their own meaning. Give the knob another name");
        DeclaredKnob knob{.name = name, .where = at(node)};
        if (table) {
            requireOnly(*table, table->contains("values") ? Strings{"values", "when"}
                                                          : Strings{"low", "high", "step", "log", "when", "values"});
            if (const toml::node* when = table->get("when")) knob.when = textOf(*when, "put the condition in quotes");
            if (!table->contains("values")) knob.range = rangeOf(*table);
        }
        if (!knob.range)
            for (const toml::node& value : listOf(table ? *table->get("values") : node,
                                                  "give the knob a list such as [8, 16], or { low = 1, high = 8 }"))
                knob.values.push_back(valueOf(value));
        return knob;
    }

    [[nodiscard]] CommandTemplate commandOf(const toml::node* node, const Space& space) const {
        if (!node) return {};
        constexpr const char* remedy = R"(a command is a list of words, such as ["./kernel", "{tile}"]. )"
                                       R"(For a shell, write ["sh", "-c", "…"])";
        Strings words;
        for (const toml::node& word : listOf(*node, remedy)) words.push_back(valueOf(word).spelling);
        require(!words.empty(), *node, remedy);
        return {std::move(words), space, at(*node)};
    }

    [[nodiscard]] std::vector<Goal> goalsOf(const toml::node& node) const {
        constexpr const char* remedy = R"(below [objectives], write lines such as time = "minimize" or "maximize")";
        require(node.is_table() && !node.as_table()->empty(), node, remedy);
        std::vector<Goal> goals;
        for (const auto& [name, way] : inFileOrder(*node.as_table())) {
            require(way->is_string() || std::ranges::count(m_settings, name) == 0, *way,
                    fmt::format("{} stands among the objectives. Move it to the top", name));
            const std::string word = caseKey(textOf(*way, remedy));
            const bool maximizes = word == "maximize" || word == "maximise" || word == "max";
            require(maximizes || word == "minimize" || word == "minimise" || word == "min", *way, remedy);
            goals.push_back({name, maximizes ? Direction::Maximize : Direction::Minimize});
        }
        return goals;
    }

    static void warnOfUnusedKnobs(SpaceFile& file, const std::vector<DeclaredKnob>& knobs) {
        for (const Condition& condition : file.space.conditions)
            if (std::ranges::none_of(file.space.witnesses, condition.when.holds))
                file.warnings.push_back(knobs[condition.axis].where.describe(
                    fmt::format("the \"when\" of {} is true of none of {}. Check its spelling.",
                                inQuotes(knobs[condition.axis].name),
                                counted(file.space.witnesses.size(), "valid configuration"))));
        const std::string words = joined(file.build.words(), " ") + joined(file.run.words(), " ");
        const auto mentions = [&](const std::string& name) { return words.find('{' + name + '}') != words.npos; };
        if (file.run.words().empty() || mentions("config")) return;
        for (const DeclaredKnob& knob : knobs)
            if (!mentions(knob.name))
                file.warnings.push_back(knob.where.describe(
                    fmt::format("no command has {{{}}}, so this knob changes nothing. Add it to one.", knob.name)));
    }

    std::string m_path;
    Strings m_settings{"build", "run", "timeout", "repeats", "constraints", "knobs", "objectives"};
};

} // namespace

std::filesystem::path SpaceFile::defaultLog() const {
    return std::filesystem::path(path).replace_extension(".trials.jsonl");
}

SpaceFile parseSpaceFile(std::string_view text, const std::string& path, const Control& control) {
    if (trimmed(text).starts_with('{')) {
        SpaceFile file;
        file.path = path;
        file.space = parseT1(text, path, control);
        return file;
    }
    try {
        return TomlSpaceReader(path).read(toml::parse(text), control);
    } catch (const toml::parse_error& error) {
        throw InputError({path, error.source().begin.line},
                         fmt::format("this is no TOML at character {}: {}. Correct the line; words need quotes.",
                                     error.source().begin.column, error.description()));
    }
}

std::string readSpaceText(const std::string& path, const Control& control) {
    ByteSource bytes(path, control.quiet());
    return std::string(Input(bytes, control.quiet()).document());
}

SpaceFile readSpaceFile(const std::string& path, const Control& control) {
    return parseSpaceFile(readSpaceText(path, control), path, control);
}

std::string describeSpace(const Space& space) {
    double combinations = 1;
    std::size_t reals = 0;
    for (const Axis& axis : space.axes)
        if (axis.range && axis.range->step == 0)
            ++reals;
        else
            combinations *= double(axis.size() - std::ranges::count(axis.settings, Setting{""}));
    const std::string size = reals > 0             ? fmt::format(", {} of them real", reals)
                             : combinations < 1e15 ? " and " + counted(std::size_t(combinations), "combination")
                                                   : fmt::format(" and {} combinations", formatRounded(combinations));
    return counted(space.axes.size(), "knob") + size +
           (space.constraints.empty() ? "" : ", under " + counted(space.constraints.size(), "constraint"));
}

} // namespace core::tuning
