// A model's functions may call themselves a million deep, which takes more than the usual stack.
#pragma once

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>

namespace probity {

inline const bool has_largest_stack = [] {
    rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) != 0)
        return false;
    stack.rlim_cur = stack.rlim_max;
    return setrlimit(RLIMIT_STACK, &stack) == 0;
}();

} // namespace probity
#endif
