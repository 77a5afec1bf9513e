// Reading and checking offsets. What is checked here is trusted everywhere else.
#include "backends/cpu/primitives/segments.h"

#include <stdatomic.h>

enum {
    CHECKED_AT_ONCE = 64 * CPU_SEGMENT_BLOCK
};

typedef struct check {
    cpu_segments all;
    atomic_bool descends;
} check;

cpu_segments_plan cpu_plan_segments(cpu_job *job, impel_segments segments)
{
    const uint64_t block = min_u64(CPU_SEGMENT_BLOCK + 1, segments.length.capacity);
    cpu_segments_plan plan = {.asked = segments};
    if (segments.row_length > 0) {
        plan.buffer = cpu_reserve_private(job, block * sizeof(uint64_t));
        return plan;
    }
    plan.count = cpu_job_count(job, segments.length);
    plan.offsets = cpu_compile_read(&job->compiler, segments.offsets, block);
    plan.buffer = cpu_reserve_private(job, cpu_buffer_bytes(plan.offsets, block));
    job->compiler.plan->may_fault = true;
    return plan;
}

uint64_t cpu_segment_start(const cpu_worker *worker, const cpu_segments *all, uint64_t segment)
{
    const cpu_segments_plan *plan = all->plan;
    uint64_t offset = plan->asked.first + segment * plan->asked.row_length;
    if (plan->offsets)
        cpu_evaluate(worker, plan->offsets, segment, 1, NULL, NULL, &offset);
    return offset;
}

CPU_SPECIALIZED void count_up(uint64_t count, uint64_t *bounds, uint64_t first, uint64_t stride)
{
    for (uint64_t i = 0; i < count; i++, first += stride)
        bounds[i] = first;
}
CPU_VECTORIZE(void, count_up, (uint64_t count, uint64_t *bounds, uint64_t first, uint64_t stride),
              count_up(count, bounds, first, stride));

const uint64_t *cpu_segment_bounds(const cpu_worker *worker, const cpu_segments *all,
                                   uint64_t first, uint64_t count)
{
    uint64_t *buffer = cpu_private(worker, all->plan->buffer);
    if (all->plan->offsets)
        return cpu_read(worker, all->plan->offsets, first, count + 1, buffer);
    count_up_levels[worker->level](count + 1, buffer, cpu_segment_start(worker, all, first),
                                   all->plan->asked.row_length);
    return buffer;
}

CPU_SPECIALIZED uint64_t count_descents(uint64_t count, const uint64_t *bounds)
{
    uint64_t descents = 0;
    for (uint64_t i = 0; i < count; i++)
        descents += bounds[i] > bounds[i + 1];
    return descents;
}
CPU_VECTORIZE(uint64_t, count_descents, (uint64_t count, const uint64_t *bounds),
              return count_descents(count, bounds));

static void check_part(void *context, const cpu_worker *worker, uint64_t part)
{
    check *checked = context;
    const uint64_t end = min_u64(checked->all.count, (part + 1) * CHECKED_AT_ONCE);
    for (uint64_t first = part * CHECKED_AT_ONCE; first < end; first += CPU_SEGMENT_BLOCK) {
        const uint64_t count = min_u64(CPU_SEGMENT_BLOCK, end - first);
        const uint64_t *bounds = cpu_segment_bounds(worker, &checked->all, first, count);
        if (count_descents_levels[worker->level](count, bounds) > 0)
            checked->descends = true;
    }
}

cpu_segments cpu_open_segments(const impel_plan *plan, const cpu_segments_plan *planned,
                               uint64_t length)
{
    const cpu_segments none = {.plan = planned};
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const uint64_t offset_count = cpu_length(&caller, planned->asked.length, planned->count);
    if (offset_count == 0)
        return none;
    const uint64_t count = offset_count - 1;
    check checked = {.all = {planned, count, cpu_segment_start(&caller, &none, 0),
                             cpu_segment_start(&caller, &none, count)}};
    if (planned->offsets)
        cpu_job_run(plan, count, divide_up(count, CHECKED_AT_ONCE), check_part, &checked);
    if (!checked.descends && checked.all.end <= length)
        return checked.all;
    cpu_fault(&caller, IMPEL_FAULT_INDEX);
    return none;
}

// How many segments have an offset below `limit`, once `weight` times their number is added to it.
static uint64_t count_below(const cpu_worker *worker, const cpu_segments *all, uint64_t limit,
                            uint64_t weight)
{
    if (limit <= all->begin)
        return 0;
    if (limit > all->end + weight * all->count)
        return all->count;
    if (!all->plan->offsets)
        return divide_up(limit - all->begin, all->plan->asked.row_length + weight);
    uint64_t low = 0;
    for (uint64_t high = all->count; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (cpu_segment_start(worker, all, middle) + weight * middle < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t cpu_segments_before(const cpu_worker *worker, const cpu_segments *all, uint64_t element)
{
    return count_below(worker, all, element, 0);
}

uint64_t cpu_segments_before_step(const cpu_worker *worker, const cpu_segments *all, uint64_t step)
{
    return count_below(worker, all, all->begin + step, 1);
}
