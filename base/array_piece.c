// The host's loop for the operator of base/array_piece.h. Devices compile the text that
// algorithms/lowering/arrays.c writes, which must give the same results.
#include "base/array_piece.h"

#include <string.h>

static uint64_t packed_at(piece_place place, const char *elements)
{
    uint64_t word = 0;
    if (place.element_bytes == 1 && place.packed_count == sizeof word && !place.is_signed) {
        memcpy(&word, elements, sizeof word);
        return __builtin_bswap64(word);
    }
    const uint32_t bits = 8U * place.element_bytes;
    for (uint32_t i = 0; i < place.packed_count; i++) {
        uint64_t element = 0;
        for (uint32_t byte = 0; byte < place.element_bytes; byte++)
            element |= (uint64_t)(uint8_t)*elements++ << 8 * byte;
        word = word << bits | (element ^ (uint64_t)place.is_signed << (bits - 1));
    }
    return word;
}

static void read_pieces(const void *const *captures, uint64_t count, const void *const *arguments,
                        void *results)
{
    const piece_place place = *(const piece_place *)captures[0];
    for (uint64_t i = 0; i < count; i++) {
        const char *from = (const char *)arguments[0] + i * place.stride + place.offset;
        if (place.packed_count == 0)
            memmove((char *)results + i * place.element_bytes, from, place.element_bytes);
        else if (packed_bytes(place) == sizeof(uint32_t))
            ((uint32_t *)results)[i] = (uint32_t)packed_at(place, from);
        else
            ((uint64_t *)results)[i] = packed_at(place, from);
    }
}

const impel_loops array_piece_loops = {.map = read_pieces};
