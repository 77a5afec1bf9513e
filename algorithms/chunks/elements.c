// The chunked forms of map, find and select, which treat each element on its own.
#include "algorithms/chunks/forms.h"

void map_by_chunks(series *parts, uint64_t length, const impel_task *task)
{
    for (span at = {0}; series_next(parts, length, parts->chunk_length, &at);) {
        part piece = part_begin(parts);
        expr input = window_of(&piece, task->as.map.input, at, USE_READ);
        add_map(piece.job, length_fixed(at.count), input,
                window_of(&piece, task->as.map.output, at, USE_OVERWRITE));
        part_finish(&piece);
    }
}

static void write_number(series *parts, uint64_t number, expr output)
{
    part piece = part_begin(parts);
    add_map(piece.job, length_fixed(1), expr_u64(piece.job, number),
            window_of_result(&piece, output));
    part_finish(&piece);
}

void find_by_chunks(series *parts, uint64_t length, const impel_task *task)
{
    uint64_t index = length;
    for (span at = {0}; index == length && series_next(parts, length, parts->chunk_length, &at);) {
        uint64_t in_chunk = at.count;
        part piece = part_begin(parts);
        expr found = window_of(&piece, task->as.find.found, at, USE_READ);
        add_find_task(piece.job, length_fixed(at.count),
                      (impel_find_task){found, part_result(&piece, &in_chunk)});
        part_finish(&piece);
        index = in_chunk < at.count ? at.first + in_chunk : length;
    }
    write_number(parts, index, task->as.find.index);
}

// The span for up to `most` more elements, in an output of `capacity` that has been sent `given`
// elements so far.
static span room_after(const series *parts, uint64_t given, uint64_t most, uint64_t capacity)
{
    if (parts->is_rehearsal)
        return (span){REHEARSED_PLACE, min_u64(most, capacity)};
    const uint64_t first = min_u64(given, capacity);
    return (span){first, min_u64(most, capacity - first)};
}

void select_by_chunks(series *parts, uint64_t length, const impel_task *task)
{
    const impel_select_task *const whole = &task->as.select;
    uint64_t kept = 0;
    for (span at = {0}; series_next(parts, length, parts->chunk_length, &at);) {
        const span selected = room_after(parts, kept, at.count, whole->selected_capacity);
        const span rejected =
            room_after(parts, at.first - kept, at.count, whole->rejected_capacity);
        uint64_t kept_now = 0;
        part piece = part_begin(parts);
        impel_select_task select = {.selected_capacity = selected.count,
                                    .rejected_capacity = rejected.count};
        select.input = window_of(&piece, whole->input, at, USE_READ);
        select.keep = window_of(&piece, whole->keep, at, USE_READ);
        select.selected = window_of(&piece, whole->selected, selected, USE_WRITE);
        select.rejected = window_of(&piece, whole->rejected, rejected, USE_WRITE);
        select.count = part_result(&piece, &kept_now);
        add_select_task(piece.job, length_fixed(at.count), select);
        part_finish(&piece);
        kept += kept_now;
    }
    write_number(parts, kept, whole->count);
}
