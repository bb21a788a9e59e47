#pragma once

#include "core/base/error.h"
#include "core/base/types.h"

#include <functional>
#include <variant>

namespace core::tuning {

/// What an expression gives: a number (True is 1), a text or a list. Whatever depends on a knob that is switched off
/// is unknown, which is the monostate. What Python would refuse to compute, such as 1 / 0, is NaN.
struct Operand : std::variant<std::monostate, double, std::string, std::vector<Operand>> {
    using variant::variant;

    [[nodiscard]] bool isUnknown() const { return index() == 0; }
    /// As Python's bool(), and false for the unknown and NaN.
    [[nodiscard]] bool isTrue() const;
};

/// A part of Python's expressions, which is parsed and never executed: arithmetic, chained comparisons, and, or, not,
/// in, if-else, lists, comprehensions, and the functions abs, float, int, list, max, min and range.
class Expression {
public:
    /// Gives the value of the name with that index.
    using Lookup = std::function<Operand(std::size_t)>;
    struct Scope;
    using Node = std::function<Operand(Scope&)>;

    /// `where` is for messages. Throws InputError.
    Expression(std::string_view text, const Strings& names, Location where);

    /// The indices of the names that occur in it, ascending.
    [[nodiscard]] const Indices& used() const { return m_used; }
    /// Throws InputError for operands of the wrong type, and for lists that grow too long.
    [[nodiscard]] Operand evaluate(const Lookup& lookup) const;

private:
    std::string m_text;
    Location m_where;
    Indices m_used;
    Node m_root;
};

} // namespace core::tuning
