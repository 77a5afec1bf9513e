// Reference counts that several threads share.
#ifndef BASE_REFERENCES_H
#define BASE_REFERENCES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// Drops one reference, and returns whether it was the last. Only the holder of the last reference
// could add another, so a count of 1 needs no atomic subtraction. That saves a small call several
// of them.
static inline bool drop_reference(_Atomic uint32_t *count)
{
    return atomic_load_explicit(count, memory_order_acquire) == 1 || --*count == 0;
}

#endif
