// What every kernel needs to work on tiles: raising faults, checking lengths, finding a work-item's
// elements, and prefetching. A tile is the TILE elements that a work-group handles at a time.
//
// Each sub-group has a contiguous part of the tile, cut into ROWS rows. A row has one pack, of PACK
// adjacent elements, for each lane. So a row is one coalesced access, and elements are in order by
// sub-group, row, lane and position in the pack. If LANES is 1, a work-item simply has ITEMS
// adjacent elements.

#define CACHE_LINE 128

// These must match impel_fault on the host.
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
    u32 count; // 0 if the tile is past the end of the input
    bool wide; // the tile is full, and its arrays are aligned for packs
} tile_span;

IMPEL_FN tile_span span_of(const params *p, u64 tile, u64 length)
{
    tile_span span;
    span.first = tile * TILE;
    span.count = (u32)min64(length - min64(length, span.first), TILE);
    span.wide = span.count == TILE && p->aligned;
    return span;
}

// Makes `span.wide` a compile-time constant. Call this inside a branch on `span.wide`, so that
// several loads share the one branch and the compiler can merge them.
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

// The input index of the work-item's element `item`, clamped to the tile's last element. A partial
// tile is thus padded with real input, so operators need no identity and see no made-up values.
IMPEL_FN u64 index_of_item(tile_span span, u32 item)
{
    return span.first + min32(offset_of_item(item), span.count - 1);
}

// If packs cannot be loaded or stored whole, lanes exchange elements by shuffles, so that each
// access of a sub-group still covers adjacent elements. This exchange is called a trade. It swaps
// the low bits of an element's item number with the high bits of its lane number.
#define TRADED (PACK < LANES ? PACK : LANES)
#define TRADE_STRIDE (LANES / TRADED)

// The offset in the tile of the element that the work-item holds as `item` after a trade. To end up
// with the usual order instead, load from this offset and then trade.
IMPEL_FN u32 traded_offset(u32 item)
{
    const u32 own =
        subgroup() * ITEMS * LANES + lane() % TRADE_STRIDE * PACK + lane() / TRADE_STRIDE;
    return own + item / PACK * LANES * PACK + item % TRADED * TRADE_STRIDE * PACK +
           item % PACK / TRADED * TRADED;
}

// Defines `void name(T *items)`, which does the trade. Trading twice restores the order. Both items
// are copied before one is selected. Otherwise the compiler may select between their addresses,
// which moves the array out of registers.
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

// Prefetches a full tile into the cache that all groups share. `size` is the bytes of an element.
IMPEL_FN void prefetch_tile(IMPEL_GLOBAL const char *elements, u32 size, u64 tile, u64 length)
{
    if (AHEAD_BYTES == 0 || (tile + 1) * TILE > length)
        return;
    IMPEL_ROLLED
    for (u32 at = impel_thread() * CACHE_LINE; at < TILE * size; at += GROUP * CACHE_LINE)
        impel_prefetch(elements + tile * TILE * size + at);
}

// Prefetches the tile AHEAD_BYTES further on, which a later group will load. That keeps memory busy
// while groups wait for each other, and the later group finds its data in the cache.
IMPEL_FN void prefetch_ahead(IMPEL_GLOBAL const char *elements, u32 size, u64 tile, u64 length)
{
    prefetch_tile(elements, size, tile + AHEAD_BYTES / (TILE * size), length);
}

// Does prefetch_ahead for every array that tiles read.
#define prefetch_inputs(p, tile, length) prefetch_memory(p, tile, AHEAD_BYTES, length)

// Prefetches the group's next tile, in a kernel whose p->launch_value groups each loop over tiles
// and never wait for each other. Their own loads keep memory busy, so only THIN tiles need this.
#define prefetch_next_turn(p, tile, length) \
    (THIN ? prefetch_memory(p, (tile) + (p)->launch_value, 0, length) : (void)0)
