// Finds where runs of equal keys start, for reduce-by-key and scan by key.

// Returns a flag for each of the work-item's keys that starts a run. Keys past the end start none.
IMPEL_FN item_flags starts_of_runs(const params *p, tile_span span, const keys_t *keys)
{
    item_flags starts = 0;
    UNROLLED (row, ROWS) {
        const u64 first = span.wide ? span.first + offset_of_item(0) + row * LANES * PACK
                                    : index_of_item(span, row * PACK);
        keys_t previous = keys_at(p, first - ((row > 0 && span.wide) || first > 0));
        UNROLLED (k, PACK) {
            const u32 item = row * PACK + k;
            const bool is_start = (span.wide || offset_of_item(item) < span.count) &&
                                  ((item == 0 && offset_of_item(0) + span.first == 0) ||
                                   !equal(p, previous, keys[item]));
            starts |= (item_flags)is_start << item;
            previous = keys[item];
        }
    }
    return starts;
}

// window_scan.cl reads the starts of runs through this type and function.
typedef item_flags start_marks;

IMPEL_FN u32 starts_in_pack(start_marks starts, u32 row)
{
    return (u32)(starts >> row * PACK & ~(item_flags)0 >> (8 * sizeof starts - PACK));
}
