// An arena serves many small allocations from a few large chunks, and releases them all together.
// That is faster than malloc, and its users need not track what they allocate.
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/arithmetic.h"
#include <stddef.h>

// All zeros is an empty arena.
typedef struct arena {
    struct arena_chunk *chunks;
    struct arena_chunk *unused;
    char *next;
    size_t left;
} arena;

// The two halves of arena_allocate, which is inline because each call of the library uses it dozens
// of times.
void *arena_allocate_in_any_chunk(arena *from, size_t bytes);

static inline void *arena_cut(arena *from, size_t bytes)
{
    from->next += bytes;
    from->left -= bytes;
    return from->next - bytes;
}

// Returns zeroed memory that is aligned to 16 bytes; or NULL, with the error message set.
static inline void *arena_allocate(arena *from, size_t bytes)
{
    // What is left of a chunk is a multiple of 16 bytes, so rounding up cannot pass its end.
    return bytes > 0 && bytes <= from->left ? arena_cut(from, round_up(bytes, 16))
                                            : arena_allocate_in_any_chunk(from, bytes);
}

char *arena_copy_text(arena *from, const char *text, size_t length);
void arena_release(arena *from);

// arena_recycle is like arena_release, but saves the chunks. The next call of arena_recycled
// returns an empty arena that uses them, and so need not allocate any.
void arena_recycle(arena done);
arena arena_recycled(void);

#endif
