// `rows`, a backend as a user of 1.1 wrote it. It takes two high-level tasks where they are on
// plain rows of 32-bit integers, and leaves everything else to the CPU backend. It prints a line
// for each task, so that a test can tell that it was not left out.
#include <impel/backend.h>
#include <stdio.h>

static bool is_plain(const impel_view *view)
{
    return view->kind == IMPEL_VIEW_MEMORY && view->type->kind == IMPEL_KIND_I32;
}

static int32_t *elements(const impel_view *view)
{
    return (int32_t *)((uintptr_t)view->as.memory.handle + view->as.memory.offset);
}

static bool are_rows(const impel_segments *segments)
{
    return segments->row_length > 0 && !segments->has_gaps;
}

static bool adds_arguments(const impel_view *combine)
{
    return combine->kind == IMPEL_VIEW_BUILTIN && combine->as.builtin == IMPEL_BUILTIN_PLUS &&
           combine->children[0]->kind == IMPEL_VIEW_ARGUMENT &&
           combine->children[1]->kind == IMPEL_VIEW_ARGUMENT;
}

static impel_status plan_sums(const impel_task *task, impel_plan *plan)
{
    (void)plan;
    const impel_segmented_reduce_task *sums = &task->as.segmented_reduce;
    return are_rows(&sums->segments) && is_plain(sums->input) && is_plain(sums->output) &&
                   adds_arguments(sums->combine) && sums->initial &&
                   sums->initial->kind == IMPEL_VIEW_CONSTANT
               ? IMPEL_OK
               : IMPEL_DECLINED;
}

static impel_status run_sums(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)plan, (void)queue;
    const impel_segmented_reduce_task *sums = &task->as.segmented_reduce;
    const int32_t *next = elements(sums->input) + sums->segments.first;
    for (uint64_t row = 0; row + 1 < sums->segments.length.capacity; row++) {
        uint32_t total = *(const uint32_t *)sums->initial->as.constant;
        for (uint64_t i = 0; i < sums->segments.row_length; i++)
            total += (uint32_t)*next++;
        elements(sums->output)[row] = (int32_t)total;
    }
    puts("rows took sums");
    return IMPEL_OK;
}

static impel_status plan_sort(const impel_task *task, impel_plan *plan)
{
    (void)plan;
    const impel_segmented_sort_task *sort = &task->as.segmented_sort;
    return are_rows(&sort->segments) && sort->segments.row_length <= 100 && is_plain(sort->keys) &&
                   !sort->values && sort->order.by_radix && !sort->order.descending
               ? IMPEL_OK
               : IMPEL_DECLINED;
}

static impel_status run_sort(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)plan, (void)queue;
    const impel_segments *rows = &task->as.segmented_sort.segments;
    int32_t *keys = elements(task->as.segmented_sort.keys) + rows->first;
    for (uint64_t row = 0; row + 1 < rows->length.capacity; row++, keys += rows->row_length) {
        for (uint64_t i = 1; i < rows->row_length; i++) {
            const int32_t key = keys[i];
            uint64_t at = i;
            for (; at > 0 && key < keys[at - 1]; at--)
                keys[at] = keys[at - 1];
            keys[at] = key;
        }
    }
    puts("rows took a sort");
    return IMPEL_OK;
}

const impel_backend *impel_plugin(const impel_services *services)
{
    (void)services;
    static const impel_backend backend = {
        .struct_size = sizeof backend,
        .abi_major = IMPEL_ABI_MAJOR,
        .abi_minor = IMPEL_ABI_MINOR,
        .name = "rows",
        .on_request = true,
        .parent = "cpu",
        .primitives[IMPEL_PRIMITIVE_SEGMENTED_REDUCE] = {plan_sums, run_sums},
        .primitives[IMPEL_PRIMITIVE_SEGMENTED_SORT] = {plan_sort, run_sort},
    };
    return &backend;
}
