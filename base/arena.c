// Many small allocations that are released together.
#include "base/arena.h"

#include "base/report.h"
#include <string.h>

#define CHUNK_BYTES 2048

typedef struct arena_chunk {
    struct arena_chunk *next;
    _Alignas(16) char bytes[];
} arena_chunk;

void *arena_allocate(arena *from, size_t bytes)
{
    bytes = round_up(bytes ? bytes : 1, 16);
    if (bytes > from->left) {
        const size_t room = max_u64(bytes, CHUNK_BYTES);
        arena_chunk *const chunk = host_allocate(sizeof *chunk + room);
        if (!chunk)
            return NULL;
        chunk->next = from->chunks;
        *from = (arena){.chunks = chunk, .next = chunk->bytes, .left = room};
    }
    from->next += bytes;
    from->left -= bytes;
    return from->next - bytes;
}

char *arena_copy_text(arena *from, const char *text, size_t length)
{
    char *const copy = arena_allocate(from, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void arena_release(arena *from)
{
    while (from->chunks) {
        arena_chunk *const chunk = from->chunks;
        from->chunks = chunk->next;
        host_release(chunk);
    }
    *from = (arena){0};
}
