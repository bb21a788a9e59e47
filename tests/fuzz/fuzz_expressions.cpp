// The expressions of constraints and conditions.

#include "core/tuning/declared/expression.h"
#include "tests/fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    namespace tuning = core::tuning;
    static const std::vector<tuning::Operand> values{12.0, "rows", {}};
    try {
        const tuning::Expression expression({reinterpret_cast<const char*>(bytes), size}, {"n", "word", "off"},
                                            {"space"});
        (void)expression.evaluate([](std::size_t index) { return values.at(index); });
    } catch (const core::InputError& error) {
        fuzz::require(error.location().file == "space", "an error names the file");
    }
    return 0;
}
