// The first least key of each segment, or the first greatest. A loop of the comparison's goes
// through the shorter segments of a batch.
#include "backends/cpu/primitives/batches.h"
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/primitives/seeker.h"

#include <string.h>

enum {
    BATCH_BYTES = 32 * 1024,
    LONGEST_MEAN = 10, // of segments that gain from being listed by length
    TINY_ROW = 4,
    MOST_LOOPED = 256, // numbers; vector loops are quicker for more
};

typedef struct extreme_job {
    cpu_job job;
    const cpu_program *index;
    cpu_segments_plan segments;
    cpu_seeker seeker;
    cpu_side side;
    bool compares_all; // in tiny rows
    uint64_t capacity;
    uint64_t batch; // the most elements in one
    uint64_t buffer;
} extreme_job;

impel_status cpu_plan_segmented_extreme(const impel_task *task, impel_plan *plan)
{
    extreme_job *extreme = cpu_job_begin(task, plan, sizeof *extreme);
    if (!extreme)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const impel_segmented_extreme_task *asked = &task->as.segmented_extreme;
    cpu_job *job = &extreme->job;
    const uint64_t capacity = task->length.capacity;
    const uint32_t size = asked->keys->type->size;
    extreme->side = asked->greatest ? CPU_GREATEST : CPU_LEAST;
    extreme->seeker.wants[extreme->side] = true;
    extreme->compares_all =
        asked->less->kind == IMPEL_VIEW_BUILTIN && type_is_number(asked->keys->type);
    extreme->capacity = capacity;
    extreme->batch = cpu_tile(BATCH_BYTES, size, capacity);
    extreme->segments = cpu_plan_segments(job, asked->segments);
    extreme->index = cpu_compile_write(&job->compiler, asked->index,
                                       min_u64(CPU_SEGMENT_BLOCK, asked->segments.length.capacity));
    extreme->buffer = cpu_reserve_private(
        job, asked->keys->kind == IMPEL_VIEW_MEMORY ? 0 : extreme->batch * size);
    cpu_limit_workers(job, cpu_workers_for_segments(asked->segments, capacity));
    cpu_plan_seeker(job, &extreme->seeker, asked->keys, asked->less, capacity);
    if (!cpu_can_search(cpu_direct_loops(extreme->seeker.order.program, NULL)))
        return cpu_job_decline(job);
    return cpu_job_finish(job);
}

static uint64_t seek(const extreme_job *extreme, const cpu_worker *worker, uint64_t begin,
                     uint64_t end)
{
    uint64_t found[CPU_SIDES];
    cpu_seek(&extreme->seeker, worker, begin, end, found);
    return found[extreme->side] - begin;
}

static void search_single(void *context, const cpu_worker *worker, uint64_t segment, uint64_t begin,
                          uint64_t end)
{
    const extreme_job *extreme = context;
    const uint64_t index = seek(extreme, worker, begin, end);
    const cpu_worker writer = cpu_worker_or_caller(extreme->seeker.plan, worker);
    cpu_write(&writer, extreme->index, segment, 1, &index);
}

static void loop_over(const extreme_job *extreme, const cpu_worker *worker, const cpu_batch *batch,
                      const impel_spans kinds[2], uint32_t *best)
{
    if (kinds[0].count + kinds[1].count == 0)
        return;
    cpu_order order;
    cpu_order_bind(&order, &extreme->seeker.order, worker);
    const void *keys = cpu_read(worker, extreme->seeker.keys, batch->bounds[0],
                                cpu_batch_elements(batch), cpu_private(worker, extreme->buffer));
    cpu_order_fit_to(&order, cpu_batch_elements(batch), keys);
    // Looking for NaNs is a pass of its own, which should find the keys in the cache.
    const bool looks_ahead = !cpu_batch_is_in_order(batch) || extreme->seeker.order.without_nans;
    cpu_lookahead ahead = cpu_look_past(batch, extreme->seeker.order.size, extreme->capacity,
                                        looks_ahead ? extreme->seeker.keys : NULL, NULL);
    for (uint32_t i = 0; i < 2; i++) {
        for (impel_spans left = kinds[i]; left.count > 0;) {
            const impel_spans some = cpu_take_spans(&left, &ahead);
            order.loops->tests->best_of_spans(order.captures, &some, keys, 1,
                                              extreme->side == CPU_GREATEST, best);
        }
    }
}

// beaten[d - 1][i] says whether the key d places after key i is better than it.
CPU_SPECIALIZED void follow_flags(uint32_t length, uint64_t count,
                                  uint8_t beaten[][CPU_SEGMENT_BLOCK * TINY_ROW],
                                  uint32_t *restrict best)
{
    for (uint64_t row = 0; row < count; row++) {
        uint8_t at = 0;
#pragma GCC unroll 4
        for (uint32_t next = 1; next < length; next++) {
            uint8_t loses = 0;
#pragma GCC unroll 4
            for (uint32_t held = 0; held < next; held++)
                loses |= (uint8_t)((at == held) & beaten[next - held - 1][row * length + held]);
            at = loses ? (uint8_t)next : at;
        }
        best[row] = at;
    }
}
CPU_VECTORIZE(void, follow_flags,
              (uint64_t length, uint64_t count, uint8_t beaten[][CPU_SEGMENT_BLOCK * TINY_ROW],
               uint32_t *best),
              length == 2   ? follow_flags(2, count, beaten, best)
              : length == 3 ? follow_flags(3, count, beaten, best)
                            : follow_flags(TINY_ROW, count, beaten, best));

// Starting a loop for each tiny row of numbers would cost more than comparing every two of its
// keys, which vector loops do for all the rows at once.
static void compare_all(const extreme_job *extreme, const cpu_worker *worker,
                        const cpu_batch *batch, uint32_t *best)
{
    const uint64_t count = cpu_batch_elements(batch);
    const bool is_least = extreme->side == CPU_LEAST;
    const char *keys = cpu_read(worker, extreme->seeker.keys, batch->bounds[0], count,
                                cpu_private(worker, extreme->buffer));
    cpu_order order;
    cpu_order_bind(&order, &extreme->seeker.order, worker);
    uint8_t beaten[TINY_ROW - 1][CPU_SEGMENT_BLOCK * TINY_ROW];
    for (uint64_t apart = 1; apart < batch->common_length; apart++) {
        const char *later = keys + apart * order.plan->size;
        cpu_order_compare(&order, count - apart, is_least ? later : keys, is_least ? keys : later,
                          (bool *)beaten[apart - 1]);
    }
    follow_flags_levels[worker->level](batch->common_length, batch->count, beaten, best);
}

// For the built-in order of numbers.
static void search_with_vectors(const extreme_job *extreme, const cpu_worker *worker,
                                const cpu_batch *batch, const impel_spans *spans, uint32_t *best)
{
    const cpu_extreme_loops *loops = extreme->seeker.built_in[extreme->side];
    const char *keys = cpu_read(worker, extreme->seeker.keys, batch->bounds[0],
                                cpu_batch_elements(batch), cpu_private(worker, extreme->buffer));
    for (uint64_t i = 0; i < spans->count; i++) {
        const char *span = keys + cpu_span_start(spans, i) * extreme->seeker.order.size;
        uint64_t key;
        loops->best(cpu_span_length(spans, i), span, &key);
        best[spans->listed[i]] = (uint32_t)loops->locate(cpu_span_length(spans, i), span, &key);
    }
}

static void search_each(const extreme_job *extreme, const cpu_worker *worker,
                        const cpu_batch *batch, uint32_t *best)
{
    memset(best, 0, batch->count * sizeof *best);

    uint16_t listed[CPU_SEGMENT_BLOCK];
    impel_spans middling = {0, listed, batch->bounds, batch->common_length};
    const impel_spans longer = cpu_spans_longer_than(batch, CPU_SHORT_SEGMENT);
    const bool is_built_in = extreme->seeker.built_in[extreme->side] != NULL;
    if (is_built_in && longer.count > 0)
        search_with_vectors(extreme, worker, batch, &longer, best);
    for (uint64_t i = 0; !is_built_in && i < longer.count; i++) {
        const uint16_t s = longer.listed[i];
        if (extreme->seeker.is_number && cpu_span_length(&longer, i) > MOST_LOOPED)
            best[s] = (uint32_t)seek(extreme, worker, batch->bounds[s], batch->bounds[s + 1]);
        else
            listed[middling.count++] = s;
    }
    loop_over(extreme, worker, batch,
              (const impel_spans[]){cpu_spans_between(batch, 2, CPU_SHORT_SEGMENT), middling},
              best);
}

IMPEL__OPTIMIZED static void search_batch(void *context, const cpu_worker *worker,
                                          const cpu_batch *batch)
{
    const extreme_job *extreme = context;
    uint32_t best[CPU_SEGMENT_BLOCK];
    if (extreme->compares_all && batch->common_length > 1 && batch->common_length <= TINY_ROW)
        compare_all(extreme, worker, batch, best);
    else
        search_each(extreme, worker, batch, best);
    uint64_t indices[CPU_SEGMENT_BLOCK];
    for (uint64_t i = 0; i < batch->count; i++)
        indices[i] = best[i];
    cpu_write(worker, extreme->index, batch->first, batch->count, indices);
}

impel_status cpu_run_segmented_extreme(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    extreme_job *extreme = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const cpu_segments all = cpu_open_segments(
        plan, &extreme->segments, cpu_length(&caller, task->length, extreme->job.count));
    cpu_visit_segments(plan, &all,
                       &(cpu_visitor){extreme, extreme->batch, 1, LONGEST_MEAN, search_batch,
                                      .single = search_single});
    return IMPEL_OK;
}
