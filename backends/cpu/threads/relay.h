// Lets the tiles of a parallel loop take turns, in order, at a running total. That makes scans and
// selections single passes over memory, with no state for each tile.
#ifndef BACKENDS_CPU_RELAY_H
#define BACKENDS_CPU_RELAY_H

#include "backends/cpu/base.h"

#include <stdatomic.h>

// Zeroed, it is tile 0's turn.
typedef struct cpu_relay {
    _Alignas(CPU_LINE_BYTES) atomic_uint turn;
    atomic_uint sleepers;
    uint64_t count; // for whoever has the turn
} cpu_relay;

void cpu_relay_wait(cpu_relay *relay, uint64_t tile);
void cpu_relay_pass(cpu_relay *relay, uint64_t tile);

// Takes a turn to add to the count, and returns what that was before.
uint64_t cpu_relay_add(cpu_relay *relay, uint64_t tile, uint64_t count);

#endif
