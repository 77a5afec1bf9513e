// Faults, lengths, and where a work-item's elements lie in a tile.
//
// Each sub-group has a stretch of the tile, cut into ROWS rows, and a row has one pack for each
// lane. So a row is one coalesced access, and elements are in order by sub-group, row, lane and
// place in the pack. With one lane, a work-item simply has ITEMS adjacent elements.

#define CACHE_LINE 128

// As impel_fault on the host.
#define FAULT_COUNT 1
#define FAULT_OUTPUT 2
#define FAULT_INDEX 3
#define FAULT_ORDER 4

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

// The last statement of every kernel that has barriers. Every path must reach it, so such a kernel
// skips work with `if` and never returns early. Otherwise PoCL may send the whole group down the
// branch that its first work-item takes. The test `barriers` checks this.
IMPEL_FN void end_tile(void)
{
#if LANES == 1
    impel_barrier();
#endif
}

// A flag for each of a work-item's elements. An array of bool would take a register for each.
#if ITEMS > 32
typedef u64 item_flags;
#define count_flags popcount64
#else
typedef u32 item_flags;
#define count_flags impel_popcount32
#endif

IMPEL_FN bool flag_of(item_flags flags, u32 item)
{
    return flags & (item_flags)1 << item;
}

IMPEL_FN u32 count_in_row(item_flags flags, u32 row)
{
    return count_flags(flags & (~(item_flags)0 >> (8 * sizeof flags - PACK)) << row * PACK);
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

// For a branch on `span.wide`, so that several loads share it and the compiler can merge them.
IMPEL_FN tile_span known_as(tile_span span, bool wide)
{
    span.wide = wide;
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

// Where packs cannot be moved whole, lanes trade elements, so that each access of a sub-group still
// covers adjacent ones. The trade swaps the low bits of an item with the high bits of a lane.
#define TRADED (PACK < LANES ? PACK : LANES)
#define TRADE_STRIDE (LANES / TRADED)

// The offset of what the work-item has as `item` after the trade, or must load before it.
IMPEL_FN u32 traded_offset(u32 item)
{
    const u32 own =
        subgroup() * ITEMS * LANES + lane() % TRADE_STRIDE * PACK + lane() / TRADE_STRIDE;
    return own + item / PACK * LANES * PACK + item % TRADED * TRADE_STRIDE * PACK +
           item % PACK / TRADED * TRADED;
}

// Defines `void name(T *items)`, which is its own inverse. Both items are copied before the choice,
// or the compiler may choose between their addresses, and move the array out of registers.
#define DEFINE_TRADE(name, shuffle, T)                                                  \
    DEFINE_SHUFFLE(shuffle, T)                                                          \
    IMPEL_FN void name(T *items)                                                        \
    {                                                                                   \
        IMPEL_UNROLL                                                                    \
        for (u32 bit = 1; bit < TRADED; bit *= 2) {                                     \
            const bool upper = lane() & bit * TRADE_STRIDE;                             \
            UNROLLED (pair, ITEMS / 2) {                                                \
                const u32 at = pair / bit * 2 * bit + pair % bit;                       \
                const T low = items[at];                                                \
                const T high = items[at + bit];                                         \
                const T got = shuffle(upper ? low : high, lane() ^ bit * TRADE_STRIDE); \
                items[at] = upper ? got : low;                                          \
                items[at + bit] = upper ? high : got;                                   \
            }                                                                           \
        }                                                                               \
    }

// Asks for a whole tile to be brought into the shared cache.
IMPEL_FN void prefetch_tile(IMPEL_GLOBAL const char *elements, u32 size, u64 tile, u64 length)
{
    if (AHEAD_BYTES == 0 || (tile + 1) * TILE > length)
        return;
    for (u32 at = impel_thread() * CACHE_LINE; at < TILE * size; at += GROUP * CACHE_LINE)
        impel_prefetch(elements + tile * TILE * size + at);
}

// The same for a later group's tile. Memory then works ahead while groups wait for each other, and
// their own loads find the data in the cache.
IMPEL_FN void prefetch_ahead(IMPEL_GLOBAL const char *elements, u32 size, u64 tile, u64 length)
{
    prefetch_tile(elements, size, tile + AHEAD_BYTES / (TILE * size), length);
}

// That, for all the memory that tiles read.
#define prefetch_inputs(p, tile, length) prefetch_memory(p, tile, AHEAD_BYTES, length)

// Tiles that do not wait keep memory busy by their own loads, unless they are THIN. This is for a
// group that takes turns over such tiles with `launch_value` - 1 others.
#define prefetch_next_turn(p, tile, length) \
    (THIN ? prefetch_memory(p, (tile) + (p)->launch_value, 0, length) : (void)0)
