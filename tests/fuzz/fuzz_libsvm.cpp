// libsvm.

#include "tests/fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const std::vector<core::ReadOptions> options{
        {}, {.format = "libsvm"}, {.format = "libsvm", .infiniteIsMissing = true, .absentIsZero = true}};
    fuzz::readAsFile(bytes, size, options);
    return 0;
}
