// A stable sort of rows in memory, by radix or by comparing, for any task that needs one. One
// worker can sort some rows alone, or all the workers can sort them together.
#ifndef BACKENDS_CPU_SORTER_H
#define BACKENDS_CPU_SORTER_H

#include "backends/cpu/sorting/columns.h"

typedef struct cpu_sorter cpu_sorter;

// The first member of the radix sorter's state, and of the sample sorter's.
struct cpu_sorter {
    // `spare_row` is where in the sorter's spare copy these rows may go. Workers that sort at the
    // same time must be given places that do not overlap.
    void (*sort_alone)(const cpu_sorter *sorter, const cpu_worker *worker, cpu_columns rows,
                       uint64_t count, uint64_t spare_row);

    // Does that for each of some spans, of at least 8 rows, which all lie within `tile` rows.
    void (*sort_spans)(const cpu_sorter *sorter, const cpu_worker *worker, cpu_columns rows,
                       const impel_spans *spans, uint64_t spare_row);

    // For the thread that runs the task.
    void (*sort_together)(const cpu_sorter *sorter, cpu_columns rows, uint64_t count);

    const impel_plan *plan;
    uint64_t tile;
    uint64_t capacity; // of the spare copy
    uint64_t spare;

    // NULL, or a quicker way to do what `sort_spans` does, for spans of any length among `count`
    // rows. It returns false, with nothing changed, if it does not suit these rows.
    bool (*sort_tile)(const cpu_sorter *sorter, const cpu_worker *worker, cpu_columns rows,
                      uint64_t count, const impel_spans *spans);
};

// Rows that are to be sorted, and room for as many in a sorter's spare copy, from `spare_row` on.
typedef struct cpu_stretch {
    cpu_columns home;
    cpu_columns spare;
    uint64_t spare_row;
    uint64_t count;
} cpu_stretch;

typedef struct cpu_sort_request {
    const impel_type *key;
    uint32_t value_size; // 0 without values
    impel_comparison order;
    uint64_t capacity; // the most rows that are sorted at once, by all workers
    uint64_t elements; // of the whole task, which decides how many workers it can use
    bool lends_spare;  // the caller uses the spare copy between sorts, so there must be one
} cpu_sort_request;

// These limit the job's workers, and give NULL after a failure.
const cpu_sorter *cpu_plan_radix_sorter(cpu_job *job, const cpu_sort_request *request);
const cpu_sorter *cpu_plan_sample_sorter(cpu_job *job, const cpu_sort_request *request);

static inline const cpu_sorter *cpu_plan_sorter(cpu_job *job, const cpu_sort_request *request)
{
    return (request->order.by_radix ? cpu_plan_radix_sorter : cpu_plan_sample_sorter)(job, request);
}

// The spare copy of rows `like` these, from `row` on.
static inline cpu_columns cpu_spare_rows(const cpu_sorter *sorter, cpu_columns like, uint64_t row)
{
    return cpu_columns_from(
        cpu_columns_in(like, sorter->capacity, cpu_shared(sorter->plan, sorter->spare)), row);
}

#endif
