// ytopt's results: the knobs, the objective, and the time since the search began.

#include "core/io/logs/csv_log.h"
#include "core/io/readers.h"

namespace core {
namespace {

constexpr std::array<std::string_view, 2> ytoptSigns{"elapsed_sec", "objective"};
/// A failure is the largest double or, in ytopt's example scripts, the largest 64-bit integer.
constexpr double ytoptFailure = 9.2e18;

bool isYtopt(std::string_view head) {
    return hasHeaderWith(head, ytoptSigns);
}

Table readYtopt(Input& input, const ReadOptions& options) {
    CsvLog file(input, options, "ytopt", ytoptSigns);
    const Task task{.name = bareName(input), .inSeconds = false};
    file.forEachRow([&] {
        file.log.startTrial(task);
        bool isKnob = true;
        for (const std::string& name : file.names()) {
            isKnob = isKnob && name != "objective";
            if (name == "elapsed_sec")
                file.log.measureTime(name, file.number(name));
            else if (!isKnob)
                file.log.measure(name, file.number(name));
            else if (!name.empty())
                file.addKnob(name);
        }
        if (const double cost = file.cost("objective"); cost >= ytoptFailure)
            file.log.fail("failed");
        else
            file.log.succeed(cost);
    });
    return file.log.finish("ytopt", "objective");
}

} // namespace

extern const Format ytoptFormat{.name = "ytopt", .recognises = isYtopt, .read = readYtopt, .isTable = true};

} // namespace core
