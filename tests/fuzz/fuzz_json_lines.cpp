// The logs with one record on each line: those of compilers, Optuna's journal, Ray's and Foldsight's own.

#include "tests/fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const std::vector<core::ReadOptions> options{{},
                                                        {},
                                                        {},
                                                        {},
                                                        {},
                                                        {.format = "autotvm"},
                                                        {.format = "ansor"},
                                                        {.format = "metaschedule"},
                                                        {.format = "cinn"},
                                                        {.format = "akg"}};
    fuzz::readAsFile(bytes, size, options);
    return 0;
}
