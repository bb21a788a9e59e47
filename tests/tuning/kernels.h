#pragma once

#include "core/tuning/trials.h"
#include "tests/support/support.h"

#include <fmt/core.h>

#include <cmath>

/// Trial logs for the tuning tests.
namespace test {

/// From a table whose column "time" is the cost.
inline core::tuning::Trials trialsIn(const std::string& csv) {
    return core::tuning::trialsOf(*datasetOf(csv, {.cost = "time"}));
}

inline core::tuning::Trials candidatesIn(const std::string& csv) {
    return core::tuning::candidatesOf(tableOf(csv), {.cost = "time"});
}

/// 1 at its optimum, (11, 4, "tiled").
inline double bowl(int x, int y, std::string_view layout) {
    return (1 + 0.05 * (x - 11) * (x - 11) + 0.08 * (y - 4) * (y - 4)) * (layout == "tiled" ? 1 : 1.5);
}

/// Every `stride`-th of the 768 configurations of x and y from 0 to 15 and a layout. A cost of NaN is a failure.
inline std::string gridLog(const std::function<double(int, int, std::string_view)>& cost = bowl, int stride = 1) {
    constexpr std::array layouts{"rows", "columns", "tiled"};
    std::string csv = "x,y,layout,time\n";
    for (int index = 0; index < 768; index += stride) {
        const int x = index / 48;
        const int y = index / 3 % 16;
        const char* layout = layouts[index % 3];
        csv += fmt::format("{},{},{},{}\n", x, y, layout, core::csvField(cost(x, y, layout)));
    }
    return csv;
}

} // namespace test
