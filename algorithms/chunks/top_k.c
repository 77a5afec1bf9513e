// A chunked top-k keeps the best k rows so far. Each chunk's own best rows are appended to those,
// and a second top-k picks the new best from both. Putting the earlier rows first keeps ties in
// order.
#include "algorithms/chunks/forms.h"

static void add_best(part *piece, impel_comparison order, rows from, uint64_t count, rows to,
                     uint64_t k)
{
    order.less = window_of_value(piece, order.less);
    add_top_k_task(
        piece->job, length_fixed(count),
        (impel_top_k_task){from.keys, from.values, order, length_fixed(k), to.keys, to.values});
}

void top_k_by_chunks(series *parts, uint64_t length, const impel_task *task)
{
    const impel_top_k_task *const whole = &task->as.top_k;
    const uint64_t k = min_u64(series_length(parts, whole->k), length);
    const rows given = {whole->keys, whole->values};
    const rows best = rows_temporary(parts->whole, given, k);
    for (span at = {0}; k > 0 && series_next(parts, length, parts->chunk_length, &at);) {
        const span old = {0, min_u64(k, at.first)};
        const uint64_t fresh = min_u64(k, at.count);
        const span kept = {0, min_u64(k, old.count + fresh)};
        part piece = part_begin(parts);
        lowering *const job = piece.job;
        const rows candidates = rows_temporary(job, given, old.count + fresh);
        const rows so_far = window_of_rows(&piece, best, kept, USE_WRITE);
        add_row_copy(job, length_fixed(old.count), so_far, candidates);
        add_best(&piece, whole->order, window_of_rows(&piece, given, at, USE_READ), at.count,
                 rows_from(job, candidates, old.count), fresh);
        add_best(&piece, whole->order, candidates, old.count + fresh, so_far, kept.count);
        part_finish(&piece);
    }
    const rows targets = {whole->keys_out, whole->values_out};
    const impel_map_task copy = {rows_joined(parts->whole, best),
                                 rows_joined(parts->whole, targets)};
    map_by_chunks(parts, k, &(impel_task){.as.map = copy});
}
