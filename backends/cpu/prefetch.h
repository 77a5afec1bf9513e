// Fetching data that is in no cache, ahead of its use. A core can wait for only so many cache lines
// at once. So traffic with memory overlaps with work only if the two alternate in small steps,
// which are called sips.
#ifndef BACKENDS_CPU_PREFETCH_H
#define BACKENDS_CPU_PREFETCH_H

#include "backends/cpu/machine.h"

// Data of more bytes than this is taken to be in no cache, and to stay in none.
#define CPU_UNCACHED_BYTES (8 << 20)

// How many bytes ahead of its own reads and writes a loop prefetches, if it has no next tile to aim
// for.
#define CPU_FETCHED_AHEAD 4096

// The memory need not exist. Most cores can wait for more lines at their L2 cache than at their L1,
// so lines are usually fetched only as far as L2.
static inline void cpu_prefetch(const void *memory, uint64_t bytes)
{
    if (cpu_machine_fetches_deeply) {
        for (uint64_t at = 0; at < bytes; at += CPU_LINE_BYTES)
            __builtin_prefetch((const void *)((uintptr_t)memory + at), 0, 3);
        return;
    }
    for (uint64_t at = 0; at < bytes; at += CPU_LINE_BYTES)
        __builtin_prefetch((const void *)((uintptr_t)memory + at), 0, 2);
}

// How many times longer a sip is on a processor that prefetches into L1.
#define CPU_LONG_SIP_FACTOR 4

// How long a sip is on this processor, if it is `usual` on most. Longer sips need fewer calls.
static inline uint64_t cpu_sip_length(uint64_t usual)
{
    return cpu_machine_fetches_deeply ? CPU_LONG_SIP_FACTOR * usual : usual;
}

// For a loop that has done `done` of its `count` elements: gives the length of the next sip, which
// is at most `most`, and prefetches the matching elements of `ahead`. If `ahead` is NULL there is
// nothing to fetch, so the sip takes all that are left.
static inline uint64_t cpu_sip(const char *ahead, uint64_t size, uint64_t done, uint64_t count,
                               uint64_t most)
{
    if (!ahead)
        return count - done;
    const uint64_t taken = min_u64(most, count - done);
    cpu_prefetch((const void *)((uintptr_t)ahead + done * size), taken * size);
    return taken;
}

#endif
