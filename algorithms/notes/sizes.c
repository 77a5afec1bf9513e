// A kernel's source does not depend on the sizes inside views, so resizing changes only a task's
// own fields. The resized tasks are planned but never run, so their sizes need not agree with any
// array.
#include "algorithms/notes/sizes.h"

#include "algorithms/lowering/tasks.h"

// No planner or expansion has a threshold beyond this.
#define LONGEST (UINT64_C(1) << 34)

// Pointers to the fields of a task that hold sizes. Each is NULL if the task has no such size.
typedef struct size_fields {
    impel_segments *segments;
    uint64_t *keys; // the number of keys or run ends that are searched
    uint64_t *columns;
    uint32_t *bins;
    uint64_t *k;
    uint64_t *second_length; // a merge's; its plan depends on the sum of both lengths
} size_fields;

static size_fields fields_of(impel_task *task)
{
    switch (task->primitive) {
    case IMPEL_PRIMITIVE_MERGE:
        return (size_fields){.second_length = &task->as.merge.second_length.capacity};
    case IMPEL_PRIMITIVE_RUN_LENGTH_DECODE:
        return (size_fields){.keys = &task->as.run_length_decode.runs.capacity};
    case IMPEL_PRIMITIVE_SEARCH:
        return (size_fields){.keys = &task->as.search.sorted_length.capacity};
    case IMPEL_PRIMITIVE_HISTOGRAM:
        return (size_fields){.bins = &task->as.histogram.bin_count};
    case IMPEL_PRIMITIVE_REDUCE_BY_INDEX:
        return (size_fields){.bins = &task->as.reduce_by_index.bin_count};
    case IMPEL_PRIMITIVE_COLUMN_REDUCE:
    case IMPEL_PRIMITIVE_COLUMN_SCAN:
        return (size_fields){.columns = &task->as.column_reduce.columns};
    case IMPEL_PRIMITIVE_TOP_K:
        return (size_fields){.k = &task->as.top_k.k.capacity};
    case IMPEL_PRIMITIVE_SEGMENTED_TOP_K:
        return (size_fields){&task->as.segmented_top_k.segments, .k = &task->as.segmented_top_k.k};
    case IMPEL_PRIMITIVE_SEGMENTED_REDUCE:
        return (size_fields){.segments = &task->as.segmented_reduce.segments};
    case IMPEL_PRIMITIVE_SEGMENTED_SCAN:
        return (size_fields){.segments = &task->as.segmented_scan.segments};
    case IMPEL_PRIMITIVE_SEGMENTED_SORT:
        return (size_fields){.segments = &task->as.segmented_sort.segments};
    case IMPEL_PRIMITIVE_SEGMENTED_EXTREME:
        return (size_fields){.segments = &task->as.segmented_extreme.segments};
    default:
        return (size_fields){0};
    }
}

// The sort's impel_by_bits, or NULL. A program often computes the number of key bits at run time,
// so that number counts as a size.
static const op_record *bits_of(const sort_request *sort)
{
    const op_record *const less = sort->less->record;
    return !sort->segments && less->kind == OP_BY_BITS ? less : NULL;
}

sizes greatest_sizes(const outline_item *item)
{
    if (!item->task) {
        const op_record *const bits = bits_of(&item->sort);
        const uint64_t most_bits =
            bits ? 8U * item->sort.given.keys->type->size - bits->begin_bit : 1;
        return (sizes){LONGEST, item->sort.segments ? LONGEST : most_bits, 1};
    }
    impel_task task = *item->task;
    const size_fields has = fields_of(&task);
    const uint64_t width = has.segments || has.keys || has.columns ? LONGEST : 1;
    return (sizes){LONGEST, has.bins ? INT32_MAX : width, has.k ? LONGEST : 1};
}

// Returns the number of elements. For rows of equal length, it is rounded up to the end of a row.
static uint64_t resize_segments(impel_segments *segments, const sizes *given)
{
    const uint64_t count = divide_up(given->length, given->width);
    segments->length.capacity = count + 1;
    if (segments->row_length == 0)
        return given->length;
    // If the first row started at a multiple of the row length, it now starts at 0. Otherwise it
    // keeps its remainder, and so its misalignment.
    segments->first = segments->first % segments->row_length;
    segments->row_length = given->width;
    return segments->first + count * given->width;
}

static void resize_task(impel_task *task, const sizes *given)
{
    const size_fields has = fields_of(task);
    uint64_t length = has.segments ? resize_segments(has.segments, given) : given->length;
    if (has.keys)
        *has.keys = given->width;
    if (has.bins)
        *has.bins = (uint32_t)given->width;
    if (has.k)
        *has.k = has.segments ? given->k : min_u64(given->k, length);
    if (has.columns) {
        *has.columns = given->width;
        length = round_up(length, given->width);
    }
    if (has.second_length) {
        *has.second_length = length / 2;
        length -= length / 2;
    }
    task->length.capacity = length;
}

static void add_resized_sort(lowering *job, sort_request sort, const sizes *given)
{
    impel_segments *const segments = call_allocate(job->call, sizeof *segments);
    const op_record *const bits = bits_of(&sort);
    op_record *const narrowed = bits ? call_allocate(job->call, op_bytes(bits)) : NULL;
    function less = *sort.less;
    if (!call_ok(job->call))
        return;
    sort.length.capacity = given->length;
    if (sort.segments) {
        *segments = *sort.segments;
        sort.segments = segments;
        sort.length.capacity = resize_segments(segments, given);
    } else if (bits) {
        less.record = memcpy(narrowed, bits, op_bytes(bits));
        narrowed->end_bit = (uint8_t)(bits->begin_bit + given->width);
        sort.less = &less;
    }
    add_sorted_rows(job, &sort);
}

void add_resized(lowering *job, const outline_item *item, const sizes *given)
{
    if (item->task) {
        impel_task task = *item->task;
        if (given)
            resize_task(&task, given);
        (void)add_task_again(job, &task);
    } else if (given) {
        add_resized_sort(job, item->sort, given);
    } else {
        add_sorted_rows(job, &item->sort);
    }
}
