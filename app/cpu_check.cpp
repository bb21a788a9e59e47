// Ends a program that was built for a higher x86-64 level than the CPU has, before an instruction can fault. This file
// is compiled for any x86-64, and runs before the libraries' initialisers.

#ifdef FOLDSIGHT_X86_LEVEL

#ifdef __clang__
#define _Bool bool // glibc's header is written in C.
#endif
#include <sys/platform/x86.h>

#include <cstdio>
#include <cstdlib>

namespace {

int levelOfCpu() {
    if (!CPU_FEATURE_ACTIVE(SSSE3) || !CPU_FEATURE_ACTIVE(SSE4_2) || !CPU_FEATURE_ACTIVE(POPCNT)) return 1;
    if (!CPU_FEATURE_ACTIVE(AVX2) || !CPU_FEATURE_ACTIVE(FMA) || !CPU_FEATURE_ACTIVE(BMI2)) return 2;
    if (!CPU_FEATURE_ACTIVE(AVX512F) || !CPU_FEATURE_ACTIVE(AVX512BW) || !CPU_FEATURE_ACTIVE(AVX512VL)) return 3;
    return 4;
}

void checkCpu() {
    const int level = levelOfCpu();
    if (level >= FOLDSIGHT_X86_LEVEL) return;
    std::fprintf(stderr,
                 "foldsight: This build needs a CPU of x86-64 level %d, and this one has level %d. Build it again: "
                 "FOLDSIGHT_X86_LEVEL=%d packaging/bootstrap build\n",
                 FOLDSIGHT_X86_LEVEL, level, level);
    std::_Exit(EXIT_FAILURE);
}

[[gnu::used, gnu::section(".preinit_array")]] void (*const runFirst)() = checkCpu;

} // namespace

#endif
