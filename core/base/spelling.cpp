#include "core/base/spelling.h"

#include "core/base/text.h"

#include <cmath>

namespace core {

std::string spell(const Cell& cell, bool exactly) {
    if (isEmpty(cell)) return {};
    const double* number = std::get_if<double>(&cell);
    if (!number) return std::get<std::string>(cell);
    if (*number == std::trunc(*number) && std::abs(*number) < 1e15) return formatFixed(*number, 0);
    const std::string exact = formatNumber(*number);
    return exactly || exact.size() <= 7 ? exact : formatRounded(*number, 4);
}

} // namespace core
