// The operator that reads a piece of an array field, which no kind of view can reach. The
// algorithms apply it, and the CPU backend recognises it by its loops.
#ifndef BASE_ARRAY_PIECE_H
#define BASE_ARRAY_PIECE_H

#include <impel/operator.h>

// Which bytes of each struct a piece is made from.
IMPEL_STRUCT(piece_place, (uint16_t, stride), (uint16_t, offset), (uint16_t, element_bytes),
             (uint8_t, packed_count), // of integers in the piece; 0 if it is one element as it is
             (bool, is_signed));

static inline uint32_t packed_bytes(piece_place place)
{
    return place.packed_count * place.element_bytes <= (int)sizeof(uint32_t) ? sizeof(uint32_t)
                                                                             : sizeof(uint64_t);
}

// Its parameters are the struct, and a captured piece_place.
extern const impel_loops array_piece_loops;

#endif
