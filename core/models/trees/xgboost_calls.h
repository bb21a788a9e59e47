#pragma once

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/matrix.h"

#include <fmt/core.h>
#include <xgboost/c_api.h>

/// What every call of XGBoost's C API needs.
namespace core {

/// Throws std::bad_alloc or RunError unless the status is that of success.
inline void checkCall(int status) {
    if (status == 0) return;
    std::string_view detail = XGBGetLastError(); // "[time] file:line: message\nStack trace: ..."
    detail = detail.substr(0, detail.find("\nStack trace"));
    for (const std::string_view sign : {"bad_alloc", "bad_malloc"})
        if (detail.find(sign) != std::string_view::npos) throw std::bad_alloc();
    if (detail.starts_with('[')) detail.remove_prefix(std::min(detail.size(), detail.find(": ") + 2));
    throw RunError(fmt::format("XGBoost failed: {}", trimmed(detail)));
}

/// XGBoost's configuration is per thread.
inline void configureThread() {
    thread_local const int status = XGBSetGlobalConfig(R"({"verbosity": 0})");
    checkCall(status);
}

/// NumPy's array interface, through which XGBoost reads memory in place.
template <class T> std::string describeArray(const std::vector<T>& values, const std::string& shape = {}) {
    static constexpr T none{}; // XGBoost refuses a null pointer even for no values.
    return fmt::format(R"({{"data": [{}, true], "shape": [{}], "typestr": "<{}{}", "version": 3}})",
                       reinterpret_cast<std::uintptr_t>(values.empty() ? &none : values.data()),
                       shape.empty() ? fmt::format("{}", values.size()) : shape, std::is_integral_v<T> ? 'u' : 'f',
                       sizeof(T));
}

/// Calls XGBoost's function for a dense or a sparse matrix, which take the same arguments around those of the data.
template <class Dense, class Sparse> int withArrays(const Matrix& matrix, const Dense& dense, const Sparse& sparse) {
    if (!matrix.isSparse())
        return dense(describeArray(matrix.values, fmt::format("{}, {}", matrix.rows, matrix.columns)).c_str());
    return sparse(describeArray(matrix.rowStarts).c_str(), describeArray(matrix.indices).c_str(),
                  describeArray(matrix.values).c_str(), bst_ulong{matrix.columns});
}

} // namespace core
