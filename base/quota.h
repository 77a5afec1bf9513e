// How much of the machine the system lets this process use. Where there is no limit, or it cannot
// be read, each of these gives UINT64_MAX.
#ifndef BASE_QUOTA_H
#define BASE_QUOTA_H

#include <stdint.h>

// The tightest limits of the process's cgroups and their ancestors. These read several files.
uint64_t quota_cgroup_processors(void);
uint64_t quota_cgroup_bytes(void);

// The lesser of RLIMIT_AS and RLIMIT_DATA.
uint64_t quota_rlimit_bytes(void);

#endif
