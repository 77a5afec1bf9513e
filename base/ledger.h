// A device's ledger is the state that the core shares with the generated kernels: its counters, and
// its caches of kernels, tile shapes and packs. It lasts as long as the process.
#ifndef BASE_LEDGER_H
#define BASE_LEDGER_H

#include <impel/backend.h>
#include <stdatomic.h>

#define COUNTER_COUNT (IMPEL_COUNTER_PACK_HITS + 1)

typedef struct ledger {
    _Atomic uint64_t counters[COUNTER_COUNT];
    struct kernel_table *kernels; // under LOCK_KERNELS
    _Atomic(struct shape_table *) shapes;
    _Atomic(const struct pack_choice *) packs;
    const char *no_compiler; // why its backend cannot compile, or NULL
} ledger;

static inline void ledger_count(ledger *kept, impel_counter counter)
{
    atomic_fetch_add_explicit(&kept->counters[counter], 1, memory_order_relaxed);
}

#endif
