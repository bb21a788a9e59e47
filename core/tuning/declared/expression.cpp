#include "core/tuning/declared/expression.h"

#include "core/base/text.h"
#include "core/tuning/declared/operators.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <set>

namespace core::tuning {

struct Expression::Scope {
    const Lookup& lookup;
    Operands locals;       ///< The variables of the comprehensions that are under way, outermost first.
    std::size_t items = 0; ///< Of all the lists made so far, which bounds time and memory.

    Operand spend(Operand operand) {
        if (const Operands* list = std::get_if<Operands>(&operand)) {
            items += 1 + list->size();
            for (const Operand& item : *list)
                if (std::holds_alternative<Operands>(item)) (void)spend(item);
        }
        if (items > 10 * longestList) throw ExpressionError("its lists grow too long");
        return operand;
    }
};

namespace {

using Node = Expression::Node;
using Scope = Expression::Scope;
using Nodes = std::vector<Node>;

constexpr std::size_t deepestNesting = 50;
constexpr std::size_t longestText = 200;

bool isWordLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || (letter & 0x80) != 0;
}

Node constant(Operand value) {
    return [value = std::move(value)](Scope&) { return value; };
}

Operands evaluateAll(const Nodes& nodes, Scope& scope) {
    Operands values;
    values.reserve(nodes.size());
    for (const Node& node : nodes) values.push_back(node(scope));
    return values;
}

/// Recursive descent, with one function for each of Python's levels of precedence, loosest first.
class ExpressionParser {
public:
    ExpressionParser(std::string_view text, const Strings& names) : m_rest(text), m_names(names) {}

    Node whole() {
        Node root = conditional();
        if (!peek().empty()) unexpected();
        return root;
    }

    [[nodiscard]] Indices used() const { return {m_used.begin(), m_used.end()}; }

private:
    /// The next word or sign; empty at the end.
    std::string_view peek() {
        m_rest = trimmed(m_rest);
        for (const std::string_view pair : {"**", "//", "==", "!=", "<=", ">=", "&&", "||"})
            if (m_rest.starts_with(pair)) return pair;
        const std::size_t letters = std::ranges::find_if_not(m_rest, isWordLetter) - m_rest.begin();
        return m_rest.substr(0, std::max<std::size_t>(letters, 1));
    }

    bool take(std::string_view token) {
        if (peek() != token) return false;
        m_rest.remove_prefix(token.size());
        return true;
    }

    [[noreturn]] void unexpected() {
        const std::string_view token = peek();
        if (token.empty()) throw ExpressionError("it ends too early. Complete it");
        constexpr std::array<std::pair<std::string_view, std::string_view>, 7> slips{
            {{"=", "=="}, {"&&", "and"}, {"&", "and"}, {"||", "or"}, {"|", "or"}, {"!", "not"}, {"^", "**"}}};
        const auto* slip = std::ranges::find_if(slips, [&](const auto& each) { return each.first == token; });
        throw ExpressionError(fmt::format("{} is out of place. Write {}", inQuotes(token),
                                          slip == slips.end() ? "it as in Python" : slip->second));
    }

    void expect(std::string_view token) {
        if (!take(token)) unexpected();
    }

    Node nested(Node (ExpressionParser::*level)()) {
        if (++m_depth > deepestNesting) throw ExpressionError("it is nested too deeply. Split it");
        Node node = (this->*level)();
        --m_depth;
        return node;
    }

    Node conditional() {
        Node chosen = disjunction();
        if (!take("if")) return chosen;
        Node test = disjunction();
        expect("else");
        return [chosen = std::move(chosen), test = std::move(test),
                other = nested(&ExpressionParser::conditional)](Scope& scope) {
            const Operand answer = test(scope);
            return isUndecided(answer) ? answer : answer.isTrue() ? chosen(scope) : other(scope);
        };
    }

    Node disjunction() { return junction("or", &ExpressionParser::conjunction, true); }
    Node conjunction() { return junction("and", &ExpressionParser::negation, false); }

    /// The first part whose truth is `decisive` settles it, even after an unknown one.
    Node junction(std::string_view word, Node (ExpressionParser::*level)(), bool decisive) {
        Nodes parts;
        do parts.push_back((this->*level)());
        while (take(word));
        if (parts.size() == 1) return std::move(parts.front());
        return [parts = std::move(parts), decisive](Scope& scope) {
            Operand value;
            bool isOpen = false;
            for (const Node& part : parts) {
                value = part(scope);
                if (value.isUnknown())
                    isOpen = true;
                else if (isUndecided(value) || value.isTrue() == decisive)
                    return value;
            }
            return isOpen ? Operand{} : value;
        };
    }

    Node negation() {
        if (!take("not")) return comparison();
        return [inner = nested(&ExpressionParser::negation)](Scope& scope) {
            const Operand value = inner(scope);
            return isUndecided(value) ? value : Operand(double(!value.isTrue()));
        };
    }

    std::optional<Relation> takeRelation() {
        using enum Relation;
        for (const auto& [sign, relation] : {std::pair("==", Equal),
                                             {"!=", Unequal},
                                             {"<", Less},
                                             {"<=", AtMost},
                                             {">", Greater},
                                             {">=", AtLeast},
                                             {"in", In}})
            if (take(sign)) return relation;
        if (!take("not")) return std::nullopt;
        expect("in");
        return NotIn;
    }

    Node comparison() {
        Node first = sum();
        std::vector<std::pair<Relation, Node>> links;
        while (const std::optional<Relation> relation = takeRelation()) links.emplace_back(*relation, sum());
        if (links.empty()) return first;
        return [first = std::move(first), links = std::move(links)](Scope& scope) {
            Operand left = first(scope);
            Operand verdict = 1.0;
            for (const auto& [relation, next] : links) {
                Operand right = next(scope);
                Operand holds = relate(relation, left, right);
                if (holds.isUnknown())
                    verdict = {};
                else if (!holds.isTrue())
                    return holds;
                left = std::move(right);
            }
            return verdict;
        };
    }

    Node sum() { return chain({{"+", Operator::Add}, {"-", Operator::Subtract}}, &ExpressionParser::product); }

    Node product() {
        using enum Operator;
        return chain({{"*", Multiply}, {"/", Divide}, {"//", FloorDivide}, {"%", Modulo}}, &ExpressionParser::unary);
    }

    Node chain(std::initializer_list<std::pair<std::string_view, Operator>> signs, Node (ExpressionParser::*level)()) {
        Node first = (this->*level)();
        std::vector<std::pair<Operator, Node>> links;
        const auto isNext = [&](const auto& sign) { return take(sign.first); };
        for (const auto* sign = signs.begin(); (sign = std::ranges::find_if(signs, isNext)) != signs.end();)
            links.emplace_back(sign->second, (this->*level)());
        if (links.empty()) return first;
        return [first = std::move(first), links = std::move(links)](Scope& scope) {
            Operand value = first(scope);
            for (const auto& [operation, next] : links) value = scope.spend(calculate(operation, value, next(scope)));
            return value;
        };
    }

    Node unary() {
        if (const bool negates = take("-"); negates || take("+"))
            return [factor = negates ? -1.0 : 1.0, inner = nested(&ExpressionParser::unary)](Scope& scope) {
                return calculate(Operator::Multiply, factor, inner(scope));
            };
        Node base = atom();
        if (!take("**")) return base;
        return [base = std::move(base), exponent = nested(&ExpressionParser::unary)](Scope& scope) {
            return calculate(Operator::Power, base(scope), exponent(scope));
        };
    }

    Node atom() {
        if (take("(")) return bracketed(")");
        if (take("[")) return bracketed("]");
        if (take("{")) return bracketed("}");
        if (take("True") || take("true")) return constant(1.0);
        if (take("False") || take("false")) return constant(0.0);
        const std::string_view token = peek();
        if (token == "'" || token == "\"") return quoted();
        if (token.find_first_of("0123456789.") == 0) return number();
        if (token.empty() || !isWordLetter(token.front())) unexpected();
        m_rest.remove_prefix(token.size());
        return take("(") ? call(builtInNamed(token)) : variable(token);
    }

    Node number() {
        double value = 0;
        const auto [end, error] = std::from_chars(m_rest.begin(), m_rest.end(), value);
        if (error != std::errc()) unexpected();
        m_rest = {end, m_rest.end()};
        return constant(value);
    }

    Node quoted() {
        const std::size_t end = m_rest.find(m_rest.front(), 1);
        if (end > longestText) throw ExpressionError("a quote is not closed. Close it");
        const std::string text(m_rest.substr(1, end - 1));
        m_rest.remove_prefix(end + 1);
        return constant(text);
    }

    Node variable(std::string_view name) {
        for (std::size_t slot = m_locals.size(); slot-- > 0;)
            if (m_locals[slot] == name) return [slot](Scope& scope) { return scope.spend(scope.locals[slot]); };
        const std::size_t index = std::ranges::find(m_names, name) - m_names.begin();
        if (index == m_names.size())
            throw ExpressionError(fmt::format("there is no knob {}.{} A word needs quotes, as in '{}'", inQuotes(name),
                                              didYouMean(name, m_names), name));
        m_used.insert(index);
        return [index](Scope& scope) { return scope.lookup(index); };
    }

    /// Up to the closing bracket, which it takes.
    Nodes items(std::string_view closing, bool& hasComma) {
        Nodes nodes;
        while (!take(closing)) {
            nodes.push_back(nested(&ExpressionParser::element));
            if (take(","))
                hasComma = true;
            else if (peek() != closing)
                unexpected();
        }
        return nodes;
    }

    Node call(BuiltIn function) {
        bool hasComma = false;
        return [function, arguments = items(")", hasComma)](Scope& scope) {
            const Operands values = evaluateAll(arguments, scope);
            const auto open = std::ranges::find_if(values, isUndecided);
            return open == values.end() ? scope.spend(function(values)) : *open;
        };
    }

    Node bracketed(std::string_view closing) {
        const bool isComprehension = loopVariableAhead().has_value();
        bool hasComma = false;
        Nodes nodes = items(closing, hasComma);
        if (nodes.size() == 1 && !hasComma && (closing == ")" || isComprehension)) return std::move(nodes.front());
        return [nodes = std::move(nodes)](Scope& scope) { return scope.spend(evaluateAll(nodes, scope)); };
    }

    /// The x of "… for x", if the item that starts here has that. It is used before it is named.
    std::optional<std::string_view> loopVariableAhead() {
        const std::string_view start = m_rest;
        std::optional<std::string_view> name;
        for (int depth = 0; depth >= 0 && !name;) {
            const std::string_view token = peek();
            if (token.empty() || (depth == 0 && token == ",")) break;
            const bool isQuote = token == "'" || token == "\"";
            m_rest.remove_prefix(isQuote ? std::min(m_rest.find(token, 1), m_rest.size() - 1) + 1 : token.size());
            depth += int(token.find_first_of("([{") == 0) - int(token.find_first_of(")]}") == 0);
            if (depth == 0 && token == "for") name = peek();
        }
        m_rest = start;
        return name;
    }

    /// An item between brackets, which may be a comprehension.
    Node element() {
        const std::optional<std::string_view> name = loopVariableAhead();
        if (!name) return conditional();
        m_locals.push_back(*name);
        Node item = conditional();
        for (const std::string_view token : {std::string_view("for"), *name, std::string_view("in")}) expect(token);
        m_locals.pop_back();
        Node source = disjunction();
        m_locals.push_back(*name);
        Node filter = take("if") ? disjunction() : constant(1.0);
        m_locals.pop_back();
        return [item = std::move(item), source = std::move(source), filter = std::move(filter)](Scope& scope) {
            const Operand all = source(scope);
            Operands made;
            for (const Operand& each : itemsIn(all)) {
                scope.locals.push_back(each);
                if (filter(scope).isTrue()) made.push_back(item(scope));
                scope.locals.pop_back();
            }
            return scope.spend(std::move(made));
        };
    }

    std::string_view m_rest;
    const Strings& m_names;
    std::vector<std::string_view> m_locals;
    std::set<std::size_t> m_used;
    std::size_t m_depth = 0;
};

InputError faultIn(std::string_view text, const Location& where, const ExpressionError& error) {
    return {where, fmt::format("in {}, {}.", inQuotes(text), error.what())};
}

} // namespace

Expression::Expression(std::string_view text, const Strings& names, Location where)
    : m_text(text), m_where(std::move(where)) {
    try {
        ExpressionParser parser(text, names);
        m_root = parser.whole();
        m_used = parser.used();
    } catch (const ExpressionError& error) {
        throw faultIn(m_text, m_where, error);
    }
}

Operand Expression::evaluate(const Lookup& lookup) const try {
    Scope scope{lookup};
    return m_root(scope);
} catch (const ExpressionError& error) {
    throw faultIn(m_text, m_where, error);
}

} // namespace core::tuning
