#include "core/tuning/suggest.h"

#include "app/cli/terminal.h"
#include "app/cli/tuning_input.h"
#include "core/io/saving.h"

#include <fmt/core.h>

namespace cli {
namespace {

namespace tuning = core::tuning;

/// A whole number is written as one, so that a script can pass it on as a size.
Json toJson(const core::Cell& cell) {
    if (core::isEmpty(cell)) return nullptr;
    const double* number = std::get_if<double>(&cell);
    if (!number) return std::get<std::string>(cell);
    return *number == std::trunc(*number) && std::abs(*number) <= 0x1p53 ? Json(std::int64_t(*number)) : Json(*number);
}

/// A split is a list, as in the log.
Json configOf(const tuning::Suggestion& suggestion, const tuning::Suggestions& all) {
    Json config = Json::object();
    std::size_t at = 0;
    for (const tuning::KnobLayout& knob : all.knobs) {
        Json parts = Json::array();
        for (const std::size_t end = at + knob.columns.size(); at < end; ++at) {
            const std::string& spelling = suggestion.spellings[at];
            const bool isBoolean =
                std::holds_alternative<double>(suggestion.values[at]) && (spelling == "true" || spelling == "false");
            parts.push_back(isBoolean ? Json(spelling == "true") : toJson(suggestion.values[at]));
        }
        if (all.omitsUnused && !suggestion.inUse[at - 1]) continue;
        if (all.omitsUnused && parts.front().is_null()) parts.front() = "";
        config[knob.name] = knob.kind == core::KnobKind::Value ? parts.front() : parts;
    }
    return config;
}

Json toJson(const tuning::Suggestions& suggestions) {
    Json batch = Json::array();
    for (const tuning::Suggestion& suggestion : suggestions.batch) {
        const tuning::Forecast& forecast = suggestion.forecast;
        batch.push_back({{"config", configOf(suggestion, suggestions)},
                         {"predicted_cost", forecast.cost},
                         {"uncertainty", forecast.uncertainty},
                         {"failure_chance", forecast.failureChance},
                         {"reason", forecast.reason}});
        if (suggestion.candidateRow) batch.back()["candidate_row"] = *suggestion.candidateRow;
    }
    return {{"suggestions", std::move(batch)},
            {"unit", suggestions.inSeconds ? Json("s") : Json()},
            {"measured", suggestions.measured},
            {"pending", suggestions.pending},
            {"candidates", toJson(core::Cell(suggestions.candidates))},
            {"annealed", suggestions.annealed}};
}

class Suggest final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("LOG", m_files.input.files, "The trials so far, if there are any", false);
        arguments.text("--candidates", "FILE", m_files.candidatesFile,
                       "What may be picked: a table of knobs, or a log (default: all combinations of logged values)");
        arguments.text("--space", "FILE", m_files.spaceFile,
                       "What may be picked: a TOML space as for tune, or a T1 file");
        arguments.count("--count", m_count, "How many configurations to suggest");
        arguments.text("--out", "CSV|XLSX", m_path, "Where to save them");
        m_files.declare(arguments);
    }

    Report run(const Context& context) override {
        m_files.protectFrom(m_path);
        core::requireWritable({m_path});
        tuning::SuggestRequest request = m_files.read(context, false);
        request.count = m_count;
        request.seed = context.seed;

        const tuning::Suggestions suggestions = tuning::suggest(request, context.control);
        Report report{toJson(suggestions), tuning::summaryOf(suggestions) + '\n', m_files.warnings};
        core::append(report.warnings, suggestions.warnings);
        if (!suggestions.batch.empty()) report.text += '\n' + layOut(tuning::readableSheet(suggestions));
        if (m_path.empty()) return report;
        core::saveSheet(m_path, tuning::suggestionsSheet(suggestions), context.control.quiet());
        report.text += fmt::format("\nWrote {}.\n", m_path);
        return report;
    }

private:
    TuningInput m_files;
    std::size_t m_count = tuning::SuggestRequest{}.count;
    std::string m_path;
};

} // namespace

CommandEntry suggestCommand() {
    return {"suggest", "Pick the configurations to measure next", std::make_unique<Suggest>()};
}

} // namespace cli
