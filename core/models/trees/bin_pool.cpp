#include "core/models/trees/bin_pool.h"

#include "core/base/memory.h"

namespace core {

BinPool::BinPool() : m_room(availableMemory() / 4) {}

BinPool::Handle BinPool::borrow(std::uint64_t key, std::size_t bytes, const std::function<Handle()>& make) {
    std::unique_lock lock(m_mutex);
    auto entry = m_idle.extract(key);
    const bool isKept = entry || bytes <= m_room;
    if (isKept && !entry) m_room -= bytes;
    lock.unlock();
    if (!isKept) return make();
    const Handle matrix = entry ? entry.mapped() : make();
    return {matrix.get(), [this, key, matrix](void* /*lent*/) {
                const std::lock_guard returning(m_mutex);
                m_idle.emplace(key, matrix);
            }};
}

} // namespace core
