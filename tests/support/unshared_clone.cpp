// Linked into the tests under ThreadSanitizer. QProcess lends its memory to a child until that starts its program, so
// the sanitizer's mark "this is a forked child" lands on the parent too. It then ends the parent at its next thread or,
// with die_after_fork=0, reports no more races. A child with a copy of the memory leaves the parent unmarked.

#include <dlfcn.h>
#include <sched.h>

#include <cstdarg>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int clone(int (*start)(void*), void* stack, int flags, void* argument, ...) noexcept {
    va_list more;
    va_start(more, argument);
    int* const descriptor = va_arg(more, int*); // Where CLONE_PIDFD puts the child's.
    va_end(more);
    const auto next = reinterpret_cast<decltype(&clone)>(dlsym(RTLD_NEXT, "clone"));
    return next(start, stack, flags & ~CLONE_VM, argument, descriptor, nullptr, nullptr);
}
