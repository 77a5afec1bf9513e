// The map primitive.
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/threads/job.h"

enum {
    TILE_BYTES = 8 * 1024,
    SPANS_PER_WORKER = 16,
    MIN_SPAN = 64,
    MAX_SPAN = 1 << 17,
};

typedef struct column {
    const cpu_program *input;
    const cpu_program *output;
    uint64_t buffer;
} column;

typedef struct map_job {
    cpu_job job;
    column columns[2]; // the second has no programs, unless the two are copied apart
    uint64_t tile;
} map_job;

typedef struct map_run {
    const map_job *map;
    uint64_t length;
    uint64_t span;
} map_run;

// Whether it copies a pair of columns, as a sort does with its keys and values, that need not be
// zipped on the way. The first is plain memory, so no view that they share is evaluated twice.
static bool copies_two_columns(const impel_map_task *task)
{
    const impel_view *const input = task->input;
    const impel_view *const output = task->output;
    return input->kind == IMPEL_VIEW_ZIP && output->kind == IMPEL_VIEW_ZIP &&
           input->child_count == 2 && input->children[0]->kind == IMPEL_VIEW_MEMORY &&
           output->children[0]->kind == IMPEL_VIEW_MEMORY &&
           output->children[1]->kind == IMPEL_VIEW_MEMORY;
}

static column plan_column(cpu_job *job, const impel_view *input, const impel_view *output,
                          uint64_t capacity)
{
    column planned = {.input = cpu_compile_read(&job->compiler, input, capacity)};
    planned.output = cpu_compile_write(&job->compiler, output, capacity);
    return planned;
}

impel_status cpu_plan_map(const impel_task *task, impel_plan *plan)
{
    map_job *map = cpu_job_begin(task, plan, sizeof *map);
    if (!map)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const uint64_t capacity = task->length.capacity;
    const impel_map_task *asked = &task->as.map;
    column *columns = map->columns;
    map->tile = cpu_tile(TILE_BYTES, asked->input->type->size, capacity);
    if (copies_two_columns(asked)) {
        for (uint32_t i = 0; i < 2; i++)
            columns[i] = plan_column(&map->job, asked->input->children[i],
                                     asked->output->children[i], capacity);
        columns[1].buffer =
            cpu_reserve_private(&map->job, map->tile * asked->input->children[1]->type->size);
    } else {
        columns[0] = plan_column(&map->job, asked->input, asked->output, capacity);
        const uint64_t buffer_bytes = cpu_buffer_bytes(columns[0].output, map->tile);
        columns[0].buffer = cpu_reserve_private(&map->job, buffer_bytes);
        map->tile = buffer_bytes > 0 ? map->tile : MAX_SPAN;
    }
    cpu_limit_workers(&map->job, capacity / MIN_SPAN);
    return cpu_job_finish(&map->job);
}

static void map_span(void *context, const cpu_worker *worker, uint64_t span)
{
    const map_run *run = context;
    const map_job *map = run->map;
    const column *first = &map->columns[0];
    const column *second = &map->columns[1];
    const uint64_t end = min_u64(run->length, (span + 1) * run->span);
    for (uint64_t start = span * run->span; start < end; start += map->tile) {
        const uint64_t count = min_u64(map->tile, end - start);
        // Either column may be written over the other, so the second is put aside meanwhile.
        void *aside = cpu_private(worker, second->buffer);
        if (second->input)
            cpu_evaluate(worker, second->input, start, count, NULL, NULL, aside);
        void *place = cpu_destination(first->output, start, cpu_private(worker, first->buffer));
        cpu_write(worker, first->output, start, count,
                  cpu_read(worker, first->input, start, count, place));
        if (second->input)
            cpu_write(worker, second->output, start, count, aside);
    }
}

impel_status cpu_run_map(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const map_job *map = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    map_run run = {.map = map, .length = cpu_length(&caller, task->length, map->job.count)};
    const uint64_t spans = map->job.workers > 1 ? (uint64_t)map->job.workers * SPANS_PER_WORKER : 1;
    run.span = min_u64(MAX_SPAN, (run.length / spans / MIN_SPAN + 1) * MIN_SPAN);
    cpu_job_run(plan, run.length, divide_up(run.length, run.span), map_span, &run);
    return IMPEL_OK;
}
