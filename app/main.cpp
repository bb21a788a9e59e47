#include "app/cli/program.h"
#include "ui/plots/pdf_report.h"
#include "ui/shell/application.h"

#include <cstdlib>

namespace {

bool hasDisplay() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, [](const char* name) {
        const char* value = std::getenv(name);
        return value && *value;
    });
}

} // namespace

int main(int argc, char** argv) {
    const core::Strings words(argv + 1, argv + argc);
    if (cli::isCommandLine(words)) return cli::run(words, {.paint = ui::paintFigure, .print = ui::printDocument});
    return hasDisplay() ? ui::runWindow(words) : cli::refuseWindow(words);
}
