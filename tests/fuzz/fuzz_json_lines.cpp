// The logs with one record on each line: AutoTVM, Ansor, MetaSchedule, CINN and AKG.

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
