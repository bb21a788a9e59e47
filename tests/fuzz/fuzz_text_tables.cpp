// JSON records, ARFF, Orange's .tab and aligned columns.

#include "tests/fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const std::vector<core::ReadOptions> options{
        {}, {.format = "jsonl"}, {.format = "json"}, {.format = "arff"}, {.format = "orange"}, {}, {.separator = ' '}};
    fuzz::readAsFile(bytes, size, options);
    return 0;
}
