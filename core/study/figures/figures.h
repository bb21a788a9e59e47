#pragma once

// Forwards to core/report, for programs written against 0.1.
#include "core/report/figures/figures.h"
#include "core/study/figure.h"
