#include "core/report/report_summary.h"

#include "core/settings/mentions.h"
#include "core/validation/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace core {
namespace {

const char* howTested(const Run& run) {
    if (run.experiment.judgesGiven()) return "The predictions were made elsewhere, and are judged as they stand.";
    if (run.shift) return "The model was tested on a separate file.";
    if (followsTime(run.experiment.split)) return "The model was tested on rows that come after those it learnt from.";
    return "The model was tested on rows that it had not learnt from.";
}

bool namesLines(std::string_view text) {
    for (const std::string_view word : {"line ", "lines ", "Line ", "Lines "})
        for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1))
            if (text.find_first_of("0123456789", at) == at + word.size()) return true;
    return false;
}

} // namespace

std::string plainQuestion(const Run& run) {
    const Dataset& data = *run.data;
    return fmt::format("The aim is to {} {}, and the data has {}. {}",
                       data.kind == Kind::Ranking ? "put the rows in order of" : "predict", inQuotes(data.targetName()),
                       counted(data.rowStarts[data.ownSize()], "row"), howTested(run.inPractice()));
}

std::string plainAnswer(const Run& run) {
    const Run& judged = run.inPractice();
    if (std::isnan(valueOf(judged.scores, judged.headline()))) return "The model could not be scored.";
    const Verdict::Standing standing = verdictOf(run).standing;
    return fmt::format("{} {}.",
                       standing == Verdict::Standing::Better    ? "The model does better than"
                       : standing == Verdict::Standing::Unclear ? "It is not certain that the model does better than"
                                                                : "The model does no better than",
                       baselinePhrase(judged));
}

std::string plainScore(const Run& run) {
    const Run& judged = run.inPractice();
    const Kind kind = run.data->kind;
    const Metric metric = run.experiment.decision.costs() ? Metric::ExpectedCost
                          : hasClasses(kind)              ? Metric::Accuracy
                          : kind == Kind::Ranking         ? Metric::PairwiseAccuracy
                                                          : Metric::Mae;
    const double own = valueOf(judged.scores, metric);
    const double baseline = valueOf(judged.baseline, metric);
    if (std::isnan(own + baseline)) return {};
    const auto spell = [&](double value) {
        return metric == Metric::PairwiseAccuracy ? formatFixed(100 * value, 1) + '%' : formatScore(metric, value);
    };
    const std::string claim = metric == Metric::ExpectedCost ? fmt::format("Its errors cost {} a row", spell(own))
                              : metric == Metric::Accuracy   ? fmt::format("It is right for {} of the rows", spell(own))
                              : metric == Metric::Mae
                                  ? fmt::format("It is off by {} on average", spell(own))
                                  : fmt::format("It puts {} of pairs in the right order", spell(own));
    return fmt::format("{}, against {} by guessing.", claim, spell(baseline));
}

std::vector<Importance> leadingFeatures(std::vector<Importance> importance) {
    constexpr std::size_t most = 3;
    std::erase_if(importance, [](const Importance& feature) {
        return !(feature.mean > 0) || std::ranges::any_of(feature.byFold, [](double harm) { return harm <= 0; });
    });
    if (importance.size() > most) importance.erase(importance.begin() + most, importance.end());
    return importance;
}

std::string gistOf(std::string_view warning, const Table& table) {
    for (const Table::Source& source : table.sources) {
        const std::string file = source.path == "-" ? "standard input" : source.path;
        if (!warning.starts_with(file + ": ") && !warning.starts_with(file + ", ")) continue;
        warning.remove_prefix(file.size());
        warning.remove_prefix(std::min({warning.find(": "), warning.find(", column \""), warning.size() - 2}) + 2);
        break;
    }
    // A full stop within the user's own quoted text ends nothing.
    bool isQuoted = false;
    std::string gist;
    for (const char letter : warning) {
        if (letter == '"') isQuoted = !isQuoted;
        if (letter == ' ' && !isQuoted && gist.ends_with('.')) break;
        gist += letter;
    }
    if (gist.empty() || wordAsOptions(gist) != gist || namesLines(gist)) return {};
    gist.front() = char(std::toupper(std::uint8_t(gist.front())));
    return gist;
}

} // namespace core
