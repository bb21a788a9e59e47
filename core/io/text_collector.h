#pragma once

#include "core/base/types.h"

#include <cstdint>
#include <string_view>

namespace core {

/// Numbers distinct texts in order of arrival. It is a flat hash table, since a column of ids has millions of texts.
class TextCollector {
public:
    [[nodiscard]] std::size_t indexOf(std::string_view text) {
        if (2 * m_texts.size() >= m_slots.size()) grow();
        const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
        Slot& slot = find(hash, [&](const Slot& used) { return used.hash == hash && m_texts[used.index] == text; });
        if (slot.index == unused) {
            slot = {hash, static_cast<std::uint32_t>(m_texts.size())};
            m_texts.emplace_back(text);
        }
        return slot.index;
    }

    [[nodiscard]] Strings texts() && { return std::move(m_texts); }

private:
    static constexpr std::uint32_t unused = UINT32_MAX;

    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t index = unused;
    };

    /// The slot that matches, or else the free one where it would be.
    template <class Matches> Slot& find(std::uint32_t hash, const Matches& matches) {
        for (std::size_t at = hash;; ++at) {
            Slot& slot = m_slots[at & (m_slots.size() - 1)];
            if (slot.index == unused || matches(slot)) return slot;
        }
    }

    void grow() {
        std::vector<Slot> old(m_slots.empty() ? 8 : 2 * m_slots.size());
        old.swap(m_slots);
        for (const Slot& slot : old)
            if (slot.index != unused) find(slot.hash, [](const Slot&) { return false; }) = slot;
    }

    Strings m_texts;
    std::vector<Slot> m_slots; ///< Their number is a power of two.
};

} // namespace core
