#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

namespace core {

/// Keeps XGBoost's binned matrices for later fits to the same rows of one dataset, such as the runs of a sweep. It
/// changes no result, and takes at most a quarter of the memory that was available when it was made.
class BinPool {
public:
    using Handle = std::shared_ptr<void>;

    BinPool();

    /// One that is kept under `key` and not in use, since XGBoost cannot share one between threads, or else a new one
    /// of so many bytes. It comes back when the last copy of the handle is gone, which must be before the pool is.
    [[nodiscard]] Handle borrow(std::uint64_t key, std::size_t bytes, const std::function<Handle()>& make);

private:
    std::mutex m_mutex;
    std::multimap<std::uint64_t, Handle> m_idle;
    std::size_t m_room;
};

} // namespace core
