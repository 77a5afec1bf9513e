// Counts the digits for all the passes of radix_sweep.cl, in one read of the keys. The counts tell
// each pass where a digit's keys start in its output, and which passes can be skipped.

#if WIDE_COUNTS
#define add_count impel_add64
#else
#define add_count impel_add32
#endif

// The digit counts of one segment, and which passes have more than one digit value. radix_clear
// zeroes them. Only the first segment's tickets are used.
typedef struct {
    state_t counts[MOST_PASSES][DIGITS];
    u32 tickets[MOST_PASSES];
    u32 varies[MOST_PASSES];
} summary;

typedef struct {
    u32 counts[MOST_PASSES][DIGITS];
} count_shared;

IMPEL_FN IMPEL_GLOBAL summary *summary_of(const params *p, u32 segment)
{
    return (IMPEL_GLOBAL summary *)p->summary + segment;
}

// The launch has p->launch_value groups.
KERNEL(radix_clear)
{
    PARAMS(p);
    const u32 segments = long_segment_count(p);
    const u64 count = (u64)(segments + (segments == 0)) * (sizeof(summary) / sizeof(u32));
    for (u64 at = impel_group() * GROUP + impel_thread(); at < count; at += p->launch_value * GROUP)
        p->summary[at] = 0;
    list_pieces(p, (u32)p->launch_value);
#if SKIPS_LOW_DIGITS
    if (impel_thread() < sizeof(leading) / sizeof(u32))
        p->leading[impel_thread()] = 0;
#endif
}

IMPEL_FN void count_tile(const params *p, IMPEL_LOCAL count_shared *shared, tile_span span,
                         u32 first_pass)
{
    bits_t keys[ITEMS];
    value_t values[ITEMS];
    load_keys(p, buffers_after(p, 0), span, keys, values);
    for (u32 pass = first_pass; pass < p->passes; pass++) {
        const digit_place place = place_of(p, pass);
        EACH_KEY (item, span)
            impel_local_add32(&shared->counts[pass][digit_of(place, keys[item])], 1U);
        if (span.count < TILE && impel_thread() == 0)
            impel_local_add32(&shared->counts[pass][place.mask],
                              span.count - rows_of(span) * GROUP);
    }
}

// Adds the group's digit counts to those of the segment, and zeroes the group's. Starts and ends
// with a barrier.
IMPEL_FN void hand_in_counts(const params *p, IMPEL_LOCAL count_shared *shared, piece own)
{
    const u32 digit = impel_thread();
    impel_barrier();
    for (u32 pass = 0; pass < p->passes && digit < DIGITS; pass++) {
        const u32 count = shared->counts[pass][digit];
        if (count == 0)
            continue;
        shared->counts[pass][digit] = 0;
        add_count(&summary_of(p, own.segment)->counts[pass][digit], (state_t)count);
        if (digit != digit_of(place_of(p, pass), key_at(p, own.begin)))
            impel_store32(&summary_of(p, own.segment)->varies[pass], 1U);
    }
    impel_barrier();
}

// Counts the digits for all the passes. Memory is fastest if groups take interleaved tiles. With
// segments, each group takes consecutive tiles instead, so that it meets few segments.
KERNEL(radix_count)
{
    SHARED(count_shared, shared);
    PARAMS(p);
    const u64 tiles = piece_count(p);
    const u32 first_pass = first_pass_of(p);
    const u32 digit = impel_thread();
    for (u32 pass = 0; pass < MOST_PASSES && digit < DIGITS; pass++)
        shared->counts[pass][digit] = 0;
    impel_barrier();
    const u32 stride = WHOLE_INPUT ? (u32)p->sweepers : 1;
    const u32 first = WHOLE_INPUT ? impel_group() : (u32)(tiles * impel_group() / p->sweepers);
    const u32 end = (u32)(WHOLE_INPUT ? tiles : tiles * (impel_group() + 1) / p->sweepers);
    for (u32 tile = first; tile < end; tile += stride) {
        const piece own = piece_of(p, tile);
        count_tile(p, shared, span_of_piece(p, own), first_pass);
        if (digit < DIGITS)
            p->states[(u64)tile * DIGITS + digit] = 0;
        if (!WHOLE_INPUT && (tile + 1 == end || (own.tile + 1UL) * TILE >= own.length))
            hand_in_counts(p, shared, own);
    }
    if (WHOLE_INPUT && first < end)
        hand_in_counts(p, shared, piece_of(p, first));
    end_tile();
}
