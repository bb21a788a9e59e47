#pragma once

#include "core/base/types.h"

#include <bit>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string_view>

/// Values as bytes, for files and for other processes. Numbers are little-endian, and a count or an index has 64 bits.
/// A text or a list is its length followed by its items.
namespace core {

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8);

template <class T>
concept Packable = std::is_arithmetic_v<T>;

class Packer {
public:
    template <class... Values> void operator()(const Values&... values) { (put(values), ...); }
    [[nodiscard]] std::string take() { return std::move(m_bytes); }

private:
    template <Packable T> void put(T value) { m_bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }

    void put(const std::string& text) {
        put(text.size());
        m_bytes += text;
    }

    template <class T> void put(const std::vector<T>& values) {
        put(values.size());
        if constexpr (Packable<T>)
            m_bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
        else
            for (const T& value : values) put(value);
    }

    std::string m_bytes;
};

/// Reads what a Packer wrote. Throws std::invalid_argument if the bytes run out, before it takes any memory.
class Unpacker {
public:
    explicit Unpacker(std::string_view bytes) : m_rest(bytes) {}

    template <class... Values> void operator()(Values&... values) { (get(values), ...); }

    /// Throws unless all has been read.
    void finish() const {
        if (!m_rest.empty()) throw std::invalid_argument("a part is too long");
    }

private:
    void expect(std::size_t count, std::size_t size) const {
        if (count > m_rest.size() / size) throw std::invalid_argument("a part is cut short");
    }

    void copy(void* target, std::size_t size) {
        expect(size, 1);
        if (size > 0) std::memcpy(target, m_rest.data(), size);
        m_rest.remove_prefix(size);
    }

    template <Packable T> void get(T& value) { copy(&value, sizeof value); }

    template <class List> void get(List& values) {
        using Item = typename List::value_type;
        std::size_t count = 0;
        get(count);
        expect(count, Packable<Item> ? sizeof(Item) : sizeof count);
        values.resize(count);
        if constexpr (Packable<Item>)
            copy(values.data(), count * sizeof(Item));
        else
            for (Item& value : values) get(value);
    }

    std::string_view m_rest;
};

template <class... Values> [[nodiscard]] std::string pack(const Values&... values) {
    Packer packer;
    packer(values...);
    return packer.take();
}

template <class... Values> void unpack(std::string_view bytes, Values&... values) {
    Unpacker unpacker(bytes);
    unpacker(values...);
    unpacker.finish();
}

} // namespace core
