// Chooses splitters, and finds each key's bucket by walking down their tree.
#include "backends/cpu/sorting/splitters.h"

#include "backends/cpu/evaluation/packing.h"

enum {
    FEWEST_LEVELS = 2,
    LAST_BUCKET_ROWS = 8, // what the last split aims for
    MOST_SAMPLES = 2048,
    ROWS_A_SAMPLE = 8,
    MOST_SAMPLES_A_BUCKET = 8,
    BLOCK_BYTES = 4 * 1024,
    FEWEST_FOR_THE_LOOP = 8,
};

cpu_splitter_plan cpu_plan_splitters(cpu_job *job, const cpu_merge_plan *merge, uint64_t capacity)
{
    const uint32_t size = merge->order.size;
    cpu_splitter_plan plan = {merge, .most_samples = min_u64(merge->tile, MOST_SAMPLES)};
    plan.most_levels = (uint32_t)min_u64(CPU_MAX_TREE_LEVELS, cpu_bit_width(plan.most_samples) - 1);
    plan.samples = cpu_reserve_private(job, 2 * plan.most_samples * size);
    plan.tree = cpu_reserve_private(job, (uint64_t)cpu_most_buckets(&plan) * size);
    plan.block = cpu_tile(BLOCK_BYTES, size, min_u64(capacity, CPU_MAX_CLASSIFIED));
    plan.rivals = cpu_reserve_private(job, plan.block * size);
    return plan;
}

// Spreads the levels that are needed evenly over the splits that are still to come.
static uint32_t levels_for(const cpu_splitter_plan *plan, uint64_t count)
{
    const uint32_t left = cpu_bit_width((count + count / 2) / LAST_BUCKET_ROWS / 2);
    const uint64_t splits = divide_up(max_u64(left, 1), plan->most_levels);
    return (uint32_t)max_u64(FEWEST_LEVELS, divide_up(left, splits));
}

// Takes one key from each of `samples` equal stretches. Its place within the stretch is hashed, or
// keys with a period could all be sampled alike.
CPU_SPECIALIZED void take_sample(uint32_t size, uint64_t samples, char *to, const char *keys,
                                 uint64_t count)
{
    const uint64_t stride = count / samples;
    for (uint64_t i = 0; i < samples; i++) {
        const uint64_t mixed = (count + i) * UINT64_C(0x9e3779b97f4a7c15) >> 48;
        memcpy(to + i * size, keys + (i * stride + (mixed * stride >> 16)) * size, size);
    }
}

// Keeps the first of each run of equal keys, and says how many those are.
static uint64_t drop_repeats(const cpu_order *order, uint64_t count, char *keys)
{
    const uint32_t size = order->plan->size;
    bool rises[1 << CPU_MAX_TREE_LEVELS];
    cpu_order_compare(order, count - 1, keys, keys + size, rises);
    if (!memchr(rises, false, count - 1))
        return count;
    return 1 + cpu_compress(order->worker, size, count - 1, keys + size, keys + size, rises, true);
}

// If there are too few splitters to fill the tree, the last one is repeated.
CPU_SPECIALIZED void build_tree(uint32_t size, char *tree, uint32_t levels, const char *sorted,
                                uint64_t count)
{
    const uint64_t leaves = UINT64_C(1) << levels;
    for (uint64_t i = 0; i < leaves; i++)
        memcpy(tree + (leaves + i) * size, sorted + min_u64(i, count - 1) * size, size);
    for (uint64_t i = 1; i < leaves; i++) {
        const uint64_t node = (leaves + i) >> (__builtin_ctzll(i) + 1);
        memcpy(tree + node * size, tree + (leaves + i - 1) * size, size);
    }
}

cpu_splitters cpu_choose_splitters(const cpu_splitter_plan *plan, const cpu_order *order,
                                   const char *keys, uint64_t count)
{
    const uint32_t size = order->plan->size;
    const uint32_t levels = levels_for(plan, count);
    const uint64_t affordable = min_u64(plan->most_samples, count / ROWS_A_SAMPLE);
    const uint64_t each = max_u64(1, min_u64(MOST_SAMPLES_A_BUCKET, affordable >> levels));
    const uint64_t samples = each << levels;
    char *sample = cpu_private(order->worker, plan->samples);
    char *spare = sample + plan->most_samples * size;
    CPU_BY_SIZE(take_sample, size, samples, sample, keys, count);
    cpu_merge_sort_tile(plan->merge, order, (cpu_columns){sample, sample, size, 0},
                        (cpu_columns){spare, spare, size, 0}, samples);

    const uint64_t wanted = (UINT64_C(1) << levels) - 1;
    cpu_copy_pitched(size, wanted, spare, size, sample + (each - 1) * size, each * size);
    const uint64_t distinct = drop_repeats(order, wanted, spare);
    char *tree = cpu_private(order->worker, plan->tree);
    // The last splitter may be left out of the tree's nodes. It then only decides a tie.
    const cpu_splitters chosen = {tree, cpu_bit_width(max_u64(distinct - 1, 1)), distinct < wanted};
    CPU_BY_SIZE(build_tree, size, tree, chosen.levels, spare, distinct);
    return chosen;
}

CPU_SPECIALIZED void fetch_nodes(uint32_t size, uint64_t count, char *restrict to, const char *tree,
                                 const uint16_t *nodes)
{
#pragma GCC unroll 8
    for (uint64_t i = 0; i < count; i++)
        memcpy(to + i * size, tree + (uint64_t)nodes[i] * size, size);
}

CPU_VECTORIZE(void, choose_children,
              (uint64_t count, uint16_t *restrict nodes, const uint8_t *flags, bool flip),
              for (uint64_t i = 0; i < count; i++)
                  nodes[i] = (uint16_t)(2 * nodes[i] + (flags[i] ^ flip)));

// Does what the `classify` loop of a comparison does. Every key goes down one level before any goes
// down the next, so that the comparison is called once for each level.
IMPEL__OPTIMIZED static void classify_in_step(const cpu_splitter_plan *plan, const cpu_order *order,
                                              cpu_splitters splitters, uint64_t count,
                                              const char *keys, uint16_t *nodes)
{
    char *rivals = cpu_private(order->worker, plan->rivals);
    bool flags[CPU_MAX_CLASSIFIED];
    for (uint64_t i = 0; i < count; i++)
        nodes[i] = 1;
    for (uint32_t level = 0; level < splitters.levels + splitters.has_ties; level++) {
        const bool seeks_ties = level == splitters.levels;
        CPU_BY_SIZE(fetch_nodes, order->plan->size, count, rivals, splitters.tree, nodes);
        cpu_order_compare(order, count, seeks_ties ? keys : rivals, seeks_ties ? rivals : keys,
                          flags);
        choose_children_levels[order->worker->level](count, nodes, (const uint8_t *)flags,
                                                     seeks_ties);
    }
    const uint16_t first_leaf = (uint16_t)cpu_bucket_count(splitters);
    for (uint64_t i = 0; i < count; i++)
        nodes[i] = (uint16_t)(nodes[i] - first_leaf);
}

void cpu_classify(const cpu_splitter_plan *plan, const cpu_order *order, cpu_splitters splitters,
                  uint64_t count, const char *keys, uint16_t *buckets)
{
    if (cpu_can_search(order->loops) && count >= FEWEST_FOR_THE_LOOP) {
        order->loops->tests->classify(order->captures, count, keys, splitters.tree,
                                      splitters.levels, splitters.has_ties, buckets);
        return;
    }
    for (uint64_t done = 0; done < count; done += plan->block)
        classify_in_step(plan, order, splitters, min_u64(plan->block, count - done),
                         keys + done * order->plan->size, buckets + done);
}
