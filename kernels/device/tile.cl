// Faults, lengths, and where a work-item's elements lie in a tile.
//
// Each sub-group has a stretch of the tile, cut into ROWS rows, and a row has one pack for each
// lane. So a row is one coalesced access, and elements are in order by sub-group, row, lane and
// place in the pack. With one lane, a work-item simply has ITEMS adjacent elements.

// As impel_fault on the host.
#define FAULT_COUNT 1
#define FAULT_OUTPUT 2
#define FAULT_INDEX 3

IMPEL_FN void raise(const params *p, u32 fault)
{
    *p->fault = fault;
}

IMPEL_FN u64 checked_count(const params *p, u64 count, u64 capacity)
{
    if (count > capacity && impel_thread() == 0 && impel_group() == 0)
        raise(p, FAULT_COUNT);
    return min64(count, capacity);
}

// Ends a kernel that has barriers and can also return early. Without it, PoCL may send the whole
// group down the branch that its first work-item takes after the last barrier.
IMPEL_FN void end_tile(void)
{
#if LANES == 1
    impel_barrier();
#endif
}

typedef struct {
    u64 first;
    u32 count; // 0 past the end
    bool wide; // whole, and aligned for packs
} tile_span;

IMPEL_FN tile_span span_of(const params *p, u64 tile, u64 length)
{
    tile_span span;
    span.first = tile * TILE;
    span.count = (u32)min64(length - min64(length, span.first), TILE);
    span.wide = span.count == TILE && p->aligned;
    return span;
}

// The offset in the tile of the work-item's element `item`.
IMPEL_FN u32 offset_of_item(u32 item)
{
    return (subgroup() * ROWS * LANES + lane()) * PACK + item / PACK * LANES * PACK + item % PACK;
}

// Its index, or the last one if it is past the end. Operators need no identity that way, and still
// see only values from the input.
IMPEL_FN u64 index_of_item(tile_span span, u32 item)
{
    return span.first + min32(offset_of_item(item), span.count - 1);
}
