// Maps tiles to the data that they sort, so that the same kernels can sort the whole input or many
// long segments, each separately. The segments are either rows of equal length, or were listed by
// an earlier kernel: see long_list.cl.

#define WHOLE_INPUT (PIECES == 0)
#define LONG_ROWS (PIECES == 1)
#define LISTED_SEGMENTS (PIECES == 2)

// A piece is one tile of a segment: the segment's start and length, the tile's number within it,
// and the segment's number. The whole input counts as one segment. A segment's tiles are
// consecutive.
typedef struct {
    u64 begin;
    u64 length;
    u32 tile;
    u32 segment;
} piece;

IMPEL_FN u32 long_segment_count(const params *p)
{
#if LISTED_SEGMENTS
    const u32 count = list_overflows(p) ? 1 : long_list_of(p)->count;
    return long_list_of(p)->is_faulty ? 0 : count;
#elif LONG_ROWS
    return (u32)p->row_count;
#else
    return 1;
#endif
}

IMPEL_FN u32 piece_count(const params *p)
{
#if LISTED_SEGMENTS
    return long_list_of(p)->tiles;
#elif LONG_ROWS
    return (u32)(p->row_count * p->row_tiles);
#else
    return (u32)divide_up(length_of(p), TILE);
#endif
}

IMPEL_FN piece piece_of(const params *p, u32 tile)
{
#if LISTED_SEGMENTS
    return ((IMPEL_GLOBAL const piece *)p->pieces)[tile];
#elif LONG_ROWS
    const u32 row = tile / (u32)p->row_tiles;
    const piece found = {p->first_offset + row * p->row_length, p->row_length,
                         tile - row * (u32)p->row_tiles, row};
    return found;
#else
    const piece found = {0, length_of(p), tile, 0};
    return found;
#endif
}

// The piece's elements, as indices into the whole input.
IMPEL_FN tile_span span_of_piece(const params *p, piece own)
{
    tile_span span = span_of(p, own.tile, own.length);
    span.first += own.begin;
    return span;
}

// Fills p->pieces with the tiles of every listed segment. The launch has `groups` groups.
IMPEL_FN void list_pieces(const params *p, u32 groups)
{
#if LISTED_SEGMENTS
    const u32 count = long_segment_count(p);
    for (u32 segment = impel_group() * GROUP + impel_thread(); segment < count;
         segment += groups * GROUP) {
        listed_segment listed = {0, length_of(p)};
        if (!list_overflows(p))
            listed = listed_segments_of(p)[segment];
        const u32 tiles = (u32)divide_up(listed.length, TILE);
        IMPEL_GLOBAL piece *const pieces =
            (IMPEL_GLOBAL piece *)p->pieces + impel_add32(&long_list_of(p)->tiles, tiles);
        for (piece each = {listed.begin, listed.length, 0, segment}; each.tile < tiles; each.tile++)
            pieces[each.tile] = each;
    }
#endif
}
