// An operator with loops takes a tile in short blocks, so that reading memory overlaps with the
// work. Any other is applied to many runs at once, a level of their trees at a time.
#include "backends/cpu/primitives/run_totals.h"

#include "backends/cpu/evaluation/flags.h"
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/evaluation/packing.h"
#include "backends/cpu/machine.h"

#include <string.h>

enum {
    TILE_BYTES = 128 * 1024,
    BLOCK_BYTES = 4 * 1024,
    // A block's runs are totalled in one of three ways, by their average length. Long runs get a
    // call each. Middling runs share one call, which branches at the end of each. Short runs share
    // one running total, without branches.
    LONG_RUN = 48,                                         // elements
    MIDDLING_RUN_BYTES = 128,                              // of keys and values
    MOST_MIDDLING_RUNS = BLOCK_BYTES / MIDDLING_RUN_BYTES, // in a block
};

// The next block of a tile.
typedef struct block {
    uint64_t count;
    const char *keys;
    bool *starts; // whether each element starts a run
} block;

typedef struct unfinished_runs {
    const uint64_t *starts; // of all the runs, and then the tile's end
    uint64_t *long_runs;    // those with elements still to combine
    uint64_t long_count;
} unfinished_runs;

static bool folds(const cpu_runs_plan *plan)
{
    return plan->combiner.loops.reduce != NULL;
}

cpu_runs_plan cpu_plan_runs(cpu_job *job, const impel_reduce_by_key_task *task, uint64_t capacity)
{
    const uint64_t size = task->values->type->size;
    cpu_runs_plan plan = {.key_size = task->keys->type->size, .capacity = capacity};
    plan.combiner = cpu_plan_combiner(job, task->combine, false, capacity);
    plan.tile = cpu_tile(TILE_BYTES, plan.key_size + size + sizeof(uint64_t), capacity);
    plan.block = folds(&plan) ? cpu_tile(BLOCK_BYTES, plan.key_size + size, plan.tile) : plan.tile;
    plan.keys = cpu_compile_read(&job->compiler, task->keys, plan.block);
    plan.values = cpu_compile_read(&job->compiler, task->values, plan.block);
    plan.equal = cpu_compile_read(&job->compiler, task->equal, plan.block);
    plan.key_buffer = cpu_reserve_private(job, cpu_buffer_bytes(plan.keys, plan.block + 1));
    plan.value_buffer = cpu_reserve_private(job, (plan.block + 1) * size);
    plan.flags = cpu_reserve_private(job, plan.block);
    plan.first_keys = cpu_reserve_private(job, plan.tile * plan.key_size);
    plan.totals = cpu_reserve_private(job, (plan.tile + 1) * size);
    plan.starts = cpu_reserve_private(job, (plan.block + 1) * sizeof(uint64_t));
    if (!folds(&plan)) {
        plan.long_runs = cpu_reserve_private(job, plan.tile * sizeof(uint64_t));
        plan.pairs = cpu_reserve_private(job, plan.combiner.piece * (sizeof(uint64_t) + 2 * size));
    }
    return plan;
}

// A tile's first element always counts as a start.
static block read_block(const cpu_runs_plan *plan, const cpu_worker *worker, cpu_tile_runs *runs,
                        uint64_t start, uint64_t count)
{
    const uint64_t earlier = start > 0;
    const char *keys = cpu_read(worker, plan->keys, start - earlier, count + earlier,
                                cpu_private(worker, plan->key_buffer));
    bool *flags = cpu_private(worker, plan->flags);
    flags[0] = false;
    cpu_apply(worker, plan->equal, count + earlier - 1, keys, keys + plan->key_size,
              flags + 1 - earlier);
    if (runs->count == 0) {
        runs->first_continues = flags[0];
        flags[0] = false;
    }
    cpu_invert_flags(worker->level, count, flags);
    return (block){count, keys + earlier * plan->key_size, flags};
}

// Scans the block with a total that restarts at each run. The running total just before each start
// is then the total of the run that ends there.
static void fold_short_runs(const cpu_runs_plan *plan, const cpu_combiner *combiner,
                            cpu_tile_runs *runs, block next, const char *values, void *total)
{
    const cpu_worker *worker = combiner->worker;
    const uint32_t size = plan->combiner.size;
    char *running = cpu_private(worker, plan->value_buffer);
    memcpy(running, total, size);
    combiner->loops->segments(combiner->captures, next.count, next.starts, values, running + size,
                              total);
    cpu_compress(worker, size, next.count, runs->totals - size + runs->count * size, running,
                 next.starts, true);
    runs->count +=
        cpu_compress(worker, plan->key_size, next.count, runs->keys + runs->count * plan->key_size,
                     next.keys, next.starts, true);
}

// One call of the operator's loop totals all the runs that start in the block. There is at least
// one.
static void fold_middling_runs(const cpu_runs_plan *plan, const cpu_combiner *combiner,
                               cpu_tile_runs *runs, block next, const char *values, void *total)
{
    const uint32_t size = plan->combiner.size;
    uint64_t *starts = cpu_private(combiner->worker, plan->starts);
    const uint64_t count =
        cpu_indices_where(combiner->worker, next.count, starts, next.starts, true);
    starts[count] = next.count;
    uint16_t listed[MOST_MIDDLING_RUNS];
    for (uint64_t run = 0; run < count; run++)
        listed[run] = (uint16_t)run;
    char *totals = runs->totals + runs->count * size;
    combiner->loops->reduce(combiner->captures, starts[0], values, total);
    memcpy(totals - size, total, size);
    combiner->loops->fold_spans(combiner->captures, &(impel_spans){count, listed, starts, 0},
                                values + starts[0] * size, NULL, totals, false);
    memcpy(total, totals + (count - 1) * size, size);
    cpu_gather(plan->key_size, count, runs->keys + runs->count * plan->key_size, next.keys,
               plan->key_size, starts);
    runs->count += count;
}

// With AVX-512, the built-in sum's way for short runs is quicker for middling ones too.
static bool suits_middling_runs(const cpu_combiner *combiner)
{
    return combiner->loops->fold_spans &&
           !(combiner->plan->sums_vectors && combiner->worker->has_avx512);
}

static void fold_long_runs(const cpu_runs_plan *plan, const cpu_combiner *combiner,
                           cpu_tile_runs *runs, block next, const char *values, void *total)
{
    const uint32_t size = plan->combiner.size;
    for (uint64_t at = 0;; at++) {
        const bool *start = memchr(next.starts + at, true, next.count - at);
        const uint64_t end = start ? (uint64_t)(start - next.starts) : next.count;
        combiner->loops->reduce(combiner->captures, end - at, values + at * size, total);
        if (!start)
            return;
        at = end;
        cpu_copy_element(size, runs->totals - size + runs->count * size, total);
        cpu_copy_element(size, total, values + at * size);
        cpu_copy_element(plan->key_size, runs->keys + runs->count++ * plan->key_size,
                         next.keys + at * plan->key_size);
    }
}

// On most processors, a whole block of prefetches at once holds up the work for longer than it
// saves.
static void fetch_ahead(const cpu_runs_plan *plan, const cpu_program *array, uint64_t start)
{
    if (cpu_machine_fetches_deeply)
        cpu_fetch_ahead(array, plan->capacity, start, plan->block);
}

static void fold_runs(const cpu_runs_plan *plan, const cpu_combiner *combiner, cpu_tile_runs *runs,
                      uint64_t start, uint64_t count)
{
    const cpu_worker *worker = combiner->worker;
    const uint32_t size = plan->combiner.size;
    cpu_element total;
    for (uint64_t done = 0; done < count; done += plan->block) {
        fetch_ahead(plan, plan->values, start + done);
        const block next =
            read_block(plan, worker, runs, start + done, min_u64(plan->block, count - done));
        fetch_ahead(plan, plan->keys, start + done);
        const char *values = cpu_read(worker, plan->values, start + done, next.count,
                                      cpu_private(worker, plan->value_buffer + size));
        if (done == 0)
            memcpy(&total, values, size);
        const uint64_t begun = cpu_count_true(worker->level, next.count, next.starts);
        const uint64_t bytes = next.count * (plan->key_size + size);
        if (!combiner->loops->segments || begun * LONG_RUN <= next.count)
            fold_long_runs(plan, combiner, runs, next, values, &total);
        else if (suits_middling_runs(combiner) &&
                 begun * MIDDLING_RUN_BYTES <= min_u64(bytes, BLOCK_BYTES))
            fold_middling_runs(plan, combiner, runs, next, values, &total);
        else
            fold_short_runs(plan, combiner, runs, next, values, &total);
    }
    memcpy(runs->totals + (runs->count - 1) * size, &total, size);
}

static void keep_longer_than(unfinished_runs *runs, uint64_t length)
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
static void combine_at(const cpu_runs_plan *plan, const cpu_combiner *combiner, char *values,
                       uint64_t distance, uint64_t count)
{
    const uint32_t size = plan->combiner.size;
    uint64_t *indices = cpu_private(combiner->worker, plan->pairs);
    char *lefts = (char *)(indices + plan->combiner.piece);
    char *rights = lefts + plan->combiner.piece * size;
    cpu_gather(size, count, lefts, values, size, indices);
    cpu_gather(size, count, rights, values + distance * size, size, indices);
    cpu_combine(combiner, count, lefts, rights, lefts);
    cpu_scatter(size, count, values, size, indices, lefts);
}

// Leaves each run's total at its start, working on a level of all their trees at a time.
static void total_as_trees(const cpu_runs_plan *plan, const cpu_combiner *combiner,
                           unfinished_runs *runs, char *values)
{
    uint64_t *indices = cpu_private(combiner->worker, plan->pairs);
    for (uint64_t distance = 1; runs->long_count > 0; distance *= 2) {
        uint64_t listed = 0;
        for (uint64_t i = 0; i < runs->long_count; i++) {
            const uint64_t *bounds = runs->starts + runs->long_runs[i];
            for (uint64_t at = bounds[0]; at + distance < bounds[1]; at += 2 * distance) {
                indices[listed++] = at;
                if (listed == plan->combiner.piece) {
                    combine_at(plan, combiner, values, distance, listed);
                    listed = 0;
                }
            }
        }
        combine_at(plan, combiner, values, distance, listed);
        keep_longer_than(runs, 2 * distance);
    }
}

static void combine_runs(const cpu_runs_plan *plan, const cpu_combiner *combiner,
                         cpu_tile_runs *runs, uint64_t start, uint64_t count)
{
    const cpu_worker *worker = combiner->worker;
    const uint32_t size = plan->combiner.size;
    const block all = read_block(plan, worker, runs, start, count);
    uint64_t *starts = cpu_private(worker, plan->starts);
    runs->count = cpu_indices_where(worker, count, starts, all.starts, true);
    starts[runs->count] = count;
    cpu_gather(plan->key_size, runs->count, runs->keys, all.keys, plan->key_size, starts);

    unfinished_runs unfinished = {starts, cpu_private(worker, plan->long_runs), runs->count};
    for (uint64_t run = 0; run < runs->count; run++)
        unfinished.long_runs[run] = run;
    keep_longer_than(&unfinished, 1);
    char *values = cpu_private(worker, plan->value_buffer);
    cpu_evaluate(worker, plan->values, start, count, NULL, NULL, values);
    total_as_trees(plan, combiner, &unfinished, values);
    cpu_gather(size, runs->count, runs->totals, values, size, starts);
}

cpu_tile_runs cpu_total_runs(const cpu_runs_plan *plan, const cpu_combiner *combiner,
                             uint64_t start, uint64_t count)
{
    cpu_tile_runs runs = {
        .keys = cpu_private(combiner->worker, plan->first_keys),
        .totals = cpu_private(combiner->worker, plan->totals + plan->combiner.size),
    };
    (folds(plan) ? fold_runs : combine_runs)(plan, combiner, &runs, start, count);
    return runs;
}
