// A chunked sort makes sorted runs in host memory, and then merges them all at once, in rounds.
//
// Each run is cut into blocks, and all the blocks are ordered by their first keys. A round admits
// the next few blocks in that order. The first key of the following block is the round's bound: no
// row outside the admitted blocks sorts before it. So the round takes from each run the rows that
// sort before the bound, sorts them together, and writes them out. The admitted rows that are left
// over all lie in each run's last admitted block, which limits the size of the next round.
//
// Among equal keys, the rows of an earlier run go first throughout, which makes the sort stable.
#include "algorithms/chunks/forms.h"

#include <string.h>

// The rows that a round leaves over are at most 1 / LEFTOVER_SHARE of its length, if there are few
// enough runs.
enum {
    LEFTOVER_SHARE = 256
};

typedef struct run_state {
    uint64_t start; // in the temporary that holds all the runs
    uint64_t length;
    uint64_t admitted; // how many of the run's blocks have been admitted
    span taken;        // the rows for this round, counted from `start`
} run_state;

typedef struct merger {
    series *parts;
    const sort_request *request;
    rows runs;
    uint64_t run_count;
    run_state *states;
    uint64_t round_length; // the most rows in a round
    uint64_t block_length;
    uint64_t blocks_per_run;
    uint64_t block_count;
    expr block_order; // the blocks' numbers, by their first keys
    expr last_blocks; // the keys of each run's last admitted block, and then the bound
    expr cuts;        // for each run, how many keys of that block sort before the bound
} merger;

static void add_sort_into(part *piece, const function *less, rows given, uint64_t count,
                          rows targets)
{
    add_sorted_rows(piece->job,
                    &(sort_request){length_fixed(count), less, given, .targets = targets});
}

static span block_of(const merger *merge, const run_state *state, uint64_t block)
{
    const uint64_t first = min_u64(block * merge->block_length, state->length);
    return (span){first, min_u64(merge->block_length, state->length - first)};
}

// Copies keys from the runs to another temporary, on the host.
static void copy_keys(const merger *merge, expr to, uint64_t position, span from)
{
    const uint64_t size = to->type->size;
    const char *const keys = series_address(merge->parts, merge->runs.keys);
    char *const target = series_address(merge->parts, to);
    if (keys && target)
        memcpy(target + position * size, keys + from.first * size, from.count * size);
}

static span first_key_of(const merger *merge, uint64_t block)
{
    const run_state *const state = &merge->states[block / merge->blocks_per_run];
    return (span){state->start + block % merge->blocks_per_run * merge->block_length, 1};
}

static void order_blocks(const merger *merge)
{
    series *const parts = merge->parts;
    const span all = {0, merge->block_count};
    expr first_keys = expr_temporary(parts->whole, merge->runs.keys->type, all.count);
    for (uint64_t block = 0; block < all.count && !parts->is_rehearsal; block++)
        copy_keys(merge, first_keys, block, first_key_of(merge, block));
    part piece = part_begin(parts);
    const rows given = {window_of(&piece, first_keys, all, USE_READ), expr_index(piece.job)};
    const rows targets = {expr_discard(piece.job, first_keys->type),
                          window_of(&piece, merge->block_order, all, USE_OVERWRITE)};
    add_sort_into(&piece, merge->request->less, given, all.count, targets);
    part_finish(&piece);
}

// Fills `cuts`. Only the device can compare keys, so it does a binary search in each run's last
// block. `bounding_run` is the run that the bound comes from, which decides ties.
static void find_cuts(const merger *merge, uint64_t bounding_run)
{
    const uint64_t key_count = merge->run_count * merge->block_length;
    part piece = part_begin(merge->parts);
    lowering *const job = piece.job;
    expr keys = window_of(&piece, merge->last_blocks, (span){0, key_count + 1}, USE_READ);
    expr bound = expr_affine(job, keys, key_count, 0);
    expr number = expr_argument(job, 2, type_u64());
    expr block_length = expr_u64(job, merge->block_length);
    expr key = expr_gather(job, keys,
                           expr_plus(job, expr_times(job, number, block_length), expr_index(job)),
                           key_count);
    expr is_below = function_compare(job, merge->request->less, key, bound);
    expr is_above = function_compare(job, merge->request->less, bound, key);
    expr loses_ties = expr_less(job, expr_u64(job, bounding_run), number);
    expr goes_before = expr_choose(job, loses_ties, is_below, expr_not(job, is_above));
    add_map(job, length_fixed(merge->run_count),
            expr_search(job, expr_index(job), block_length, goes_before),
            window_of(&piece, merge->cuts, (span){0, merge->run_count}, USE_OVERWRITE));
    part_finish(&piece);
}

// The run's last admitted block. If it has none yet, its first block serves as a placeholder, and
// no rows are taken from it.
static span last_block_of(const merger *merge, const run_state *state)
{
    return block_of(merge, state, state->admitted - (state->admitted > 0));
}

static void take_up_to(run_state *state, uint64_t end)
{
    const uint64_t first = state->taken.first + state->taken.count;
    state->taken = (span){first, max_u64(end, first) - first};
}

// Takes from each run what goes before the first key of `block`.
static void take_before(const merger *merge, uint64_t block)
{
    for (uint64_t i = 0; i < merge->run_count; i++) {
        const run_state *const state = &merge->states[i];
        const span last = last_block_of(merge, state);
        const uint64_t first = state->start + last.first;
        const uint64_t position = i * merge->block_length;
        copy_keys(merge, merge->last_blocks, position, (span){first, last.count});
        for (uint64_t pad = last.count; pad < merge->block_length; pad++)
            copy_keys(merge, merge->last_blocks, position + pad, (span){first + last.count - 1, 1});
    }
    copy_keys(merge, merge->last_blocks, merge->run_count * merge->block_length,
              first_key_of(merge, block));
    find_cuts(merge, block / merge->blocks_per_run);

    const uint64_t *const cuts = series_address(merge->parts, merge->cuts);
    for (uint64_t i = 0; cuts && i < merge->run_count; i++) {
        run_state *const state = &merge->states[i];
        const span last = last_block_of(merge, state);
        take_up_to(state, state->admitted > 0 ? last.first + min_u64(cuts[i], last.count) : 0);
    }
}

// Sorts the rows that this round has taken, and writes them to the targets from index `written` on.
// Returns their number.
static uint64_t write_round(const merger *merge, uint64_t written)
{
    span out = {written, 0};
    for (uint64_t i = 0; i < merge->run_count; i++)
        out.count += merge->states[i].taken.count;
    part piece = part_begin(merge->parts);
    lowering *const job = piece.job;
    const rows together = rows_temporary(job, merge->runs, out.count);
    uint64_t filled = 0;
    for (const run_state *each = merge->states; each < merge->states + merge->run_count; each++) {
        const span from = {each->start + each->taken.first, each->taken.count};
        if (from.count > 0)
            add_row_copy(job, length_fixed(from.count),
                         window_of_rows(&piece, merge->runs, from, USE_READ),
                         rows_from(job, together, filled));
        filled += from.count;
    }
    add_sort_into(&piece, merge->request->less, together, out.count,
                  window_of_rows(&piece, merge->request->targets, out, USE_OVERWRITE));
    part_finish(&piece);
    return out.count;
}

static void rehearse_round(const merger *merge, uint64_t length)
{
    find_cuts(merge, 0);
    const uint64_t share = divide_up(min_u64(merge->round_length, length), merge->run_count);
    for (uint64_t i = 0; i < merge->run_count; i++) {
        merge->states[i].start = 0;
        merge->states[i].taken = (span){i, share};
    }
    (void)write_round(merge, REHEARSED_PLACE);
}

static void merge_in_rounds(const merger *merge, uint64_t length)
{
    series *const parts = merge->parts;
    const uint64_t *const order = series_address(parts, merge->block_order);
    const uint64_t blocks_per_round = merge->round_length / merge->block_length - merge->run_count;
    uint64_t written = 0;
    for (uint64_t next = 0; next < merge->block_count && series_goes_on(parts);) {
        // A sort that has faulted on a bad comparison may have left any numbers in the order.
        const uint64_t last = merge->block_count - 1;
        for (const uint64_t end = min_u64(next + blocks_per_round, last + 1); next < end; next++) {
            run_state *const state =
                &merge->states[min_u64(order[next], last) / merge->blocks_per_run];
            state->admitted += block_of(merge, state, state->admitted).count > 0;
        }
        if (next <= last)
            take_before(merge, min_u64(order[next], last));
        for (uint64_t i = 0; next > last && i < merge->run_count; i++)
            take_up_to(&merge->states[i], merge->states[i].length);
        written += write_round(merge, written);
        series_report(parts, "has merged", written, length);
    }
}

// Returns false if there are too many runs for a round to take a block from each.
static bool size_blocks(merger *merge, uint64_t length)
{
    // A round is shorter than a run, because it needs one more copy of its rows on the device: they
    // are staged run by run, and then copied into one array.
    const uint64_t run_length = merge->parts->chunk_length;
    merge->round_length = max_u64(run_length - run_length / 4, 2);
    merge->run_count = divide_up(length, run_length);
    const uint64_t half = merge->round_length / 2;
    merge->block_length =
        max_u64(divide_up(length, half), merge->round_length / LEFTOVER_SHARE / merge->run_count);
    merge->blocks_per_run = divide_up(run_length, merge->block_length);
    const uint64_t full_runs = merge->run_count - 1;
    merge->block_count = full_runs * merge->blocks_per_run +
                         divide_up(length - full_runs * run_length, merge->block_length);
    return merge->run_count <= half / merge->block_length;
}

void sort_by_chunks(series *parts, uint64_t length, const sort_request *request)
{
    lowering *const whole = parts->whole;
    merger merge = {parts, request, .runs = rows_temporary(whole, request->given, length)};
    if (length == 0)
        return;
    if (!size_blocks(&merge, length)) {
        parts->needed_bytes = UINT64_MAX;
        return;
    }
    for (span at = {0}; series_next(parts, length, parts->chunk_length, &at);) {
        part piece = part_begin(parts);
        const rows given = window_of_rows(&piece, request->given, at, USE_READ);
        add_sort_into(&piece, request->less, given, at.count,
                      window_of_rows(&piece, merge.runs, at, USE_OVERWRITE));
        part_finish(&piece);
    }

    merge.block_order = expr_temporary(whole, type_u64(), merge.block_count);
    merge.last_blocks =
        expr_temporary(whole, merge.runs.keys->type, merge.run_count * merge.block_length + 1);
    merge.cuts = expr_temporary(whole, type_u64(), merge.run_count);
    merge.states = call_allocate(whole->call, merge.run_count * sizeof *merge.states);
    if (!series_goes_on(parts))
        return;
    for (uint64_t i = 0; i < merge.run_count; i++) {
        const uint64_t start = i * parts->chunk_length;
        merge.states[i] =
            (run_state){start, .length = min_u64(parts->chunk_length, length - start)};
    }
    order_blocks(&merge);
    if (parts->is_rehearsal)
        rehearse_round(&merge, length);
    else
        merge_in_rounds(&merge, length);
}
