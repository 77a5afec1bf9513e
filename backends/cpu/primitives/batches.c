// Each element and each segment counts as one step, and a worker takes the segments that start
// within its share of the steps. Giant segments are left until the others are done.
#include "backends/cpu/primitives/batches.h"

#include "backends/cpu/prefetch.h"

enum {
    FEWEST_STEPS = 1 << 14, // in a share
    SHARES_PER_WORKER = 32,
    GIANT_FRACTION = 4, // a giant has over this fraction of one worker's elements
    FETCH_BYTES = 1024, // about the most at a time
    LONG_GROUP = CPU_SHORT_SEGMENT + 1,
};

typedef struct visit {
    const cpu_segments *all;
    const cpu_visitor *visitor;
    uint64_t share;
    uint64_t longest_alone;
} visit;

uint64_t cpu_workers_for_segments(impel_segments segments, uint64_t elements)
{
    return divide_up(elements + segments.length.capacity, FEWEST_STEPS);
}

cpu_lookahead cpu_look_past(const cpu_batch *batch, uint32_t size, uint64_t capacity,
                            const cpu_program *input, const cpu_program *output)
{
    const uint64_t next = batch->bounds[batch->count];
    return (cpu_lookahead){{input ? cpu_uncached(input, capacity, next) : NULL,
                            output ? cpu_uncached(output, capacity, next) : NULL},
                           size};
}

impel_spans cpu_take_spans(impel_spans *left, cpu_lookahead *ahead)
{
    impel_spans taken = *left;
    if (ahead->next[0] || ahead->next[1]) {
        const uint64_t bytes = cpu_span_length(left, 0) * ahead->size;
        // The first span's length stands for all, so only equal spans can be taken in long sips.
        const uint64_t sip = left->length > 0 ? cpu_sip_length(FETCH_BYTES) : FETCH_BYTES;
        taken.count = min_u64(left->count, 1 + (sip >> cpu_bit_width(bytes)));
        const uint64_t fetched = cpu_whole_lines(taken.count * bytes);
        for (uint32_t i = 0; i < 2; i++) {
            if (!ahead->next[i])
                continue;
            cpu_prefetch(ahead->next[i], fetched);
            ahead->next[i] = (const char *)((uintptr_t)ahead->next[i] + fetched);
        }
    }
    left->count -= taken.count;
    left->listed += taken.count;
    return taken;
}

static bool is_gap(const cpu_segments *all, uint64_t segment)
{
    return all->plan->asked.has_gaps && segment % 2 == 1;
}

// Gives each segment its group, and says whether their lengths are all the same.
CPU_SPECIALIZED bool find_groups(uint64_t count, const uint64_t *bounds, uint8_t *restrict groups)
{
    const uint32_t first = (uint32_t)(bounds[1] - bounds[0]);
    uint32_t differences = 0;
    for (uint64_t i = 0; i < count; i++) {
        const uint32_t length = (uint32_t)(bounds[i + 1] - bounds[i]);
        differences |= length ^ first;
        groups[i] = (uint8_t)(length < LONG_GROUP ? length : LONG_GROUP);
    }
    return differences == 0;
}
CPU_VECTORIZE(bool, find_groups, (uint64_t count, const uint64_t *bounds, uint8_t *groups),
              return find_groups(count, bounds, groups));

IMPEL__OPTIMIZED static void list_as_they_come(cpu_batch *batch)
{
    const uint64_t count = batch->count;
    batch->common_length = batch->bounds[1] - batch->bounds[0];
    const uint32_t group = (uint32_t)min_u64(batch->common_length, LONG_GROUP);
    for (uint32_t length = 0; length <= LONG_GROUP; length++)
        batch->shorter_than[length] = length > group ? (uint16_t)count : 0;
    uint16_t segment = 0;
    for (uint64_t i = 0; i < count; i++)
        batch->listed[i] = segment++;
}

static void list_by_group(cpu_batch *batch, const uint8_t *groups)
{
    const uint64_t count = batch->count;
    uint32_t sizes[LONG_GROUP + 1] = {0};
    uint16_t places[CPU_SEGMENT_BLOCK]; // within the group
#pragma GCC unroll 4
    for (uint64_t i = 0; i < count; i++)
        places[i] = (uint16_t)sizes[groups[i]]++;
    for (uint32_t group = 0, before = 0; group <= LONG_GROUP; before += sizes[group++])
        batch->shorter_than[group] = (uint16_t)before;
#pragma GCC unroll 4
    for (uint64_t i = 0; i < count; i++)
        batch->listed[batch->shorter_than[groups[i]] + places[i]] = (uint16_t)i;
    batch->common_length = 0;
}

static void list_in_order(cpu_batch *batch, const uint8_t *groups)
{
    uint64_t empties = 0;
    for (uint64_t i = 0; i < batch->count; i++)
        empties += groups[i] == 0;
    for (uint64_t i = 0, empty = 0; i < batch->count; empty += groups[i++] == 0)
        batch->listed[groups[i] == 0 ? empty : empties + i - empty] = (uint16_t)i;
    for (uint32_t length = 0; length <= LONG_GROUP; length++)
        batch->shorter_than[length] = length > 0 ? (uint16_t)empties : 0;
    batch->common_length = 0;
}

static void list_segments(const visit *v, const cpu_worker *worker, cpu_batch *batch)
{
    const cpu_segments *all = v->all;
    const impel_segments *asked = &all->plan->asked;
    uint8_t groups[CPU_SEGMENT_BLOCK];
    const bool are_alike = (asked->row_length > 0 && !asked->has_gaps) ||
                           find_groups_levels[worker->level](batch->count, batch->bounds, groups);
    for (uint64_t i = !is_gap(all, batch->first); asked->has_gaps && i < batch->count; i += 2)
        groups[i] = 0;
    if (are_alike && !asked->has_gaps)
        list_as_they_come(batch);
    else if (cpu_batch_elements(batch) > batch->count * v->visitor->longest_mean)
        list_in_order(batch, groups);
    else
        list_by_group(batch, groups);
}

// How many of `count` segments fit a tile together.
static uint64_t count_fitting(const uint64_t *bounds, uint64_t count, uint64_t tile)
{
    if (bounds[count] - bounds[0] <= tile)
        return count;
    uint64_t fitting = 0;
    for (; count > 1; count -= count / 2)
        fitting += bounds[fitting + count / 2] - bounds[0] <= tile ? count / 2 : 0;
    return fitting;
}

static void visit_block(const visit *v, const cpu_worker *worker, uint64_t first, uint64_t count)
{
    const cpu_visitor *visitor = v->visitor;
    const uint64_t *bounds = cpu_segment_bounds(worker, v->all, first, count);
    cpu_batch batch;
    for (uint64_t done = 0; done < count; done += max_u64(1, batch.count)) {
        batch.first = first + done;
        batch.bounds = bounds + done;
        batch.count = count_fitting(batch.bounds, count - done, visitor->tile);
        if (batch.count > 0 && visitor->unlisted &&
            cpu_batch_elements(&batch) <= batch.count * visitor->longest_unlisted_mean) {
            batch.common_length = v->all->plan->asked.row_length;
            visitor->unlisted(visitor->context, worker, &batch);
        } else if (batch.count > 0) {
            list_segments(v, worker, &batch);
            visitor->batch(visitor->context, worker, &batch);
        } else if (batch.bounds[1] - batch.bounds[0] <= v->longest_alone &&
                   !is_gap(v->all, batch.first)) {
            visitor->single(visitor->context, worker, batch.first, batch.bounds[0],
                            batch.bounds[1]);
        }
    }
}

static void visit_share(void *context, const cpu_worker *worker, uint64_t share)
{
    const visit *v = context;
    const uint64_t end = cpu_segments_before_step(worker, v->all, (share + 1) * v->share);
    for (uint64_t first = cpu_segments_before_step(worker, v->all, share * v->share); first < end;
         first += CPU_SEGMENT_BLOCK)
        visit_block(v, worker, first, min_u64(CPU_SEGMENT_BLOCK, end - first));
}

// Strides of `longest_alone` elements cannot pass over a segment that is longer than that.
static void visit_giants(const visit *v, const cpu_worker *caller)
{
    const cpu_segments *all = v->all;
    for (uint64_t element = all->begin + v->longest_alone; element < all->end;) {
        const uint64_t segment = cpu_segments_before(caller, all, element + 1) - 1;
        const uint64_t begin = cpu_segment_start(caller, all, segment);
        const uint64_t end = cpu_segment_start(caller, all, segment + 1);
        if (end - begin > v->longest_alone && !is_gap(all, segment))
            v->visitor->single(v->visitor->context, NULL, segment, begin, end);
        element = end + v->longest_alone;
    }
}

void cpu_visit_segments(const impel_plan *plan, const cpu_segments *all, const cpu_visitor *visitor)
{
    const uint64_t workers = ((const cpu_job *)plan->state)->workers;
    const uint64_t elements = all->end - all->begin;
    const uint64_t steps = elements + all->count;
    visit v = {.all = all,
               .visitor = visitor,
               .share = max_u64(FEWEST_STEPS, steps / workers / SHARES_PER_WORKER),
               .longest_alone = max_u64(max_u64(FEWEST_STEPS, visitor->tile),
                                        elements / workers / GIANT_FRACTION)};
    cpu_job_run(plan, steps * visitor->cost, divide_up(steps, v.share), visit_share, &v);
    const cpu_worker caller = cpu_worker_at(plan, 0);
    visit_giants(&v, &caller);
}
