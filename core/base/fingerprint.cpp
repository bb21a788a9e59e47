#include "core/base/fingerprint.h"

#include <xxhash.h>

namespace core {

std::uint64_t hashBytes(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

} // namespace core
