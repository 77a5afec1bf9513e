// Plans a split from a sample of its keys.
#ifndef BACKENDS_CPU_RADIX_SAMPLE_H
#define BACKENDS_CPU_RADIX_SAMPLE_H

#include "backends/cpu/sorting/radix_pass.h"

// Some of the bits in which the ranks of `count` keys differ; most likely the highest.
uint64_t cpu_sample_varying(const cpu_ranking *ranking, const void *keys, uint64_t count);

uint64_t cpu_bucket_table_bytes(uint32_t bits);

// Sets how the pass makes up to 2^bits buckets from the `varying` bits. For skewed keys, as floats
// nearly always are, it fills `table` to group the values of a longer digit into even buckets.
void cpu_choose_buckets(cpu_radix_pass *pass, uint64_t count, uint64_t varying, uint32_t bits,
                        uint16_t *table);

#endif
