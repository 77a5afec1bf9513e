// Combining values into bins. Each part of the input has a table of its own, and the tables are
// poured into the first at the end. An operator has no known identity, so every table but that one
// starts empty, with a flag for each bin that says whether it has a value yet.
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/evaluation/packing.h"
#include "backends/cpu/primitives/combiner.h"
#include "backends/cpu/primitives/primitives.h"

#include <string.h>

enum {
    TILE_BYTES = 8 * 1024,
    MAX_TILE = 2048,
    MIN_PART = 1 << 15,
    VALUES_PER_BIN = 16, // at least, in a part
    // Floats go to a second table, which is poured into the first after this many values, or more
    // if there are many bins. Otherwise a large total would lose each small value, and stop
    // growing.
    FLOAT_ROUND = 1 << 16,
};

typedef struct table {
    char *totals;
    bool *used; // NULL if all are
} table;

typedef struct bins_job {
    cpu_job job;
    const cpu_program *bins;
    const cpu_program *input;
    const cpu_program *initial;
    const cpu_program *output;
    cpu_combiner_plan combiner;
    uint32_t bin_count;
    uint64_t tile;
    uint64_t round; // how many values go into a table before it is poured, or 0 for all
    uint64_t tables;
    uint64_t recent; // a worker's second table
    uint64_t bin_buffer;
    uint64_t value_buffer;
} bins_job;

typedef struct bins_run {
    const impel_plan *plan;
    const bins_job *job;
    uint64_t length;
} bins_run;

// A table has one more place than there are bins, for the values that are left out.
static uint64_t totals_bytes(const bins_job *job)
{
    return cpu_whole_lines(((uint64_t)job->bin_count + 1) * job->combiner.size);
}

static uint64_t table_bytes(const bins_job *job)
{
    return totals_bytes(job) + cpu_whole_lines((uint64_t)job->bin_count + 1);
}

impel_status cpu_plan_reduce_by_index(const impel_task *task, impel_plan *plan)
{
    const impel_reduce_by_index_task *asked = &task->as.reduce_by_index;
    const impel_type *type = asked->input->type;
    if (task->reproducible && type_holds_float(type))
        return IMPEL_DECLINED;
    bins_job *bins = cpu_job_begin(task, plan, sizeof *bins);
    if (!bins)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    cpu_job *job = &bins->job;
    const uint64_t capacity = task->length.capacity;
    bins->combiner = cpu_plan_combiner(job, asked->combine, false, 1);
    if (!bins->combiner.loops.reduce_bins)
        return cpu_job_decline(job);
    bins->bin_count = asked->bin_count;
    bins->tile = cpu_tile(TILE_BYTES, type->size, min_u64(capacity, MAX_TILE));
    bins->bins = cpu_compile_read(&job->compiler, asked->bins, bins->tile);
    bins->input = cpu_compile_read(&job->compiler, asked->input, bins->tile);
    bins->initial = cpu_compile_read(&job->compiler, asked->initial, 1);
    bins->output = cpu_compile_write(&job->compiler, asked->output, asked->bin_count);

    const uint64_t worth_a_table = VALUES_PER_BIN * (uint64_t)asked->bin_count;
    const uint64_t round = min_u64(max_u64(FLOAT_ROUND, 16 * worth_a_table), 1 << 22);
    bins->round = bins->combiner.rounds && capacity > round ? round : 0;
    cpu_limit_workers(job, capacity / max_u64(MIN_PART, worth_a_table));
    bins->tables = cpu_reserve_shared(job, job->workers * table_bytes(bins));
    bins->recent = cpu_reserve_private(job, bins->round > 0 ? table_bytes(bins) : 0);
    bins->bin_buffer = cpu_reserve_private(job, bins->tile * sizeof(uint32_t));
    bins->value_buffer = cpu_reserve_private(job, bins->tile * type->size);
    return cpu_job_finish(job);
}

static table table_in(const bins_job *job, char *memory)
{
    return (table){memory, (bool *)(memory + totals_bytes(job))};
}

static table table_of(const bins_run *run, uint64_t part)
{
    table made =
        table_in(run->job, cpu_shared(run->plan, run->job->tables + part * table_bytes(run->job)));
    made.used = part == 0 ? NULL : made.used;
    return made;
}

static void add_values(const bins_job *job, const cpu_combiner *combiner, table to, uint64_t begin,
                       uint64_t end)
{
    const cpu_worker *worker = combiner->worker;
    const bool *unused = to.used; // no bin before it is; once none is, the flags are not needed
    for (uint64_t start = begin; start < end; start += job->tile) {
        const uint64_t count = min_u64(job->tile, end - start);
        combiner->loops->reduce_bins(
            combiner->captures, count,
            cpu_read(worker, job->bins, start, count, cpu_private(worker, job->bin_buffer)),
            job->bin_count,
            cpu_read(worker, job->input, start, count, cpu_private(worker, job->value_buffer)),
            to.totals, unused ? to.used : NULL);
        if (!unused)
            continue;
        unused = memchr(unused, false, job->bin_count - (uint64_t)(unused - to.used));
        // Without the flags, the place for what is left out needs some value too.
        if (!unused)
            memcpy(to.totals + (uint64_t)job->bin_count * job->combiner.size, to.totals,
                   job->combiner.size);
    }
}

static void pour(const bins_job *job, const cpu_combiner *combiner, table from, table to)
{
    const cpu_worker *worker = combiner->worker;
    const uint32_t size = job->combiner.size;
    uint32_t *bins = cpu_private(worker, job->bin_buffer);
    void *values = cpu_private(worker, job->value_buffer);
    for (uint64_t first = 0; first < job->bin_count; first += job->tile) {
        const uint64_t count = min_u64(job->tile, job->bin_count - first);
        const bool *used = from.used + first;
        for (uint64_t i = 0; i < count; i++)
            bins[i] = (uint32_t)(first + i);
        cpu_compress(worker, sizeof *bins, count, bins, bins, used, true);
        const uint64_t kept =
            cpu_compress(worker, size, count, values, from.totals + first * size, used, true);
        combiner->loops->reduce_bins(combiner->captures, kept, bins, job->bin_count, values,
                                     to.totals, to.used);
    }
}

static void fill_table(void *context, const cpu_worker *worker, uint64_t part)
{
    const bins_run *run = context;
    const bins_job *job = run->job;
    const uint64_t share = divide_up(run->length, job->job.workers);
    const uint64_t end = min_u64(run->length, (part + 1) * share);
    const table own = table_of(run, part);
    cpu_combiner combiner;
    cpu_combiner_bind(&combiner, &job->combiner, worker);
    if (own.used)
        memset(own.used, false, (uint64_t)job->bin_count + 1);
    if (job->round == 0) {
        add_values(job, &combiner, own, part * share, end);
        return;
    }
    const table recent = table_in(job, cpu_private(worker, job->recent));
    for (uint64_t start = part * share; start < end; start += job->round) {
        memset(recent.used, false, (uint64_t)job->bin_count + 1);
        add_values(job, &combiner, recent, start, min_u64(end, start + job->round));
        pour(job, &combiner, recent, own);
    }
}

impel_status cpu_run_reduce_by_index(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const bins_job *job = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    bins_run run = {plan, job, cpu_length(&caller, task->length, job->job.count)};
    const table first = table_of(&run, 0);
    cpu_element initial;
    cpu_evaluate(&caller, job->initial, 0, 1, NULL, NULL, &initial);
    cpu_fill(job->combiner.size, (uint64_t)job->bin_count + 1, first.totals, &initial);
    cpu_job_run(plan, run.length, job->job.workers, fill_table, &run);

    cpu_combiner combiner;
    cpu_combiner_bind(&combiner, &job->combiner, &caller);
    for (uint64_t part = 1; part < job->job.workers; part++)
        pour(job, &combiner, table_of(&run, part), first);
    cpu_write(&caller, job->output, 0, job->bin_count, first.totals);
    return IMPEL_OK;
}
