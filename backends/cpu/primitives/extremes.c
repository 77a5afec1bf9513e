// The least and the greatest key. Workers keep only the best key so far and the tile that it came
// from, and most tiles are passed over after one comparison of each key. The index is found last,
// by looking through the winning tile again.
#include "backends/cpu/evaluation/flags.h"
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/sorting/order.h"

#include <string.h>

enum {
    TILE_BYTES = 8 * 1024,
    PARTS_PER_WORKER = 8,
    SCRATCH_PERCENT = 2,
};

typedef enum side {
    LEAST,
    GREATEST,
    SIDES
} side;

typedef struct champion {
    uint64_t tile_start;
    char key[];
} champion;

typedef struct extremes_job {
    cpu_job job;
    const cpu_program *keys;
    const cpu_program *outputs[SIDES]; // NULL for a side that is not wanted
    cpu_order_plan order;
    uint64_t tile;
    uint64_t max_parts;
    uint64_t champions;     // one for each side of each part
    uint64_t copies[SIDES]; // a tile of the best key so far
    uint64_t rounds[2];     // the winners of a tournament's odd and even rounds
    uint64_t buffer;
    uint64_t flags;
} extremes_job;

typedef struct extremes_run {
    const extremes_job *job;
    uint64_t length;
    uint64_t part;
    char *champions;
} extremes_run;

static uint64_t champion_bytes(const extremes_job *extremes)
{
    return cpu_whole_lines(sizeof(champion) + extremes->order.size);
}

impel_status cpu_plan_extremes(const impel_task *task, impel_plan *plan)
{
    extremes_job *extremes = cpu_job_begin(task, plan, sizeof *extremes);
    if (!extremes)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const impel_extremes_task *asked = &task->as.extremes;
    cpu_job *job = &extremes->job;
    const uint64_t capacity = task->length.capacity;
    const uint32_t size = asked->keys->type->size;
    const uint64_t tile = cpu_tile(TILE_BYTES, size, capacity);
    const uint64_t tiles = cpu_divide_up(capacity, tile);
    extremes->tile = tile;
    extremes->keys = cpu_compile_read(&job->compiler, asked->keys, tile);
    extremes->outputs[LEAST] = cpu_compile_write(&job->compiler, asked->least, 1);
    extremes->outputs[GREATEST] = cpu_compile_write(&job->compiler, asked->greatest, 1);
    extremes->order = cpu_plan_comparisons(job, asked->less, size, tile);
    for (uint32_t i = 0; i < 2; i++) {
        extremes->copies[i] = cpu_reserve_private(job, extremes->outputs[i] ? tile * size : 0);
        extremes->rounds[i] = cpu_reserve_private(job, tile / 2 * size);
    }
    extremes->buffer = cpu_reserve_private(job, cpu_buffer_bytes(extremes->keys, tile));
    extremes->flags = cpu_reserve_private(job, tile);
    cpu_limit_workers(job, tiles);
    cpu_limit_memory(job, capacity, size, SCRATCH_PERCENT);
    extremes->max_parts = job->workers > 1 ? (uint64_t)job->workers * PARTS_PER_WORKER : 1;
    extremes->champions =
        cpu_reserve_shared(job, extremes->max_parts * SIDES * champion_bytes(extremes));
    return cpu_job_finish(job);
}

static champion *champion_of(const extremes_run *run, uint64_t part, side wanted)
{
    return (champion *)(run->champions + (part * SIDES + wanted) * champion_bytes(run->job));
}

// Gives a flag for each i: whether a[i] is strictly better than b[i].
static const bool *beats(const extremes_job *extremes, const cpu_order *order, side wanted,
                         uint64_t count, const void *a, const void *b)
{
    bool *flags = cpu_private(order->worker, extremes->flags);
    cpu_order_compare(order, count, wanted == LEAST ? a : b, wanted == LEAST ? b : a, flags);
    return flags;
}

// One of the best keys. Each round sets the first half against the last, which vectorises.
static const char *best_key(const extremes_job *extremes, const cpu_order *order, side wanted,
                            uint64_t count, const char *keys)
{
    const uint32_t size = extremes->order.size;
    for (uint32_t round = 0; count > 1; round ^= 1) {
        const uint64_t pairs = count / 2;
        count -= pairs;
        const char *rivals = keys + count * size;
        char *winners = cpu_private(order->worker, extremes->rounds[round]);
        cpu_blend(order->worker->level, size, pairs, winners,
                  beats(extremes, order, wanted, pairs, rivals, keys), rivals, keys);
        memcpy(winners + pairs * size, keys + pairs * size, (count - pairs) * size);
        keys = winners;
    }
    return keys;
}

static const void *read_tile(const extremes_job *extremes, const cpu_worker *worker, uint64_t start,
                             uint64_t count)
{
    return cpu_read(worker, extremes->keys, start, count, cpu_private(worker, extremes->buffer));
}

static void search_part(void *context, const cpu_worker *worker, uint64_t part)
{
    const extremes_run *run = context;
    const extremes_job *extremes = run->job;
    const uint32_t size = extremes->order.size;
    cpu_order order;
    cpu_order_bind(&order, &extremes->order, worker);
    const uint64_t begin = part * run->part;
    const uint64_t end = cpu_min(run->length, begin + run->part);
    for (uint64_t start = begin; start < end; start += extremes->tile) {
        const uint64_t count = cpu_min(extremes->tile, end - start);
        const void *keys = read_tile(extremes, worker, start, count);
        for (side wanted = LEAST; wanted < SIDES; wanted++) {
            char *copies = cpu_private(worker, extremes->copies[wanted]);
            if (!extremes->outputs[wanted] ||
                (start > begin &&
                 !memchr(beats(extremes, &order, wanted, count, keys, copies), true, count)))
                continue;
            champion *best = champion_of(run, part, wanted);
            best->tile_start = start;
            memcpy(best->key, best_key(extremes, &order, wanted, count, keys), size);
            cpu_copy_pitched(size, count, copies, size, best->key, 0);
        }
    }
}

// The first key of the champion's tile that the champion does not beat.
static uint64_t locate(const extremes_run *run, const cpu_order *order, side wanted,
                       const champion *best)
{
    const extremes_job *extremes = run->job;
    const uint32_t size = extremes->order.size;
    const uint64_t count = cpu_min(extremes->tile, run->length - best->tile_start);
    const char *keys = read_tile(extremes, order->worker, best->tile_start, count);
    char *copies = cpu_private(order->worker, extremes->copies[wanted]);
    cpu_copy_pitched(size, count, copies, size, best->key, 0);
    const bool *beaten = beats(extremes, order, wanted, count, copies, keys);
    // Under an order such as <= a key beats itself, so its bytes are looked for too.
    uint64_t index = 0;
    while (
        index + 1 < count && beaten[index] &&
        (keys[index * size] != best->key[0] || memcmp(keys + index * size, best->key, size) != 0))
        index++;
    return best->tile_start + index;
}

impel_status cpu_run_extremes(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const extremes_job *extremes = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    extremes_run run = {.job = extremes,
                        .length = cpu_length(&caller, task->length, extremes->job.count),
                        .champions = cpu_shared(plan, extremes->champions)};
    run.part = extremes->tile *
               cpu_max(1, cpu_divide_up(run.length, extremes->tile * extremes->max_parts));
    const uint64_t parts = cpu_divide_up(run.length, run.part);
    cpu_job_run(plan, run.length, parts, search_part, &run);

    cpu_order order;
    cpu_order_bind(&order, &extremes->order, &caller);
    for (side wanted = LEAST; wanted < SIDES; wanted++) {
        if (!extremes->outputs[wanted])
            continue;
        const champion *best = champion_of(&run, 0, wanted);
        for (uint64_t part = 1; part < parts; part++) {
            const champion *rival = champion_of(&run, part, wanted);
            best = *beats(extremes, &order, wanted, 1, rival->key, best->key) ? rival : best;
        }
        const uint64_t index = parts > 0 ? locate(&run, &order, wanted, best) : 0;
        cpu_write(&caller, extremes->outputs[wanted], 0, 1, &index);
    }
    return IMPEL_OK;
}
