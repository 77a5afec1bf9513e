// Many small allocations that are released together.
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

// All zeros is an empty arena.
typedef struct arena {
    struct arena_chunk *chunks;
    char *next;
    size_t left;
} arena;

// Zeroed and aligned to 16 bytes; or NULL, with the message set.
void *arena_allocate(arena *from, size_t bytes);
char *arena_copy_text(arena *from, const char *text, size_t length);
void arena_release(arena *from);

#endif
