// Space files in TOML and T1, with their expressions and commands.

#include "core/tuning/declared/space_file.h"
#include "tests/fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    namespace tuning = core::tuning;
    const std::string_view text(reinterpret_cast<const char*>(bytes), size);
    if (!fuzz::isUtf8(text)) return -1; // The file's reader lets no such text through.
    try {
        const tuning::SpaceFile file = tuning::parseSpaceFile(text, "space");
        core::Random random(0);
        for (int draw = 0; draw < 4; ++draw) {
            const tuning::Configuration drawn = file.space.draw(random);
            fuzz::require(!file.space.broken(drawn), "a draw meets the constraints");
            (void)tuning::parseConfigJson(file.space, tuning::configJson(file.space, drawn));
            (void)file.run.fill(file.space, drawn, "dir");
        }
    } catch (const core::InputError& error) {
        fuzz::require(error.location().file == "space", "an error names the file");
    }
    return 0;
}
