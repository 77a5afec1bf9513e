// How much of the machine the system lets this process use, which in a container may be far less
// than the machine has. The memory functions return UINT64_MAX if there is no limit, or it cannot
// be read.
#ifndef BASE_QUOTA_H
#define BASE_QUOTA_H

#include <stdint.h>

// The number of processors allowed by the affinity mask, and by the tightest limit of the process's
// cgroups and their ancestors. It is at least 1.
uint64_t quota_processors(void);

// The memory that those cgroups allow. Like quota_processors, this reads several files.
uint64_t quota_cgroup_bytes(void);

// The lesser of RLIMIT_AS and RLIMIT_DATA.
uint64_t quota_rlimit_bytes(void);

#endif
