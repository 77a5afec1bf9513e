// HIP's compiler and PoCL each carry a copy of parts of LLVM and clang. If both also load the same
// libLLVM, as Debian's do, the second to arrive aborts the process.
//
// A namespace from dlmopen would hold them apart, but its second libc hands out the same
// thread-specific keys as the first. So the second arrival is tried in a child, and refused.
#ifndef BACKENDS_COMMON_CLASH_H
#define BACKENDS_COMMON_CLASH_H

#include <stdbool.h>

// Whether the process has loaded a library with `part` in its path.
bool is_loaded(const char *part);

// Whether `attempt` aborts or crashes when a child process runs it.
bool would_crash(void (*attempt)(void));

#endif
