// Chunked tasks that carry totals from one chunk to the next.
//
// A reproducible total is a binary tree over blocks whose lengths are powers of two. So if the
// chunk length is a power of two, each chunk's total is a node of the whole array's tree. Combining
// the chunks' totals by the same rule gives the rest of that tree.
#include "algorithms/chunks/forms.h"

static uint64_t power_of_two_within(uint64_t limit)
{
    return UINT64_C(1) << (63 - __builtin_clzll(limit));
}

// Adds to the part a reduction of the span `at` of `elements`. `elements` and `combine` are views
// of the whole call. `initial`, which may be NULL, and `output` are already windows.
static void add_total(part *piece, expr elements, span at, expr combine, expr initial, expr output)
{
    expr input = window_of(piece, elements, at, USE_READ);
    add_reduce_task(piece->job, length_fixed(at.count),
                    (impel_reduce_task){input, window_of_value(piece, combine), initial, output});
}

static expr window_of_element(part *piece, expr array, uint64_t index, storage_use use)
{
    return window_of(piece, array, (span){index, 1}, use);
}

void reduce_by_chunks(series *parts, uint64_t length, const impel_task *task)
{
    const impel_reduce_task *const whole = &task->as.reduce;
    const uint64_t chunk_length = power_of_two_within(parts->chunk_length);
    const span chunks = {0, divide_up(length, chunk_length)};
    expr totals = expr_temporary(parts->whole, whole->input->type, chunks.count);
    for (span at = {0}; series_next(parts, length, chunk_length, &at);) {
        part piece = part_begin(parts);
        add_total(&piece, whole->input, at, whole->combine, NULL,
                  window_of_element(&piece, totals, at.first / chunk_length, USE_OVERWRITE));
        part_finish(&piece);
    }
    part piece = part_begin(parts);
    expr initial = window_of_value(&piece, whole->initial);
    add_total(&piece, totals, chunks, whole->combine, initial,
              window_of_result(&piece, whole->output));
    part_finish(&piece);
}

// A chunked scan's state. For each chunk, `totals` has its own total, and `before` the total of
// everything before it.
typedef struct carried {
    const impel_scan_task *scan;
    expr totals;
    expr before;
} carried;

// Gives the total of everything before chunk `number`, or NULL if there is nothing. It follows the
// reproducible order of impel_scan_task, as a Fenwick tree does: the total before an earlier chunk
// is combined with the totals of a power-of-two block of chunks.
static expr add_total_before(part *piece, const carried *state, uint64_t number)
{
    if (number == 0)
        return window_of_value(piece, state->scan->initial);
    const uint64_t block = number & -number;
    const uint64_t earlier = number - block;
    expr initial = earlier == 0 ? window_of_value(piece, state->scan->initial)
                                : window_of_element(piece, state->before, earlier, USE_READ);
    expr before = window_of_element(piece, state->before, number, USE_WRITE);
    add_total(piece, state->totals, (span){earlier, block}, state->scan->combine, initial, before);
    return expr_broadcast(piece->job, before);
}

// For the tasks scan and scan_from.
void scan_by_chunks(series *parts, uint64_t length, const impel_task *task)
{
    const impel_scan_task *const whole = &task->as.scan;
    const bool is_inclusive = !whole->initial || task->primitive == IMPEL_PRIMITIVE_SCAN_FROM;
    const uint64_t chunk_length = power_of_two_within(parts->chunk_length);
    const uint64_t chunk_count = divide_up(length, chunk_length);
    carried state = {whole,
                     .totals = expr_temporary(parts->whole, whole->input->type, chunk_count)};
    state.before = expr_temporary(parts->whole, whole->input->type, chunk_count);
    for (span at = {0}; series_next(parts, length, chunk_length, &at);) {
        const uint64_t number = at.first / chunk_length;
        part piece = part_begin(parts);
        // The total comes first, since the scan may write over its input.
        add_total(&piece, whole->input, at, whole->combine, NULL,
                  window_of_element(&piece, state.totals, number, USE_OVERWRITE));
        impel_scan_task scan = {.initial = add_total_before(&piece, &state, number)};
        scan.input = window_of(&piece, whole->input, at, USE_READ);
        scan.combine = window_of_value(&piece, whole->combine);
        scan.output = window_of(&piece, whole->output, at, USE_OVERWRITE);
        if (is_inclusive && scan.initial)
            add_scan_from_task(piece.job, length_fixed(at.count), scan);
        else
            add_scan_task(piece.job, length_fixed(at.count), scan);
        part_finish(&piece);
    }
}

// Sets each of the `bins` to `value`, which is a view of the whole call.
static void fill_bins(series *parts, expr output, span bins, expr value)
{
    part piece = part_begin(parts);
    expr each = expr_broadcast(piece.job, window_of_value(&piece, value));
    add_map(piece.job, length_fixed(bins.count), each,
            window_of(&piece, output, bins, USE_OVERWRITE));
    part_finish(&piece);
}

void histogram_by_chunks(series *parts, uint64_t length, const impel_task *task)
{
    const impel_histogram_task *const whole = &task->as.histogram;
    const span bins = {0, whole->bin_count};
    fill_bins(parts, whole->counts, bins, expr_constant(parts->whole, whole->counts->type, NULL));
    for (span at = {0}; series_next(parts, length, parts->chunk_length, &at);) {
        part piece = part_begin(parts);
        lowering *const job = piece.job;
        expr counts = expr_temporary(job, whole->counts->type, bins.count);
        add_histogram_task(job, length_fixed(at.count),
                           (impel_histogram_task){window_of(&piece, whole->bins, at, USE_READ),
                                                  counts, whole->bin_count});
        expr so_far = window_of(&piece, whole->counts, bins, USE_WRITE);
        add_map(job, length_fixed(bins.count), expr_plus(job, so_far, counts), so_far);
        part_finish(&piece);
    }
}

// `initial` must be counted only once, so each chunk's bins start out empty. A bin is a (has_total,
// total) pair. This combines `a` with the pair's total, or gives `a` if the pair has none.
static expr combined_with_pair(lowering *job, expr combine, expr a, expr pair)
{
    return expr_choose(job, expr_field(job, pair, 0),
                       expr_apply(job, combine, a, expr_field(job, pair, 1)), a);
}

void reduce_by_index_by_chunks(series *parts, uint64_t length, const impel_task *task)
{
    const impel_reduce_by_index_task *const whole = &task->as.reduce_by_index;
    const span bins = {0, whole->bin_count};
    expr totals = expr_temporary(parts->whole, whole->input->type, bins.count);
    fill_bins(parts, totals, bins, whole->initial);
    for (span at = {0}; series_next(parts, length, parts->chunk_length, &at);) {
        part piece = part_begin(parts);
        lowering *const job = piece.job;
        expr combine = window_of_value(&piece, whole->combine);
        expr yes = expr_bool(job, true);
        impel_reduce_by_index_task pairs = {window_of(&piece, whole->bins, at, USE_READ),
                                            .bin_count = whole->bin_count};
        pairs.input = expr_pair(job, yes, window_of(&piece, whole->input, at, USE_READ));
        expr a = expr_argument(job, 0, pairs.input->type);
        expr b = expr_argument(job, 1, pairs.input->type);
        expr both = expr_pair(job, yes, combined_with_pair(job, combine, expr_field(job, a, 1), b));
        pairs.combine = expr_choose(job, expr_field(job, a, 0), both, b);
        pairs.initial = expr_constant(job, pairs.input->type, NULL);
        pairs.output = expr_temporary(job, pairs.input->type, bins.count);
        add_reduce_by_index_task(job, length_fixed(at.count), pairs);

        expr so_far = window_of(&piece, totals, bins, USE_WRITE);
        add_map(job, length_fixed(bins.count),
                combined_with_pair(job, combine, so_far, pairs.output), so_far);
        part_finish(&piece);
    }
    map_by_chunks(parts, bins.count, &(impel_task){.as.map = {totals, whole->output}});
}
