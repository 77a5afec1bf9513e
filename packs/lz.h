// The compression of a pack's binaries. It is Impel's own, since the library needs only libc.
//
// Compressed data is a series of steps. Each has a count and that many plain bytes. Unless the data
// ends there, a distance and a length follow, which repeat earlier output. Numbers take 7 bits a
// byte, the lowest first, and all but their last byte have the top bit set.
#ifndef PACKS_LZ_H
#define PACKS_LZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The room that lz_compress needs.
static inline size_t lz_bound(size_t bytes)
{
    return 2 * bytes + 16;
}

// Returns the compressed size, or 0 if memory ran out. `bytes` is below 2^32.
size_t lz_compress(const uint8_t *from, size_t bytes, uint8_t *to);

// False unless the data is sound, and gives exactly `bytes`.
bool lz_expand(const uint8_t *from, size_t stored_bytes, uint8_t *to, size_t bytes);

#endif
