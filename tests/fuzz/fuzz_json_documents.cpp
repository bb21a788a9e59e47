// The logs that are one JSON document, closed or not: those of kernel tuners, of SMAC and of benchmark tools.

#include "tests/fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const std::vector<core::ReadOptions> options{{},
                                                        {},
                                                        {},
                                                        {},
                                                        {.objective = "energy"},
                                                        {.format = "kerneltuner"},
                                                        {.format = "t4"},
                                                        {.format = "ktt"},
                                                        {.format = "clblast"},
                                                        {.format = "triton"}};
    fuzz::readAsFile(bytes, size, options);
    return 0;
}
