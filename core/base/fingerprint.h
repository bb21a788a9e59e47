#pragma once

#include "core/base/random.h"

#include <string>
#include <string_view>

namespace core {

/// xxHash, which is the same with every compiler and on every machine, so it may be stored.
[[nodiscard]] std::uint64_t hashBytes(std::string_view bytes);

/// 64 bits that tell whether two processes or runs had the same input. It guards against accidents, not against
/// forgery, and may change between releases.
class Fingerprint {
public:
    /// Takes numbers, enumerators, texts and vectors of these.
    template <class... Values> Fingerprint& operator()(const Values&... values) {
        (add(values), ...);
        return *this;
    }

    [[nodiscard]] std::uint64_t value() const { return m_state; }

private:
    void add(std::string_view bytes) { m_state = mixBits(m_state, hashBytes(bytes)); }

    template <class T>
        requires std::is_arithmetic_v<T> || std::is_enum_v<T>
    void add(const T& number) {
        add({reinterpret_cast<const char*>(&number), sizeof number});
    }

    template <class T> void add(const std::vector<T>& values) {
        add(values.size());
        if constexpr (std::is_arithmetic_v<T>)
            add({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
        else
            for (const T& value : values) add(value);
    }

    std::uint64_t m_state = 0;
};

} // namespace core
