// Marks where segments start, a block of elements at a time, for the sum's `segments` loop.
#include "backends/cpu/primitives/batch_sums.h"

#include "backends/cpu/evaluation/moves.h"

#include <string.h>

enum {
    BLOCK = 2048,
};

bool cpu_batch_sums_suit(const cpu_combiner_plan *plan, impel_segments segments)
{
    return plan->sums_vectors && !segments.has_gaps;
}

// Every block of whole rows has the same marks.
static void scan_equal_rows(const cpu_combiner *combiner, const cpu_batch *batch, const char *input,
                            char *output)
{
    const uint64_t size = combiner->plan->size;
    const uint64_t length = batch->common_length;
    const uint64_t elements = cpu_batch_elements(batch);
    const uint64_t first =
        cpu_scan_tiny_rows(combiner->plan->type, length, elements, input, output);
    const uint64_t block = min_u64(elements - first, BLOCK - BLOCK % length);
    bool restarts[BLOCK];
    memset(restarts, false, length);
    restarts[0] = true;
    for (uint64_t marked = length; marked < block; marked *= 2)
        memcpy(restarts + marked, restarts, min_u64(marked, block - marked));
    _Alignas(uint64_t) char total[sizeof(uint64_t)] = {0};
    for (uint64_t done = first; done < elements; done += block)
        combiner->loops->segments(combiner->captures, min_u64(block, elements - done), restarts,
                                  input + done * size, output + done * size, total);
}

void cpu_scan_batch_as_one(const cpu_combiner *combiner, const cpu_batch *batch, const char *input,
                           char *output)
{
    if (batch->common_length > 0 && batch->common_length <= BLOCK) {
        scan_equal_rows(combiner, batch, input, output);
        return;
    }
    const uint64_t size = combiner->plan->size;
    const uint64_t elements = cpu_batch_elements(batch);
    const uint64_t *start = batch->bounds;
    _Alignas(uint64_t) char total[sizeof(uint64_t)] = {0};
    for (uint64_t done = 0; done < elements; done += BLOCK) {
        const uint64_t count = min_u64(BLOCK, elements - done);
        const uint64_t first = batch->bounds[0] + done;
        bool restarts[BLOCK];
        memset(restarts, false, count);
        // The batch's last bound is past every block, so it ends this loop at the latest.
        for (; *start - first < count; start++)
            restarts[*start - first] = true;
        combiner->loops->segments(combiner->captures, count, restarts, input + done * size,
                                  output + done * size, total);
    }
}

// The place of each segment's last element, or for an empty one the place after them all.
CPU_SPECIALIZED void find_lasts(uint64_t count, const uint64_t *bounds, uint64_t *restrict lasts)
{
    const uint64_t end = bounds[count];
    for (uint64_t i = 0; i < count; i++)
        lasts[i] = (bounds[i] == bounds[i + 1] ? end : bounds[i + 1] - 1) - bounds[0];
}
CPU_VECTORIZE(void, find_lasts, (uint64_t count, const uint64_t *bounds, uint64_t *lasts),
              find_lasts(count, bounds, lasts));

void cpu_total_batch_as_one(const cpu_combiner *combiner, const cpu_batch *batch, const char *input,
                            char *spare, void *totals)
{
    const uint32_t size = combiner->plan->size;
    cpu_scan_batch_as_one(combiner, batch, input, spare);
    cpu_write_sum_identity(size, combiner->plan->rounds, spare + cpu_batch_elements(batch) * size);
    uint64_t lasts[CPU_SEGMENT_BLOCK];
    find_lasts_levels[combiner->worker->level](batch->count, batch->bounds, lasts);
    cpu_gather(size, batch->count, totals, spare, size, lasts);
}
