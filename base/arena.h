// Many small allocations that are released together.
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

// All zeros is an empty arena.
typedef struct arena {
    struct arena_chunk *chunks;
    struct arena_chunk *unused;
    char *next;
    size_t left;
} arena;

// Zeroed and aligned to 16 bytes; or NULL, with the message set.
void *arena_allocate(arena *from, size_t bytes);
char *arena_copy_text(arena *from, const char *text, size_t length);
void arena_release(arena *from);

// Like arena_release, but the next arena_recycled gets its memory, and so need not allocate any.
void arena_recycle(arena done);
arena arena_recycled(void);

#endif
