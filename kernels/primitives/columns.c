// Plans and launches device/columns.cl.
#include "kernels/primitives/primitives.h"

#include "columns.cl.h"

enum {
    SHORTEST_STRIP = 16,
    LONGEST_STRIP = 4096, // longer strips would make float totals inaccurate
    LATER_STRIP = 32,
    ITEMS_A_UNIT = 4096, // work-items that keep a compute unit busy
    NARROW_ROW_BYTES = 32,
    MOST_LEVELS = 16,
};

enum {
    ENTRY_FOLD,
    ENTRY_SCAN
};

static const device_source source = {"columns", {columns_cl}, {"fold_strips", "scan_strips"}};

typedef struct launches {
    uint64_t last_level;
    uint64_t groups[MOST_LEVELS];
} launches;

// The height of level 0's strips. A narrow row fills only part of a cache sector, so it gets short
// strips, which use all of a sector before it is evicted. Otherwise strips are as tall as they can
// be while there are enough to keep the device busy.
static uint64_t first_height(const kernel *built, uint64_t capacity, const impel_column_task *work)
{
    if (work->columns * work->input->type->size < NARROW_ROW_BYTES)
        return SHORTEST_STRIP;
    const uint64_t busy = max_u64(kernel_device(built)->compute_units, 1) * ITEMS_A_UNIT;
    return min_u64(round_up(capacity / busy + 1, SHORTEST_STRIP), LONGEST_STRIP);
}

static impel_status plan_columns(kernel *built, const impel_task *task,
                                 const impel_column_task *work, bool is_scan)
{
    const impel_type *const type = work->input->type;
    if (has_fixed_order(task, work->input))
        return IMPEL_DECLINED;
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "input", work->input, ONE_BY_ONE);
    kernel_reader(built, "initial", work->initial, ONE_BY_ONE);
    kernel_writer(built, "output", work->output, ONE_BY_ONE);
    kernel_operator(built, "combine", work->combine, type);
    kernel_define(built, "IS_SCAN", is_scan);
    const shape fitted = kernel_fit(built, (demand){TUNED_COLUMNS, task->length.capacity,
                                                    type->size, .layout = LAYOUT_STRIPED});
    kernel_define(built, "BATCH", kernel_iterates(built) ? 1 : fitted.items);

    const uint64_t rows = task->length.capacity / work->columns;
    const uint64_t height = first_height(built, task->length.capacity, work);
    launches counts = {0};
    uint64_t kept_rows = 0;
    for (uint64_t strips = max_u64(divide_up(rows, height), 1);; counts.last_level++) {
        counts.groups[counts.last_level] = groups_for(built, strips * work->columns);
        if (strips == 1)
            break;
        kept_rows += strips;
        strips = divide_up(strips, LATER_STRIP);
    }
    kernel_keep(built, &counts, sizeof counts);
    kernel_scalar(built, "columns", work->columns);
    kernel_scalar(built, "most_rows", rows);
    kernel_scalar(built, "first_height", height);
    kernel_scalar(built, "later_height", LATER_STRIP);
    kernel_scalar(built, "last_level", counts.last_level);
    kernel_scratch(built, "levels", "input_t", kept_rows * work->columns, type->size);
    return kernel_finish(built, &source, counts.groups[0]);
}

static impel_status plan_reduce(kernel *built, const impel_task *task)
{
    return plan_columns(built, task, &task->as.column_reduce, false);
}

static impel_status plan_scan(kernel *built, const impel_task *task)
{
    return plan_columns(built, task, &task->as.column_scan, true);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    const launches *const counts = kernel_kept(built);
    const bool is_scan = task->primitive == IMPEL_PRIMITIVE_COLUMN_SCAN;
    for (uint64_t level = 0; level < counts->last_level + !is_scan; level++)
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_FOLD, counts->groups[level], level));
    for (uint64_t level = counts->last_level + 1; is_scan && level-- > 0;)
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_SCAN, counts->groups[level], level));
    return IMPEL_OK;
}

const primitive column_reduce_primitive = {plan_reduce, launch};
const primitive column_scan_primitive = {plan_scan, launch};
