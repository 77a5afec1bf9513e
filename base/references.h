// Counted references that threads share.
#ifndef BASE_REFERENCES_H
#define BASE_REFERENCES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// Gives up one, and returns whether it was the last. Nobody can add to a count of 1 but its holder,
// so that case needs no atomic subtraction, of which a small call would otherwise make several.
static inline bool drop_reference(_Atomic uint32_t *count)
{
    return atomic_load_explicit(count, memory_order_acquire) == 1 || --*count == 0;
}

#endif
