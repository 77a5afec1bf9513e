// Compresses by repeating earlier bytes, and expands again.
#include "packs/lz.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_REPEAT = 5,
    HASH_BITS = 16,
    MOST_TRIES = 64, // earlier places with the same hash, for each place
};

typedef struct repeat {
    size_t distance;
    size_t length;
} repeat;

// Chains of places whose next bytes have the same hash. A place is stored plus one.
typedef struct history {
    uint32_t latest[1 << HASH_BITS];
    uint32_t earlier[];
} history;

static uint8_t *put_number(uint8_t *to, size_t number)
{
    for (; number >= 0x80; number >>= 7)
        *to++ = (uint8_t)(number | 0x80);
    *to++ = (uint8_t)number;
    return to;
}

static uint8_t *put_plain(uint8_t *to, const uint8_t *from, size_t count)
{
    return (uint8_t *)memcpy(put_number(to, count), from, count) + count;
}

static void remember(history *seen, const uint8_t *from, size_t at)
{
    uint32_t word = 0;
    memcpy(&word, from + at, sizeof word);
    uint32_t *const latest = &seen->latest[word * UINT32_C(2654435761) >> (32 - HASH_BITS)];
    seen->earlier[at] = *latest;
    *latest = (uint32_t)at + 1;
}

static repeat longest_repeat(const history *seen, const uint8_t *from, size_t at, size_t bytes)
{
    repeat best = {0, 0};
    uint32_t place = seen->earlier[at];
    for (uint32_t tries = 0; place > 0 && tries < MOST_TRIES; tries++) {
        size_t length = 0;
        while (at + length < bytes && from[place - 1 + length] == from[at + length])
            length++;
        if (length > best.length)
            best = (repeat){at + 1 - place, length};
        place = seen->earlier[place - 1];
    }
    return best;
}

size_t lz_compress(const uint8_t *from, size_t bytes, uint8_t *to)
{
    history *const seen = calloc(1, sizeof *seen + bytes * sizeof *seen->earlier);
    if (!seen)
        return 0;
    uint8_t *end = to;
    size_t written = 0;
    for (size_t at = 0; at + SHORTEST_REPEAT <= bytes; at++) {
        remember(seen, from, at);
        const repeat found = at < written ? (repeat){0, 0} : longest_repeat(seen, from, at, bytes);
        if (found.length < SHORTEST_REPEAT)
            continue;
        end = put_plain(end, from + written, at - written);
        end = put_number(put_number(end, found.distance), found.length);
        written = at + found.length;
    }
    free(seen);
    return (size_t)(put_plain(end, from + written, bytes - written) - to);
}

// Gives SIZE_MAX for a number that is cut short or too long.
static size_t take_number(const uint8_t **at, const uint8_t *end)
{
    size_t number = 0;
    for (uint32_t shift = 0; *at < end && shift < 35; shift += 7) {
        const uint8_t byte = *(*at)++;
        number |= (size_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    return SIZE_MAX;
}

bool lz_expand(const uint8_t *from, size_t stored_bytes, uint8_t *to, size_t bytes)
{
    const uint8_t *const end = from + stored_bytes;
    for (size_t made = 0;;) {
        const size_t count = take_number(&from, end);
        if (count > (size_t)(end - from) || count > bytes - made)
            return false;
        memcpy(to + made, from, count);
        from += count;
        made += count;
        if (from == end)
            return made == bytes;
        const size_t distance = take_number(&from, end);
        const size_t length = take_number(&from, end);
        if (distance == 0 || distance > made || length > bytes - made)
            return false;
        for (const size_t stop = made + length; made < stop; made++)
            to[made] = to[made - distance];
    }
}
