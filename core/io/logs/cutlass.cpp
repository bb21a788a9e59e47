// The CSV of CUTLASS's profiler, as a file or at the end of its output.

#include "core/data/trial_states.h"
#include "core/io/logs/csv_log.h"
#include "core/io/readers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace core {
namespace {

constexpr std::array<std::string_view, 5> cutlassSigns{"OperationKind", "Operation", "Disposition", "Status",
                                                       "Runtime"};

bool isCutlass(std::string_view head) {
    return hasHeaderWith(head, cutlassSigns) ||
           (head.find("  Problem ID: ") != head.npos && head.find(" OperationKind: ") != head.npos);
}

/// The arguments mix what is computed with how it is.
struct CutlassColumns {
    Strings sizes;
    Strings problem; ///< Tags, types, layouts and the like.
    Strings knobs;
    Strings results;

    explicit CutlassColumns(const Strings& names) {
        constexpr std::array<std::string_view, 14> knobStarts{
            "cta_",         "cluster_", "stages",   "warps_",   "inst_",   "split_k_",           "op_class",
            "raster_order", "swizzle_", "stagger_", "Provider", "use_pdl", "iterator_algorithm", "eq_gemm_provider"};
        constexpr std::array<std::string_view, 6> others{"Problem", "OperationKind", "Disposition",
                                                         "Status",  "min_cc",        "max_cc"};
        for (const std::string& name : names) {
            if (!results.empty() || name == "Bytes" || name == "Runtime")
                results.push_back(name);
            else if (name == "Operation" ||
                     std::ranges::any_of(knobStarts, [&](auto start) { return name.starts_with(start); }))
                knobs.push_back(name);
            else if (name.size() == 1 && name[0] >= 'a')
                sizes.push_back(name);
            else if (!name.empty() && std::ranges::count(others, name) == 0)
                problem.push_back(name);
        }
    }
};

Table readCutlass(Input& input, const ReadOptions& options) {
    CsvLog file(input, options, "CUTLASS", cutlassSigns);
    const CutlassColumns columns(file.names());
    // A task is named by its sizes and by whatever else differs within the file.
    std::map<std::string, std::string> firsts;
    std::set<std::string> varying;
    file.forEachRow([&] {
        for (const std::string& name : columns.problem)
            if (firsts.try_emplace(name, file.text(name)).first->second != file.text(name)) varying.insert(name);
    });
    file.forEachRow([&] {
        Task task;
        for (const std::string& name : columns.sizes)
            if (std::isfinite(file.number(name))) task.sizes.push_back(file.number(name));
        task.name = fmt::format("{} {}", file.text("OperationKind"), describeShape(task.sizes));
        for (const std::string& name : varying) task.name += fmt::format(" {}={}", name, file.text(name));
        file.log.startTrial(task.name, [&] { return task; });
        for (const std::string& name : columns.knobs) file.addKnob(name);
        for (const std::string& name : columns.results) file.log.measure(name, file.number(name));
        if (parseTrialState(file.text("Disposition")) != TrialState::Complete)
            file.log.fail(file.text("Disposition"));
        else if (parseTrialState(file.text("Status")) != TrialState::Complete)
            file.log.fail(file.text("Status"));
        else
            file.log.succeed(file.cost("Runtime") * 1e-3);
    });
    return file.log.finish("cutlass", "Runtime");
}

} // namespace

extern const Format cutlassFormat{.name = "cutlass", .recognises = isCutlass, .read = readCutlass, .isTable = true};

} // namespace core
