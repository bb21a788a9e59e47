#pragma once

#include "core/base/control.h"

namespace core {

/// As parallelFor, for a few long calls of about equal length that report their progress often.
///
/// Five such calls would keep two threads busy for the time of three, with one idle at the end. Here the last three are
/// under way together, and one that is well ahead gives way when it reports, which needs the time of two and a half. No
/// more than `control.threads` compute at once, and no more than `mostUnderWay`, or one, have begun and not ended.
void parallelInTurns(std::size_t count, std::size_t mostUnderWay, const Control& control,
                     const std::function<void(std::size_t index, const Control&)>& work);

} // namespace core
