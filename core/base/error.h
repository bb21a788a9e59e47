#pragma once

#include <stdexcept>
#include <string>

namespace core {

/// A place in the user's data. Parts that are not known stay empty or 0.
struct Location {
    std::string file;
    std::size_t line = 0; ///< From 1.
    std::string column;   ///< Its name.
    std::string within;   ///< Is told in place of the line, in a file that has none: `sheet "May", cell C7`.

    /// `data.csv, line 7, column "age": message`.
    [[nodiscard]] std::string describe(const std::string& message) const;
};

/// The user's files or settings cannot be used. The message gives the place, the cause and a remedy.
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& message) : std::runtime_error(message) {}
    InputError(const Location& location, const std::string& message)
        : std::runtime_error(location.describe(message)), m_location(location) {}

    [[nodiscard]] const Location& location() const { return m_location; }

private:
    Location m_location;
};

/// The input was acceptable, but training or writing failed.
class RunError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Thrown on a stop request. It is not an error, so it is no std::exception.
struct Cancelled {};

} // namespace core
