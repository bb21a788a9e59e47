#pragma once

#include "core/base/evidence.h"
#include "core/tensor/operation.h"

namespace core {

/// Throws CheckFailure, which names the first offending argument, if the shapes of a call do not fit one another or if
/// a setting or an index is out of range. A call that passes stays inside its tensors. Finiteness is no rule.
template <class T> void checkRules(const Call<T>& call);

} // namespace core
