// The results of a CLBlast tuner: one JSON document, whose header values are all text. Failures are not written.

#include "core/io/logs/json.h"
#include "core/io/readers.h"

#include <fmt/core.h>

namespace core {
namespace {

bool isClblast(std::string_view head) {
    return !firstMember(head, "kernel_family").empty();
}

/// CLBlast does not escape its texts, so they are taken as they stand and not parsed.
std::string_view unquoted(const JsonPiece* piece) {
    if (!piece) return {};
    const bool quoted = piece->text.size() >= 2 && piece->text.starts_with('"');
    return quoted ? trimmed(piece->text.substr(1, piece->text.size() - 2)) : piece->text;
}

Task describeClblastTask(const JsonOutline& header) {
    Task task{std::string(unquoted(header.find("kernel_family")))};
    for (const JsonPiece& piece : header.pieces) {
        const bool isSize = piece.key.starts_with("arg_") && piece.key != "arg_alpha" && piece.key != "arg_beta";
        if (const std::optional<double> size = parsePlainNumber(unquoted(&piece)); size && isSize)
            task.sizes.push_back(*size);
    }
    if (!task.sizes.empty()) task.name += ' ' + describeShape(task.sizes);
    // Single precision is the default, and goes without saying.
    if (const std::string_view bits = unquoted(header.find("precision")); !bits.empty() && bits != "32")
        task.name += fmt::format(", precision {}", bits);
    if (const std::string_view device = unquoted(header.find("device")); !device.empty())
        task.name += fmt::format(" on {}", device);
    return task;
}

Table readClblast(Input& input, const ReadOptions& /*options*/) {
    LogBuilder log(input, "CLBlast");
    JsonDocument document(input, log);
    Task task = describeClblastTask(document.outline());
    document.readTrials("results", [&](Json result) {
        // The tuner of the GEMM routine writes a penalty from 0 to about 100 in place of milliseconds.
        const bool isPenalty = textOf(member(result, "kernel")).ends_with("_kernel_selection");
        task.inSeconds = !isPenalty;
        log.startTrial(isPenalty ? "penalty" : "time", [&] { return task; });
        log.knob("kernel", cellOf(member(result, "kernel")));
        addKnobs(log, member(result, "parameters"));
        log.succeed(numberOf(member(result, "time")) * (isPenalty ? 1 : 1e-3));
    });
    return log.finish("clblast", "time");
}

} // namespace

extern const Format clblastFormat{"clblast", isClblast, readClblast};

} // namespace core
