// How much of the machine the system lets this process use. Where there is no limit on memory,
// or it cannot be read, the answer is UINT64_MAX.
#ifndef BASE_QUOTA_H
#define BASE_QUOTA_H

#include <stdint.h>

// By its affinity mask, and by the tightest limit of its cgroups and their ancestors. At least 1.
uint64_t quota_processors(void);

// By those cgroups alone. Both of these read several files.
uint64_t quota_cgroup_bytes(void);

// The lesser of RLIMIT_AS and RLIMIT_DATA.
uint64_t quota_rlimit_bytes(void);

#endif
