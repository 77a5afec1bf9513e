// What the tiles of a sort belong to: the whole input, or long segments that are each sorted alone.
// Those are either rows of equal length, or are listed by an earlier kernel: see long_list.cl.

#define WHOLE_INPUT (PIECES == 0)
#define LONG_ROWS (PIECES == 1)
#define LISTED_SEGMENTS (PIECES == 2)

// A tile's place in what it is a piece of. The tiles of a segment are consecutive.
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

// Its elements, as indices into the whole input.
IMPEL_FN tile_span span_of_piece(const params *p, piece own)
{
    tile_span span = span_of(p, own.tile, own.length);
    span.first += own.begin;
    return span;
}

// Gives each listed segment its tiles. The launch has `groups` groups.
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
