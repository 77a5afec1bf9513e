// What the processor can do, and how much of the machine this process may use.
#ifndef BACKENDS_CPU_MACHINE_H
#define BACKENDS_CPU_MACHINE_H

#include "backends/cpu/base.h"

// Whether a core keeps up with long runs of prefetches into its L1 cache, as AMD's Zen 5 does.
// It is set once, by cpu_machine_identify.
extern bool cpu_machine_fetches_deeply;
void cpu_machine_identify(void);

// IMPEL_CPU_THREADS, or else what the affinity mask and the cgroup's quota allow.
impel_status cpu_machine_threads(uint32_t *threads);

// The instruction sets, as impel_feature bits.
uint32_t cpu_machine_features(void);

// The instruction set level of the block loops that `features` allow.
uint32_t cpu_machine_level(uint32_t features);

uint64_t cpu_machine_memory(void);
void cpu_machine_name(char *name, size_t size);
void cpu_machine_architecture(char *architecture, size_t size);

#endif
