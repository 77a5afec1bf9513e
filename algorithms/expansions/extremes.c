// Expands the search for extremes into a reduction of (key, index) pairs.
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/tasks.h"

typedef enum extreme {
    LEAST,
    GREATEST,
} extreme;

// The earlier entry wins a tie.
static expr winner(lowering *job, expr less, extreme wanted, expr earlier, expr later)
{
    expr a = expr_field(job, earlier, 0);
    expr b = expr_field(job, later, 0);
    expr later_wins = wanted == LEAST ? expr_apply(job, less, b, a) : expr_apply(job, less, a, b);
    return expr_choose(job, later_wins, later, earlier);
}

// An output that takes a (key, index) entry and writes its index. An empty input reduces to all
// zero bytes, which gives index 0.
static expr index_writer(lowering *job, const impel_type *entry_type, expr index)
{
    expr entry = expr_argument(job, 0, entry_type);
    return expr_store(job, entry, expr_cast(job, expr_field(job, entry, 1), type_u64()), index);
}

static impel_reduce_task find_one(lowering *job, const impel_extremes_task *task, expr entries)
{
    expr a = expr_argument(job, 0, entries->type);
    expr b = expr_argument(job, 1, entries->type);
    return (impel_reduce_task){
        .input = entries,
        .combine = winner(job, task->less, task->least ? LEAST : GREATEST, a, b),
        .output = index_writer(job, entries->type, task->least ? task->least : task->greatest)};
}

static impel_reduce_task find_both(lowering *job, const impel_extremes_task *task, expr entries)
{
    expr both = expr_pair(job, entries, entries);
    expr a = expr_argument(job, 0, both->type);
    expr b = expr_argument(job, 1, both->type);
    expr least = winner(job, task->less, LEAST, expr_field(job, a, 0), expr_field(job, b, 0));
    expr greatest = winner(job, task->less, GREATEST, expr_field(job, a, 1), expr_field(job, b, 1));
    return (impel_reduce_task){.input = both,
                               .combine = expr_pair(job, least, greatest),
                               .output =
                                   expr_pair(job, index_writer(job, entries->type, task->least),
                                             index_writer(job, entries->type, task->greatest))};
}

void expand_extremes(lowering *job, impel_length length, const impel_extremes_task *task)
{
    expr index = expr_narrow_index(job, length.capacity);
    expr entries = expr_pair(job, task->keys, index);
    add_reduce_task(job, length,
                    task->least && task->greatest ? find_both(job, task, entries)
                                                  : find_one(job, task, entries));
}

// An empty segment reduces to all zero bytes, so its index of 0 may lie before the segment. Taking
// the maximum with the segment's begin makes the result 0.
void expand_segmented_extreme(lowering *job, impel_length length,
                              const impel_segmented_extreme_task *task)
{
    expr index = expr_narrow_index(job, length.capacity);
    expr entries = expr_pair(job, task->keys, index);
    expr a = expr_argument(job, 0, entries->type);
    expr b = expr_argument(job, 1, entries->type);

    expr begin = task->segments.offsets;
    expr found = expr_binary(job, IMPEL_BUILTIN_MAX, begin,
                             expr_cast(job, expr_field(job, a, 1), type_u64()));
    add_segmented_reduce_task(
        job, length,
        (impel_segmented_reduce_task){
            .segments = task->segments,
            .input = entries,
            .combine = winner(job, task->less, task->greatest ? GREATEST : LEAST, a, b),
            .output = expr_store(job, a, expr_minus(job, found, begin), task->index)});
}
