#pragma once

#include <clocale>

namespace core {

/// While it lives, the C library works in UTF-8 and with a decimal point on this thread, whatever the user's locale.
class PlainLocale {
public:
    PlainLocale() : m_own(newlocale(LC_ALL_MASK, "C.UTF-8", nullptr)), m_before(uselocale(m_own)) {}
    PlainLocale(const PlainLocale&) = delete;
    PlainLocale& operator=(const PlainLocale&) = delete;
    ~PlainLocale() {
        uselocale(m_before);
        if (m_own) freelocale(m_own);
    }

private:
    locale_t m_own;
    locale_t m_before;
};

} // namespace core
