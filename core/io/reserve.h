#pragma once

#include <sys/mman.h>

#include <cstdint>

namespace core {

/// Reserves room in a string or a vector that is about to be filled, and asks for it in huge pages. That saves page
/// faults, and about a tenth of the time that a large table takes to read.
template <class Container> void reserveToFill(Container& container, std::size_t size) {
    if (size <= container.capacity()) return;
    container.reserve(size);
    constexpr std::size_t hugePage = std::size_t{1} << 21U;
    auto* start = reinterpret_cast<char*>(container.data());
    const std::size_t bytes = size * sizeof(typename Container::value_type);
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(start) % hugePage;
    if (bytes >= lead + hugePage) madvise(start + lead, (bytes - lead) / hugePage * hugePage, MADV_HUGEPAGE);
}

} // namespace core
