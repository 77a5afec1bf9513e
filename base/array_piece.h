// No kind of view can reach into a struct's array field, so an operator reads such a field in
// pieces. A piece is one element of the array, or several small integers packed into one word, the
// first in the highest bits. The algorithms apply the operator, and the CPU backend recognises it
// by the address of its loops.
#ifndef BASE_ARRAY_PIECE_H
#define BASE_ARRAY_PIECE_H

#include <impel/operator.h>

// Which bytes of each struct a piece is made from.
IMPEL_STRUCT(piece_place, (uint16_t, stride), (uint16_t, offset), (uint16_t, element_bytes),
             (uint8_t, packed_count), // integers in the piece; 0 for one unchanged element
             (bool, is_signed));

static inline uint32_t packed_bytes(piece_place place)
{
    return place.packed_count * place.element_bytes <= (int)sizeof(uint32_t) ? sizeof(uint32_t)
                                                                             : sizeof(uint64_t);
}

// The operator's loops for the host. Its parameters are the struct, and a captured piece_place.
extern const impel_loops array_piece_loops;

#endif
