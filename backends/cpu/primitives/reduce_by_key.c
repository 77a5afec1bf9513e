// The reduce-by-key primitive. A tile's runs are totalled on their own. The run that is open at its
// end goes to the next tile, and is written by the one in which it closes.
#include "backends/cpu/evaluation/flags.h"
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/primitives/combiner.h"
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/threads/relay.h"

#include <string.h>

enum {
    TILE_BYTES = 192 * 1024
};

typedef struct keyed_job {
    cpu_job job;
    const cpu_program *keys;
    const cpu_program *values;
    const cpu_program *equal;
    const cpu_program *keys_out;
    const cpu_program *values_out;
    const cpu_program *count;
    cpu_combiner_plan combiner;
    uint64_t out_capacity;
    uint32_t key_size;
    uint64_t tile;
    uint64_t key_buffer;
    uint64_t value_buffer;
    uint64_t continues; // whether each element's key equals the one before
    uint64_t starts;    // of the runs
    uint64_t is_long;
    uint64_t long_runs; // those with elements still to combine
    uint64_t totals;    // after a place for the run that was open
    uint64_t pairs;     // for an operator without loops: a piece of indices, and two of operands
} keyed_job;

typedef struct keyed_run {
    cpu_relay relay;
    const keyed_job *keyed;
    uint64_t length;
    cpu_element open;
} keyed_run;

static bool folds(const keyed_job *keyed)
{
    return cpu_direct_loops(keyed->combiner.program, NULL)->reduce != NULL;
}

impel_status cpu_plan_reduce_by_key(const impel_task *task, impel_plan *plan)
{
    keyed_job *keyed = cpu_job_begin(task, plan, sizeof *keyed);
    if (!keyed)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const impel_reduce_by_key_task *asked = &task->as.reduce_by_key;
    cpu_job *job = &keyed->job;
    const uint64_t capacity = task->length.capacity;
    const uint64_t size = asked->values->type->size;
    keyed->key_size = asked->keys->type->size;
    keyed->out_capacity = asked->out_capacity;
    const uint64_t tile =
        cpu_tile(TILE_BYTES, keyed->key_size + 2 * size + 2 * sizeof(uint64_t), capacity);
    keyed->tile = tile;
    keyed->keys = cpu_compile_read(&job->compiler, asked->keys, tile);
    keyed->values = cpu_compile_read(&job->compiler, asked->values, tile);
    keyed->equal = cpu_compile_read(&job->compiler, asked->equal, tile);
    keyed->keys_out = cpu_compile_write(&job->compiler, asked->keys_out, tile);
    keyed->values_out = cpu_compile_write(&job->compiler, asked->values_out, tile);
    keyed->count = cpu_compile_write(&job->compiler, asked->count, 1);
    keyed->combiner = cpu_plan_combiner(job, asked->combine, false, capacity);
    keyed->key_buffer = cpu_reserve_private(job, (tile + 1) * keyed->key_size);
    keyed->value_buffer = cpu_reserve_private(job, tile * size);
    keyed->continues = cpu_reserve_private(job, tile + 1);
    keyed->starts = cpu_reserve_private(job, (tile + 1) * sizeof(uint64_t));
    keyed->is_long = cpu_reserve_private(job, tile);
    keyed->long_runs = cpu_reserve_private(job, tile * sizeof(uint64_t));
    keyed->totals = cpu_reserve_private(job, (tile + 1) * size);
    if (!folds(keyed))
        keyed->pairs =
            cpu_reserve_private(job, keyed->combiner.piece * (sizeof(uint64_t) + 2 * size));
    if (asked->out_capacity < capacity)
        plan->may_fault = true;
    cpu_limit_workers(job, cpu_divide_up(capacity, tile));
    return cpu_job_finish(job);
}

// The runs of one tile. The first may have begun in an earlier one.
typedef struct tile_runs {
    uint64_t count;
    const uint64_t *starts; // and then the tile's end
    uint64_t *long_runs;
    uint64_t long_count;
} tile_runs;

static void keep_longer_than(tile_runs *runs, uint64_t length)
{
    uint64_t kept = 0;
    for (uint64_t i = 0; i < runs->long_count; i++) {
        const uint64_t run = runs->long_runs[i];
        runs->long_runs[kept] = run;
        kept += runs->starts[run + 1] - runs->starts[run] > length;
    }
    runs->long_count = kept;
}

// values[i] = combine(values[i], values[i + distance]) for each listed i.
static void combine_at(const keyed_job *keyed, const cpu_combiner *combiner, char *values,
                       uint64_t distance, uint64_t count)
{
    const uint32_t size = keyed->combiner.size;
    uint64_t *indices = cpu_private(combiner->worker, keyed->pairs);
    char *lefts = (char *)(indices + keyed->combiner.piece);
    char *rights = lefts + keyed->combiner.piece * size;
    cpu_gather(size, count, lefts, values, size, indices);
    cpu_gather(size, count, rights, values + distance * size, size, indices);
    cpu_combine(combiner, count, lefts, rights, lefts);
    cpu_scatter(size, count, values, size, indices, lefts);
}

// Leaves each run's total at its start, working on a level of all their trees at a time.
static void total_as_trees(const keyed_job *keyed, const cpu_combiner *combiner, tile_runs *runs,
                           char *values)
{
    uint64_t *indices = cpu_private(combiner->worker, keyed->pairs);
    for (uint64_t distance = 1; runs->long_count > 0; distance *= 2) {
        uint64_t listed = 0;
        for (uint64_t i = 0; i < runs->long_count; i++) {
            const uint64_t *bounds = runs->starts + runs->long_runs[i];
            for (uint64_t at = bounds[0]; at + distance < bounds[1]; at += 2 * distance) {
                indices[listed++] = at;
                if (listed == keyed->combiner.piece) {
                    combine_at(keyed, combiner, values, distance, listed);
                    listed = 0;
                }
            }
        }
        combine_at(keyed, combiner, values, distance, listed);
        keep_longer_than(runs, 2 * distance);
    }
}

static void total_runs(const keyed_job *keyed, const cpu_combiner *combiner, tile_runs *runs,
                       uint64_t start, char *totals)
{
    const cpu_worker *worker = combiner->worker;
    const uint32_t size = keyed->combiner.size;
    const uint64_t *starts = runs->starts;
    char *buffer = cpu_private(worker, keyed->value_buffer);
    if (!folds(keyed)) {
        cpu_evaluate(worker, keyed->values, start, starts[runs->count], NULL, NULL, buffer);
        total_as_trees(keyed, combiner, runs, buffer);
        cpu_gather(size, runs->count, totals, buffer, size, starts);
        return;
    }
    const char *values = cpu_read(worker, keyed->values, start, starts[runs->count], buffer);
    cpu_gather(size, runs->count, totals, values, size, starts);
    for (uint64_t i = 0; i < runs->long_count; i++) {
        const uint64_t run = runs->long_runs[i];
        combiner->loops->reduce(combiner->captures, starts[run + 1] - starts[run] - 1,
                                values + (starts[run] + 1) * size, totals + run * size);
    }
}

// Finds the runs of a tile, and packs the keys of those that begin in it into the key buffer.
static tile_runs find_runs(const keyed_job *keyed, const cpu_worker *worker, uint64_t start,
                           uint64_t count, bool *first_continues)
{
    const uint32_t size = keyed->key_size;
    const uint64_t earlier = start > 0;
    void *buffer = cpu_private(worker, keyed->key_buffer);
    const char *keys = cpu_read(worker, keyed->keys, start - earlier, count + earlier, buffer);
    bool *continues = cpu_private(worker, keyed->continues);
    continues[0] = false;
    cpu_evaluate(worker, keyed->equal, 0, count + earlier - 1, keys, keys + size,
                 continues + 1 - earlier);
    cpu_compress(worker->level, size, count, buffer, keys + earlier * size, continues, false);

    *first_continues = continues[0];
    continues[0] = false;
    uint64_t *starts = cpu_private(worker, keyed->starts);
    const uint64_t run_count = cpu_indices_where(worker->level, count, starts, continues, false);
    starts[run_count] = count;

    // A run is long if the element after its start continues it.
    continues[count] = false;
    bool *is_long = cpu_private(worker, keyed->is_long);
    cpu_gather(sizeof(bool), run_count, is_long, continues + 1, sizeof(bool), starts);
    tile_runs runs = {
        .count = run_count, .starts = starts, .long_runs = cpu_private(worker, keyed->long_runs)};
    runs.long_count = cpu_indices_where(worker->level, run_count, runs.long_runs, is_long, true);
    return runs;
}

static void reduce_tile(void *context, const cpu_worker *worker, uint64_t tile)
{
    keyed_run *run = context;
    const keyed_job *keyed = run->keyed;
    const uint32_t size = keyed->combiner.size;
    const uint64_t start = tile * keyed->tile;
    cpu_combiner combiner;
    cpu_combiner_bind(&combiner, &keyed->combiner, worker);
    bool continues;
    tile_runs runs =
        find_runs(keyed, worker, start, cpu_min(keyed->tile, run->length - start), &continues);
    char *totals = cpu_private(worker, keyed->totals + size);
    total_runs(keyed, &combiner, &runs, start, totals);
    const uint64_t begun = runs.count - continues;

    cpu_relay_wait(&run->relay, tile);
    const uint64_t before = run->relay.count;
    run->relay.count += begun;
    if (continues)
        cpu_combine(&combiner, 1, &run->open, totals, totals);
    else
        memcpy(totals - size, &run->open, size);
    memcpy(&run->open, totals + (runs.count - 1) * size, size);
    cpu_relay_pass(&run->relay, tile);

    cpu_write_within(worker, keyed->keys_out, keyed->out_capacity, before, begun,
                     cpu_private(worker, keyed->key_buffer));
    const uint64_t inherited = tile > 0;
    cpu_write_within(worker, keyed->values_out, keyed->out_capacity, before - inherited,
                     begun + inherited - 1, inherited && !continues ? totals - size : totals);
}

impel_status cpu_run_reduce_by_key(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const keyed_job *keyed = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    keyed_run run = {.keyed = keyed, .length = cpu_length(&caller, task->length, keyed->job.count)};
    cpu_job_run(plan, run.length, cpu_divide_up(run.length, keyed->tile), reduce_tile, &run);
    if (run.length > 0)
        cpu_write_within(&caller, keyed->values_out, keyed->out_capacity, run.relay.count - 1, 1,
                         &run.open);
    cpu_write(&caller, keyed->count, 0, 1, &run.relay.count);
    return IMPEL_OK;
}
