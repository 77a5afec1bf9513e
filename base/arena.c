// A bump allocator over a list of chunks. The process keeps the chunks of one finished arena, so
// that a series of calls does not allocate them again each time.
#include "base/arena.h"

#include "base/allocate.h"
#include <stdatomic.h>
#include <string.h>

#define CHUNK_BYTES 2048

typedef struct arena_chunk {
    struct arena_chunk *next;
    size_t room;
    _Alignas(16) char bytes[];
} arena_chunk;

static _Atomic(arena_chunk *) recycled;

static bool add_chunk(arena *to, size_t room)
{
    arena_chunk *chunk = room == CHUNK_BYTES ? to->unused : NULL;
    if (chunk) {
        to->unused = chunk->next;
        memset(chunk->bytes, 0, chunk->room);
    } else {
        chunk = host_allocate(sizeof *chunk + room);
    }
    if (!chunk)
        return false;
    chunk->next = to->chunks;
    chunk->room = room;
    *to = (arena){chunk, to->unused, chunk->bytes, room};
    return true;
}

void *arena_allocate_in_any_chunk(arena *from, size_t bytes)
{
    if (bytes > PTRDIFF_MAX)
        return host_allocate(bytes); // this fails; rounding up could wrap around
    bytes = round_up(bytes ? bytes : 1, 16);
    if (bytes > from->left && !add_chunk(from, max_u64(bytes, CHUNK_BYTES)))
        return NULL;
    return arena_cut(from, bytes);
}

char *arena_copy_text(arena *from, const char *text, size_t length)
{
    char *const copy = arena_allocate(from, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

static void release_chunks(arena_chunk *list)
{
    for (arena_chunk *next = NULL; list; list = next) {
        next = list->next;
        host_release(list);
    }
}

void arena_release(arena *from)
{
    release_chunks(from->chunks);
    release_chunks(from->unused);
    *from = (arena){0};
}

void arena_recycle(arena done)
{
    for (arena_chunk *each = done.chunks, *next = NULL; each; each = next) {
        next = each->next;
        each->next = done.unused;
        if (each->room == CHUNK_BYTES)
            done.unused = each;
        else
            host_release(each);
    }
    release_chunks(atomic_exchange(&recycled, done.unused));
}

arena arena_recycled(void)
{
    return (arena){.unused = atomic_exchange(&recycled, NULL)};
}
