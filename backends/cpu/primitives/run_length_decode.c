// Run-length decoding. A worker finds the run in which its span of the output starts, and then
// walks along the runs. So the work is even however long the runs are.
#include "backends/cpu/prefetch.h"
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/threads/job.h"

#include <string.h>

enum {
    TILE_BYTES = 16 * 1024,
    VALUE_BYTES = 2 * 1024, // read at a time
    SIP_RUNS = 16,          // between fetches of the output's memory
    // If the runs so far have fewer elements than this on average, so few of them would not be
    // worth a call, and a sip takes more.
    SHORT_RUN = 8,
    SIP_SHORT_RUNS = 128,
    // A run is written this much at a time, and the next overwrites the copies that are too many.
    // Short runs then need no branch on their length.
    BLIND_BYTES = 64,
    // Used instead for elements of up to 4 bytes, if the average run is at most a quarter of this.
    SHORT_BLIND_BYTES = 32,
    BATCH = 4,          // runs whose ends are loaded together
    LARGEST_BLIND = 16, // bytes of an element
};

typedef struct decode_job {
    cpu_job job;
    const cpu_program *run_count;
    const cpu_program *values;
    const cpu_program *output;
    uint32_t size;
    uint64_t tile;
    uint64_t block; // of runs
    uint64_t value_buffer;
    uint64_t buffer;
} decode_job;

typedef struct decode_run {
    const decode_job *decode;
    const uint64_t *ends;
    uint64_t runs;
    uint64_t length;
} decode_run;

impel_status cpu_plan_run_length_decode(const impel_task *task, impel_plan *plan)
{
    decode_job *decode = cpu_job_begin(task, plan, sizeof *decode);
    if (!decode)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const impel_run_length_decode_task *asked = &task->as.run_length_decode;
    cpu_job *job = &decode->job;
    const uint64_t capacity = task->length.capacity;
    const uint32_t size = asked->values->type->size;
    decode->size = size;
    decode->tile = cpu_tile(TILE_BYTES, size, capacity);
    decode->block = cpu_tile(VALUE_BYTES, size, asked->runs.capacity);

    // The values of empty runs are read too, so they must not be able to raise a fault.
    const bool may_fault = plan->may_fault;
    plan->may_fault = false;
    decode->values = cpu_compile_read(&job->compiler, asked->values, decode->block);
    if (plan->may_fault)
        return cpu_job_decline(job);
    plan->may_fault = may_fault;

    decode->run_count = cpu_job_count(job, asked->runs);
    decode->output = cpu_compile_write(&job->compiler, asked->output, decode->tile);
    decode->value_buffer =
        cpu_reserve_private(job, cpu_buffer_bytes(decode->values, decode->block));
    decode->buffer = cpu_reserve_private(job, (decode->tile + 1) * size + BLIND_BYTES);
    cpu_limit_workers(job, divide_up(capacity, decode->tile));
    return cpu_job_finish(job);
}

// Writes `value` from element `at` up to `end`, and perhaps a little further. Returns where the
// next run starts, which is at most `stop`.
CPU_SPECIALIZED uint64_t repeat_one(uint32_t size, uint32_t blind, const char *value,
                                    char *restrict output, uint64_t at, uint64_t end, uint64_t stop)
{
    const uint64_t step = size <= LARGEST_BLIND ? blind / size : 1;
    char held[LARGEST_BLIND];
    const char *from = size <= LARGEST_BLIND ? memcpy(held, value, size) : value;
    for (uint64_t i = 0; i < step; i++)
        memcpy(output + (at + i) * size, from, size);
    if (__builtin_expect(end - at <= step && end <= stop, true))
        return end;
    // An end can only lie before `at` if the sum of the lengths has overflowed.
    end = max_u64(at, min_u64(end, stop));
    for (at += step; at < end; at += step) {
        for (uint64_t i = 0; i < step; i++)
            memcpy(output + (at + i) * size, from, size);
    }
    return end;
}

// Repeats each of `count` values up to its end, where `output` starts at element `start`. Goes on
// from element `at`, stops at `stop`, and returns how far it got.
CPU_SPECIALIZED uint64_t repeat(uint32_t size, uint32_t blind, uint64_t count,
                                const char *restrict values, const uint64_t *restrict ends,
                                char *restrict output, uint64_t start, uint64_t at, uint64_t stop)
{
    at -= start;
    stop -= start;
    uint64_t run = 0;
    for (; run + BATCH <= count && at < stop; run += BATCH) {
        uint64_t held[BATCH];
#pragma GCC unroll 4
        for (uint32_t i = 0; i < BATCH; i++)
            held[i] = cpu_loaded_now(ends[run + i] - start);
#pragma GCC unroll 4
        for (uint32_t i = 0; i < BATCH; i++)
            at = repeat_one(size, blind, values + (run + i) * size, output, at, held[i], stop);
    }
    for (; run < count && at < stop; run++)
        at = repeat_one(size, blind, values + run * size, output, at, ends[run] - start, stop);
    return start + at;
}

CPU_SPECIALIZED uint64_t repeat_at_fitting_width(uint32_t size, uint64_t count, const char *values,
                                                 const uint64_t *ends, char *output, uint64_t start,
                                                 uint64_t at, uint64_t stop)
{
    const uint64_t bytes = (ends[count - 1] - at) * size;
    if (size <= sizeof(uint32_t) && 4 * bytes <= count * SHORT_BLIND_BYTES)
        return repeat(size, SHORT_BLIND_BYTES, count, values, ends, output, start, at, stop);
    return repeat(size, BLIND_BYTES, count, values, ends, output, start, at, stop);
}
CPU_VECTORIZE(uint64_t, repeat,
              (uint32_t size, uint64_t count, const char *values, const uint64_t *ends,
               char *output, uint64_t start, uint64_t at, uint64_t stop),
              return CPU_BY_SIZE(repeat_at_fitting_width, size, count, values, ends, output, start,
                                 at, stop));

static uint64_t first_run_past(const decode_run *run, uint64_t element)
{
    uint64_t low = 0;
    for (uint64_t high = run->runs; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (run->ends[middle] <= element)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void decode_tile(void *context, const cpu_worker *worker, uint64_t tile)
{
    const decode_run *run = context;
    const decode_job *decode = run->decode;
    const uint64_t start = tile * decode->tile;
    const uint64_t stop = min_u64(run->length, start + decode->tile);
    char *output = cpu_private(worker, decode->buffer);
    uint64_t at = start;
    const uint64_t first_run = first_run_past(run, start);
    for (uint64_t first = first_run; at < stop && first < run->runs; first += decode->block) {
        const uint64_t count = min_u64(decode->block, run->runs - first);
        const char *values = cpu_read(worker, decode->values, first, count,
                                      cpu_private(worker, decode->value_buffer));
        for (uint64_t done = 0, taken; done < count && at < stop; done += taken) {
            const uint64_t from = at;
            const bool runs_are_short = at - start < SHORT_RUN * (first + done - first_run);
            taken = min_u64(count - done, runs_are_short ? SIP_SHORT_RUNS : SIP_RUNS);
            at = repeat_levels[worker->level](decode->size, taken, values + done * decode->size,
                                              run->ends + first + done, output, start, at, stop);
            const char *place = cpu_uncached(decode->output, run->length, from);
            if (place)
                cpu_prefetch(place, (at - from) * decode->size);
        }
    }
    cpu_write(worker, decode->output, start, at - start, output);
}

impel_status cpu_run_run_length_decode(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const decode_job *decode = plan->state;
    const impel_run_length_decode_task *asked = &task->as.run_length_decode;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    decode_run run = {.decode = decode,
                      .ends = (const uint64_t *)cpu_address(asked->ends->as.memory),
                      .runs = cpu_length(&caller, asked->runs, decode->run_count),
                      .length = cpu_length(&caller, task->length, decode->job.count)};
    cpu_job_run(plan, run.length, divide_up(run.length, decode->tile), decode_tile, &run);
    return IMPEL_OK;
}
