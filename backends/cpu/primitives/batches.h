// Shares the segments of a task among the workers, from many empty ones to one giant one.
#ifndef BACKENDS_CPU_BATCHES_H
#define BACKENDS_CPU_BATCHES_H

#include "backends/cpu/primitives/segments.h"

// The longest segment that is grouped with the others of its length.
#define CPU_SHORT_SEGMENT 32

// Consecutive segments that fit a tile together, listed from the shortest to the longest. In that
// order the processor can predict where each loop over a segment ends, and segments of one length
// can be worked on side by side. A gap is listed as if it were empty.
typedef struct cpu_batch {
    uint64_t first; // segment
    uint64_t count;
    const uint64_t *bounds;
    uint64_t common_length; // or 0 if they differ
    uint16_t shorter_than[CPU_SHORT_SEGMENT + 2];
    uint16_t listed[CPU_SEGMENT_BLOCK]; // counted from `first`
} cpu_batch;

typedef struct cpu_visitor {
    void *context;
    uint64_t tile;
    uint64_t cost; // of an element, if reading it is 1

    // Where the segments of a batch are longer than this on average, listing them by length gains
    // less than it costs. Those that are not empty are then all listed as long ones, in order.
    uint64_t longest_mean;

    void (*batch)(void *context, const cpu_worker *worker, const cpu_batch *batch);

    // For a segment that is longer than a tile, and no gap. If it is so long that one worker would
    // hold the others up, `worker` is NULL, and the caller is to share it among all of them.
    void (*single)(void *context, const cpu_worker *worker, uint64_t segment, uint64_t begin,
                   uint64_t end);

    // If there is an `unlisted`, it gets each batch whose segments are at most this long on
    // average, in place of `batch`. The batch's `shorter_than` and `listed` are then not set.
    uint64_t longest_unlisted_mean;
    void (*unlisted)(void *context, const cpu_worker *worker, const cpu_batch *batch);
} cpu_visitor;

// Segments that are not taken in order hide from the processor what it should fetch next. So the
// elements after a batch are fetched a little at a time, while the batch is worked on.
typedef struct cpu_lookahead {
    const char *next[2]; // NULL where there is nothing to fetch
    uint32_t size;
} cpu_lookahead;

// Looks ahead in `input` and in `output`, each of which may be NULL. Each has `capacity` elements.
cpu_lookahead cpu_look_past(const cpu_batch *batch, uint32_t size, uint64_t capacity,
                            const cpu_program *input, const cpu_program *output);

static inline bool cpu_batch_is_in_order(const cpu_batch *batch)
{
    return batch->common_length > 0 ||
           batch->shorter_than[1] == batch->shorter_than[CPU_SHORT_SEGMENT + 1];
}

// Takes some spans from the front of `left`, and fetches about as many bytes as they have.
impel_spans cpu_take_spans(impel_spans *left, cpu_lookahead *ahead);

// A `longest_mean` for work that gains from the listing only by how well branches are predicted.
// Larger elements gain less, since they wait for memory anyway.
static inline uint64_t cpu_predicted_mean(uint32_t size)
{
    return min_u64(24, 6 + 40 / size);
}

// The most workers that `elements` in these segments can keep busy.
uint64_t cpu_workers_for_segments(impel_segments segments, uint64_t elements);

void cpu_visit_segments(const impel_plan *plan, const cpu_segments *all,
                        const cpu_visitor *visitor);

static inline uint64_t cpu_batch_elements(const cpu_batch *batch)
{
    return batch->bounds[batch->count] - batch->bounds[0];
}

// The segments of `shortest` to `longest` elements. Neither is above CPU_SHORT_SEGMENT.
static inline impel_spans cpu_spans_between(const cpu_batch *batch, uint32_t shortest,
                                            uint32_t longest)
{
    const uint64_t skipped = batch->shorter_than[shortest];
    return (impel_spans){batch->shorter_than[longest + 1] - skipped, batch->listed + skipped,
                         batch->bounds, batch->common_length};
}

static inline impel_spans cpu_spans_longer_than(const cpu_batch *batch, uint32_t length)
{
    const uint64_t skipped = batch->shorter_than[length + 1];
    return (impel_spans){batch->count - skipped, batch->listed + skipped, batch->bounds,
                         batch->common_length};
}

#endif
