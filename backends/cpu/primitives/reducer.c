// Tiles and parts are aligned powers of two, so their totals are nodes of the reproducible tree.
#include "backends/cpu/primitives/reducer.h"

enum {
    PARTS_PER_WORKER = 32,
    SCRATCH_PERCENT = 2,
};

typedef struct reduction {
    const cpu_reducer *reducer;
    uint64_t begin;
    uint64_t end;
    uint64_t part;
    char *totals;
} reduction;

void cpu_plan_reducer(cpu_job *job, cpu_reducer *reducer, const impel_view *input,
                      uint64_t capacity, uint64_t tile)
{
    const uint64_t size = input->type->size;
    const uint64_t tiles = divide_up(capacity, tile);
    reducer->plan = job->compiler.plan;
    reducer->capacity = capacity;
    reducer->input = cpu_compile_read(&job->compiler, input, tile);
    cpu_plan_combiner_tiles(job, &reducer->combiner, tile, false);
    reducer->stack = cpu_reserve_private(job, cpu_bit_width(tiles) * size);
    reducer->buffer = cpu_reserve_private(job, cpu_buffer_bytes(reducer->input, tile));
    cpu_limit_memory(job, capacity, size, SCRATCH_PERCENT);
    reducer->max_parts = min_u64(tiles, (uint64_t)job->workers * PARTS_PER_WORKER);
    reducer->totals = cpu_reserve_shared(job, reducer->max_parts * size);
}

static void reduce_alone(const cpu_reducer *reducer, const cpu_worker *worker, uint64_t begin,
                         uint64_t end, void *total)
{
    const uint64_t tile = reducer->combiner.tile;
    cpu_combiner combiner;
    cpu_combiner_bind(&combiner, &reducer->combiner, worker);
    void *stack = cpu_private(worker, reducer->stack);
    void *buffer = cpu_private(worker, reducer->buffer);
    uint64_t tiles = 0;
    for (uint64_t start = begin; start < end; start += tile) {
        const uint64_t count = min_u64(tile, end - start);
        cpu_element next;
        combiner.ahead = cpu_uncached(reducer->input, reducer->capacity, start + tile);
        cpu_combiner_total(&combiner, count, cpu_read(worker, reducer->input, start, count, buffer),
                           &next);
        cpu_combiner_push(&combiner, stack, tiles++, &next);
    }
    cpu_combiner_collapse(&combiner, stack, tiles, total);
}

static void reduce_part(void *context, const cpu_worker *worker, uint64_t part)
{
    const reduction *run = context;
    const uint64_t begin = run->begin + part * run->part;
    reduce_alone(run->reducer, worker, begin, min_u64(run->end, begin + run->part),
                 run->totals + part * run->reducer->combiner.size);
}

static void reduce_together(const cpu_reducer *reducer, uint64_t begin, uint64_t end, void *total)
{
    reduction run = {reducer, begin, end, reducer->combiner.tile,
                     cpu_shared(reducer->plan, reducer->totals)};
    while (divide_up(end - begin, run.part) > reducer->max_parts)
        run.part *= 2;
    const uint64_t parts = divide_up(end - begin, run.part);
    cpu_job_run(reducer->plan, end - begin, parts, reduce_part, &run);

    const cpu_worker caller = cpu_worker_at(reducer->plan, 0);
    cpu_combiner combiner;
    cpu_combiner_bind(&combiner, &reducer->combiner, &caller);
    void *stack = cpu_private(&caller, reducer->stack);
    for (uint64_t part = 0; part < parts; part++)
        cpu_combiner_push(&combiner, stack, part, run.totals + part * reducer->combiner.size);
    cpu_combiner_collapse(&combiner, stack, parts, total);
}

void cpu_reduce_stretch(const cpu_reducer *reducer, const cpu_worker *worker, uint64_t begin,
                        uint64_t end, void *total)
{
    if (worker)
        reduce_alone(reducer, worker, begin, end, total);
    else
        reduce_together(reducer, begin, end, total);
}
