// The histogram primitive. Each part of the input has tables of its own, so skewed data causes no
// contention; where the tables would outweigh the input, there are fewer parts.
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/threads/job.h"

#include <string.h>

enum {
    TILE = 512, // short, so that the processor's prefetching carries on while bins are counted
    MIN_PART = 1 << 15,
    PARTS_PER_WORKER = 4,
    FEW_BINS = 1024,
    COPIES = 4, // of a table of few bins, so that a run of one bin is not one chain of additions
    SUM_SPAN = 1 << 12,
};

typedef struct histogram_job {
    cpu_job job;
    const cpu_program *bins;
    uint32_t bin_count;
    uint32_t size; // of a count
    uint32_t parts;
    uint32_t copies;
    uint64_t table_bytes;
    uint64_t tables; // all but the first, which is the output
    uint64_t buffer;
} histogram_job;

typedef struct histogram_run {
    const histogram_job *histogram;
    uint64_t length;
    char *output;
    char *tables;
} histogram_run;

impel_status cpu_plan_histogram(const impel_task *task, impel_plan *plan)
{
    histogram_job *histogram = cpu_job_begin(task, plan, sizeof *histogram);
    if (!histogram)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    cpu_job *job = &histogram->job;
    const uint64_t capacity = task->length.capacity;
    const uint32_t bin_count = task->as.histogram.bin_count;
    histogram->bins = cpu_compile_read(&job->compiler, task->as.histogram.bins, capacity);
    histogram->bin_count = bin_count;
    histogram->size = task->as.histogram.counts->type->size;
    histogram->copies = bin_count <= FEW_BINS && capacity >= MIN_PART ? COPIES : 1;

    const uint64_t parts = max_u64(1, capacity / max_u64(MIN_PART, 4 * (uint64_t)bin_count));
    cpu_limit_workers(job, parts);
    histogram->parts = (uint32_t)min_u64(parts, (uint64_t)job->workers *
                                                    (bin_count <= FEW_BINS ? PARTS_PER_WORKER : 1));
    histogram->table_bytes = cpu_whole_lines((uint64_t)bin_count * histogram->size);
    histogram->tables = cpu_reserve_shared(job, (histogram->parts * histogram->copies - 1) *
                                                    histogram->table_bytes);
    histogram->buffer =
        cpu_reserve_private(job, cpu_buffer_bytes(histogram->bins, min_u64(TILE, capacity)));
    return cpu_job_finish(job);
}

static char *table_at(const histogram_run *run, uint64_t index)
{
    return index == 0 ? run->output : run->tables + (index - 1) * run->histogram->table_bytes;
}

CPU_SPECIALIZED void add_to(uint32_t size, void *table, uint64_t bin, uint64_t amount)
{
    if (size == sizeof(uint32_t))
        ((uint32_t *)table)[bin] += (uint32_t)amount;
    else
        ((uint64_t *)table)[bin] += amount;
}

CPU_SPECIALIZED uint32_t greatest_bin(uint64_t count, const uint32_t *bins)
{
    uint32_t greatest = 0;
    for (uint64_t i = 0; i < count; i++)
        greatest = bins[i] > greatest ? bins[i] : greatest;
    return greatest;
}
CPU_VECTORIZE(uint32_t, greatest_bin, (uint64_t count, const uint32_t *bins),
              return greatest_bin(count, bins));

// Without a branch: a bin out of range adds nothing to bin 0.
CPU_SPECIALIZED void tally(uint32_t size, bool checks, void *table, uint32_t bin,
                           uint32_t bin_count)
{
    const uint32_t valid = !checks || bin < bin_count;
    add_to(size, table, bin & (0 - valid), valid);
}

CPU_SPECIALIZED void tally_all(uint32_t size, bool checks, char *const given[COPIES],
                               uint64_t count, const uint32_t *bins, uint32_t bin_count)
{
    char *const tables[COPIES] = {given[0], given[1], given[2], given[3]};
    uint64_t i = 0;
    for (; i + COPIES <= count; i += COPIES) {
#pragma GCC unroll 4
        for (uint32_t copy = 0; copy < COPIES; copy++)
            tally(size, checks, tables[copy], bins[i + copy], bin_count);
    }
    for (; i < count; i++)
        tally(size, checks, tables[0], bins[i], bin_count);
}

CPU_SPECIALIZED void tally_tile(uint32_t size, uint32_t level, char *const tables[COPIES],
                                uint64_t count, const uint32_t *bins, uint32_t bin_count)
{
    if (greatest_bin_levels[level](count, bins) < bin_count)
        tally_all(size, false, tables, count, bins, bin_count);
    else
        tally_all(size, true, tables, count, bins, bin_count);
}

static void tally_part(void *context, const cpu_worker *worker, uint64_t part)
{
    const histogram_run *run = context;
    const histogram_job *histogram = run->histogram;
    char *tables[COPIES];
    for (uint32_t copy = 0; copy < COPIES; copy++) {
        tables[copy] = table_at(run, part * histogram->copies + copy % histogram->copies);
        if (copy < histogram->copies)
            memset(tables[copy], 0, (uint64_t)histogram->bin_count * histogram->size);
    }
    const uint64_t span = divide_up(run->length, histogram->parts);
    const uint64_t end = min_u64(run->length, (part + 1) * span);
    for (uint64_t start = part * span; start < end; start += TILE) {
        const uint64_t count = min_u64(TILE, end - start);
        const uint32_t *bins =
            cpu_read(worker, histogram->bins, start, count, cpu_private(worker, histogram->buffer));
        if (histogram->size == sizeof(uint32_t))
            tally_tile(sizeof(uint32_t), worker->level, tables, count, bins, histogram->bin_count);
        else
            tally_tile(sizeof(uint64_t), worker->level, tables, count, bins, histogram->bin_count);
    }
}

static void sum_tables(void *context, const cpu_worker *worker, uint64_t span)
{
    (void)worker;
    const histogram_run *run = context;
    const uint32_t size = run->histogram->size;
    const uint64_t end = min_u64(run->histogram->bin_count, (span + 1) * SUM_SPAN);
    for (uint32_t index = 1; index < run->histogram->parts * run->histogram->copies; index++) {
        const void *table = table_at(run, index);
        for (uint64_t bin = span * SUM_SPAN; bin < end; bin++) {
            add_to(size, run->output, bin,
                   size == sizeof(uint32_t) ? ((const uint32_t *)table)[bin]
                                            : ((const uint64_t *)table)[bin]);
        }
    }
}

impel_status cpu_run_histogram(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const histogram_job *histogram = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    histogram_run run = {
        .histogram = histogram,
        .length = cpu_length(&caller, task->length, histogram->job.count),
        .output = cpu_address(task->as.histogram.counts->as.memory),
        .tables = cpu_shared(plan, histogram->tables),
    };
    if (histogram->bin_count == 0)
        return IMPEL_OK;
    cpu_job_run(plan, run.length, histogram->parts, tally_part, &run);
    cpu_job_run(plan, histogram->bin_count, divide_up(histogram->bin_count, SUM_SPAN), sum_tables,
                &run);
    return IMPEL_OK;
}
