// The map primitive.
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/threads/job.h"

enum {
    TILE_BYTES = 8 * 1024,
    SPANS_PER_WORKER = 16,
    MIN_SPAN = 64,
    MAX_SPAN = 1 << 17,
};

typedef struct map_job {
    cpu_job job;
    const cpu_program *input;
    const cpu_program *output;
    uint64_t tile;
    uint64_t buffer;
} map_job;

typedef struct map_run {
    const map_job *map;
    uint64_t length;
    uint64_t span;
} map_run;

impel_status cpu_plan_map(const impel_task *task, impel_plan *plan)
{
    map_job *map = cpu_job_begin(task, plan, sizeof *map);
    if (!map)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const uint64_t capacity = task->length.capacity;
    const uint32_t size = task->as.map.input->type->size;
    map->input = cpu_compile_read(&map->job.compiler, task->as.map.input, capacity);
    map->output = cpu_compile_write(&map->job.compiler, task->as.map.output, capacity);
    map->tile = cpu_buffer_bytes(map->output, 1) ? cpu_tile(TILE_BYTES, size, capacity) : MAX_SPAN;
    map->buffer = cpu_reserve_private(&map->job, cpu_buffer_bytes(map->output, map->tile));
    cpu_limit_workers(&map->job, capacity / MIN_SPAN);
    return cpu_job_finish(&map->job);
}

static void map_span(void *context, const cpu_worker *worker, uint64_t span)
{
    const map_run *run = context;
    const map_job *map = run->map;
    const uint64_t end = cpu_min(run->length, (span + 1) * run->span);
    for (uint64_t start = span * run->span; start < end; start += map->tile) {
        const uint64_t count = cpu_min(map->tile, end - start);
        void *place = cpu_destination(map->output, start, cpu_private(worker, map->buffer));
        cpu_write(worker, map->output, start, count,
                  cpu_read(worker, map->input, start, count, place));
    }
}

impel_status cpu_run_map(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const map_job *map = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    map_run run = {.map = map, .length = cpu_length(&caller, task->length, map->job.count)};
    const uint64_t spans = map->job.workers > 1 ? (uint64_t)map->job.workers * SPANS_PER_WORKER : 1;
    run.span = cpu_min(MAX_SPAN, (run.length / spans / MIN_SPAN + 1) * MIN_SPAN);
    cpu_job_run(plan, run.length, cpu_divide_up(run.length, run.span), map_span, &run);
    return IMPEL_OK;
}
