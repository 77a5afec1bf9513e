// Combines values into bins, with any commutative operator.
//
// A group keeps several tables of bins in local memory. With few bins, each work-item has its own
// table. Otherwise each sub-group has one, and lanes that hit the same bin update it one after
// another. An operator has no known identity, so each bin also has a count, which says whether it
// holds a value yet.

#define SLOTS (1U << BIN_BITS)
#define TABLES (OWN_TABLES ? GROUP : SUBGROUPS)

// A work-item's own table only needs a flag.
#if OWN_TABLES
typedef u8 tally;
#else
typedef u32 tally;
#endif

typedef struct {
    input_t totals[TABLES * SLOTS];
    tally counts[TABLES * SLOTS];
} bins_shared;

typedef struct {
    input_t value;
    u32 exists;
    IMPEL_LAST_MEMBER
} partial;

// With OWN_TABLES the tables are interleaved, so that work-items use different banks of local
// memory whichever bins they hit.
IMPEL_FN u32 slot_of(u32 table, u32 bin)
{
    return OWN_TABLES ? bin * TABLES + table : table * SLOTS + bin;
}

IMPEL_FN void add_to_slot(const params *p, IMPEL_LOCAL bins_shared *shared, u32 slot,
                          bool is_filled, input_t value)
{
    const input_t before = shared->totals[slot];
    shared->totals[slot] = is_filled ? combine(p, before, value) : value;
}

#if OWN_TABLES

IMPEL_FN void add_value(const params *p, IMPEL_LOCAL bins_shared *shared, bool counts, u32 bin,
                        input_t value)
{
    const u32 slot = slot_of(impel_thread(), bin);
    if (!counts)
        return;
    const bool is_filled = shared->counts[slot] != 0;
    add_to_slot(p, shared, slot, is_filled, value);
    if (!is_filled)
        shared->counts[slot] = 1;
}

#else

// With more lanes than this on one bin, combining their values first is faster than taking turns.
#define MOST_TURNS 4

// Each lane increments its bin's count atomically, and the result tells it in which turn to update
// the bin.
IMPEL_FN void add_value(const params *p, IMPEL_LOCAL bins_shared *shared, bool counts, u32 bin,
                        input_t value)
{
    const u32 slot = slot_of(subgroup(), bin % SLOTS);
    const u32 before = shared->counts[slot];
    impel_subgroup_barrier();
    u32 turns = counts ? impel_local_add32(&shared->counts[slot], 1U) - before + 1 : 0;
    if (impel_ballot(turns > MOST_TURNS))
        turns = combine_peers(p, counts, bin, &value);
    if (turns == 1)
        add_to_slot(p, shared, slot, before != 0, value);
    impel_subgroup_barrier();
    for (u32 turn = 2; impel_ballot(turn <= turns); turn++) {
        if (turn == turns)
            add_to_slot(p, shared, slot, true, value);
        impel_subgroup_barrier();
    }
}

#endif

IMPEL_FN void add_tile(const params *p, IMPEL_LOCAL bins_shared *shared, tile_span span)
{
    bins_t bins[ITEMS];
    input_t values[ITEMS];
    bins_load(p, span, bins);
    input_load(p, span, values);
    UNROLLED (item, ITEMS)
        add_value(p, shared, offset_of_item(item) < span.count && bins[item] < (u32)p->bin_count,
                  bins[item], values[item]);
}

IMPEL_FN partial with_value(const params *p, partial total, input_t value)
{
    total.value = total.exists ? combine(p, total.value, value) : value;
    total.exists = true;
    return total;
}

IMPEL_FN IMPEL_GLOBAL partial *partials_of(const params *p, u32 bin)
{
    return (IMPEL_GLOBAL partial *)p->partials + bin * p->fillers;
}

KERNEL(fill_bins)
{
    SHARED(bins_shared, shared);
    PARAMS(p);
    const u64 length = length_of(p);
    for (u32 slot = impel_thread(); slot < TABLES * SLOTS; slot += GROUP)
        shared->counts[slot] = 0;
    impel_barrier();
    IMPEL_ROLLED
    for (u64 tile = impel_group(); tile * TILE < length; tile += p->fillers) {
        prefetch_inputs(p, tile + p->fillers, length);
        add_tile(p, shared, span_of(p, tile, length));
    }
    impel_barrier();

    for (u32 bin = impel_thread(); bin < p->bin_count; bin += GROUP) {
        ZEROED(partial, total);
        for (u32 i = 0; i < TABLES; i++) {
            const u32 slot = slot_of((i + (OWN_TABLES ? bin : 0)) % TABLES, bin);
            if (shared->counts[slot] != 0)
                total = with_value(p, total, shared->totals[slot]);
        }
        partials_of(p, bin)[impel_group()] = total;
    }
    end_tile();
}

// Each sub-group combines all the groups' partial results for one bin.
KERNEL(join_bins)
{
    PARAMS(p);
    const u32 bin = impel_group() * SUBGROUPS + subgroup();
    ZEROED(partial, total);
    for (u32 group = lane(); bin < p->bin_count && group < p->fillers; group += LANES) {
        const partial part = partials_of(p, bin)[group];
        if (part.exists)
            total = with_value(p, total, part.value);
    }
    for (u32 distance = LANES / 2; distance > 0; distance /= 2) {
        const lane_mask filled = vote(total.exists != 0);
        const input_t other = shuffle_input(total.value, lane() ^ distance);
        if (lane() < distance && (filled >> (lane() + distance) & 1))
            total = with_value(p, total, other);
    }
    if (bin < p->bin_count && lane() == 0)
        output_put(p, bin,
                   total.exists ? combine(p, initial_at(p, 0), total.value) : initial_at(p, 0));
}
