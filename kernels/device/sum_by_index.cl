// Adds numbers into more bins than local memory holds, with atomic additions in device memory.
//
// Atomics on one address take turns, so two things keep a popular bin from getting many. A
// sub-group first adds up its values for the same bin. And each sub-group keeps its own sums for
// the bins that popular_bins.cl picks, which go to device memory only at the end.
//
// The sums in device memory have the type sum_t. For floats it is double: a device's atomics on
// floats may drop subnormal numbers, and a float that grows by one small term at a time would stop
// growing.

// Adding this changes no number. For floats it is -0, since 0 + -0 is 0.
#define NOTHING(T) (-(T)0)

typedef struct {
    input_t sums[SUBGROUPS * SLOTS];
    u32 owners[SLOTS];
    u32 claims[SLOTS];
} sums_shared;

IMPEL_FN bool is_nothing(sum_t sum)
{
    WORDS_OF(sum_t, u64) own = {{0}};
    WORDS_OF(sum_t, u64) nothing = {{0}};
    own.value = sum;
    nothing.value = NOTHING(sum_t);
    return own.words[0] == nothing.words[0];
}

IMPEL_FN void add_to_bin(const params *p, u32 bin, sum_t value)
{
#if SUMS_FLOATS
    impel_add_f64(p->sums + bin, value);
#elif SUM_BYTES == 8
    impel_add64(p->sums + bin, value);
#else
    impel_add32(p->sums + bin, value);
#endif
}

IMPEL_FN void add_tile(const params *p, IMPEL_LOCAL sums_shared *shared, tile_span span)
{
    bins_t bins[ITEMS];
    input_t values[ITEMS];
    bins_load(p, span, bins);
    input_load(p, span, values);
    UNROLLED (item, ITEMS) {
        const u32 bin = bins[item];
        const u32 slot = hashed_slot(bin);
        const bool counts = offset_of_item(item) < span.count && bin < (u32)p->bin_count;
        input_t value = values[item];
        const bool has_total = combine_peers(p, counts, bin, &value);
        IMPEL_LOCAL input_t *const own = &shared->sums[subgroup() * SLOTS + slot];
        if (has_total && shared->owners[slot] == bin)
            *own = combine(p, *own, value);
        else if (has_total)
            add_to_bin(p, bin, (sum_t)value);
        impel_subgroup_barrier();
    }
}

KERNEL(clear_sums)
{
    PARAMS(p);
    const u64 bin = (u64)impel_group() * GROUP + impel_thread();
    if (bin < p->bin_count)
        p->sums[bin] = NOTHING(sum_t);
}

// The launch has p->launch_value groups, which each loop over tiles.
KERNEL(add_to_sums)
{
    SHARED(sums_shared, shared);
    PARAMS(p);
    const u64 length = length_of(p);
    for (u32 slot = impel_thread(); slot < SUBGROUPS * SLOTS; slot += GROUP)
        shared->sums[slot] = NOTHING(input_t);
    choose_owners(p, shared->owners, shared->claims, length);
    IMPEL_ROLLED
    for (u64 tile = impel_group(); tile * TILE < length; tile += p->launch_value)
        add_tile(p, shared, span_of(p, tile, length));
    impel_barrier();

    // A slot whose owner is no bin has had nothing added to it.
    for (u32 slot = impel_thread(); slot < SLOTS; slot += GROUP) {
        sum_t sum = NOTHING(sum_t);
        for (u32 table = 0; table < SUBGROUPS; table++)
            sum += (sum_t)shared->sums[table * SLOTS + slot];
        if (!is_nothing(sum))
            add_to_bin(p, shared->owners[slot], sum);
    }
    end_tile();
}

KERNEL(deliver_sums)
{
    PARAMS(p);
    const u64 bin = (u64)impel_group() * GROUP + impel_thread();
    if (bin < p->bin_count) {
        const sum_t sum = p->sums[bin];
        const input_t initial = initial_at(p, 0);
        output_put(p, bin, is_nothing(sum) ? initial : combine(p, initial, (input_t)sum));
    }
}
