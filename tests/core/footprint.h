// How much memory this process holds, by several measures.
#ifndef TESTS_CORE_FOOTPRINT_H
#define TESTS_CORE_FOOTPRINT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum measure {
    MEASURE_HEAP,
    MEASURE_RESIDENT,
    MEASURE_POOL,
    MEASURE_CARD, // what NVIDIA's driver charges to this process, whoever else uses the card
    MEASURE_COUNT,
} measure;

typedef struct footprint {
    uint64_t kib[MEASURE_COUNT];
} footprint;

footprint footprint_now(void);

// Prints each measure, and returns whether none has grown by more than its noise.
bool footprint_is_flat(footprint before, footprint after);

#endif
