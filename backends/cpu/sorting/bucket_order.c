// Rows are usually classified, counted and then moved one by one. But a vector holds so many narrow
// keys that it is quicker to split those in two at each node of the tree, as a quicksort would.
#include "backends/cpu/sorting/bucket_order.h"

#include "backends/cpu/evaluation/packing.h"

enum {
    BLOCK = 512,            // rows that are classified between prefetches
    BATCH = 8,              // rows whose loads go before their stores
    WIDEST_HALVED = 4,      // bytes of a key
    MOST_HALVED_BYTES = 16, // moved for a key, over all levels
    FEWEST_HALVED = 32,     // rows for each leaf of the tree
};

cpu_bucket_order_plan cpu_plan_bucket_order(cpu_job *job, const cpu_splitter_plan *splitters,
                                            uint64_t tile)
{
    cpu_bucket_order_plan plan = {.splitters = splitters};
    plan.buckets = cpu_reserve_private(job, 2 * tile * sizeof(uint16_t));
    plan.ranks = plan.buckets + tile * sizeof(uint16_t);
    return plan;
}

typedef struct row_places {
    uint16_t *buckets;
    uint16_t *ranks;
    uint16_t *starts;
} row_places;

CPU_SPECIALIZED void rank_batch(uint32_t count, uint64_t first, row_places places, uint32_t *counts)
{
    uint64_t buckets[BATCH];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < count; i++)
        buckets[i] = cpu_loaded_now(places.buckets[first + i]);
#pragma GCC unroll 8
    for (uint32_t i = 0; i < count; i++)
        places.ranks[first + i] = (uint16_t)counts[buckets[i]]++;
}

CPU_SPECIALIZED void move_batch(uint32_t size, uint32_t count, uint64_t first, row_places places,
                                char *restrict to, const char *from)
{
    uint64_t targets[BATCH];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < count; i++)
        targets[i] = cpu_loaded_now((uint64_t)places.starts[places.buckets[first + i]] +
                                    places.ranks[first + i]);
#pragma GCC unroll 8
    for (uint32_t i = 0; i < count; i++)
        memcpy(to + targets[i] * size, from + (first + i) * size, size);
}

CPU_SPECIALIZED void move_all(uint32_t size, uint64_t count, row_places places, char *to,
                              const char *from)
{
    uint64_t i = 0;
    for (; i + BATCH <= count; i += BATCH)
        move_batch(size, BATCH, i, places, to, from);
    for (; i < count; i++)
        move_batch(size, 1, i, places, to, from);
}

static void move_column(uint32_t size, uint64_t count, row_places places, char *to,
                        const char *from)
{
    CPU_BY_SIZE(move_all, size, count, places, to, from);
}

static void order_by_counting(const cpu_splitter_plan *plan, const cpu_order *order,
                              cpu_splitters splitters, cpu_tile_rows rows, row_places places)
{
    const uint32_t bucket_count = cpu_bucket_count(splitters);
    uint32_t counts[2 << CPU_MAX_TREE_LEVELS];
    memset(counts, 0, bucket_count * sizeof *counts);
    for (uint64_t row = 0; row < rows.count;) {
        const uint64_t block = min_u64(BLOCK, rows.count - row);
        const uint64_t end = row + block;
        if (!rows.are_cached) {
            cpu_columns_prefetch(cpu_columns_from(rows.from, end), block);
            cpu_columns_prefetch(cpu_columns_from(rows.to, row), block);
        }
        cpu_classify(plan, order, splitters, block, cpu_columns_from(rows.from, row).keys,
                     places.buckets + row);
        for (; row + BATCH <= end; row += BATCH)
            rank_batch(BATCH, row, places, counts);
        for (; row < end; row++)
            rank_batch(1, row, places, counts);
    }
    uint32_t start = 0;
    for (uint32_t bucket = 0; bucket < bucket_count; start += counts[bucket++])
        places.starts[bucket] = (uint16_t)start;
    move_column(rows.to.key_size, rows.count, places, rows.to.keys, rows.from.keys);
    if (rows.to.value_size > 0)
        move_column(rows.to.value_size, rows.count, places, rows.to.values, rows.from.values);
}

typedef struct halving {
    const cpu_splitter_plan *plan;
    const cpu_order *order;
    cpu_splitters splitters;
    char *keys;
    char *aside; // has room for as many
    uint16_t *starts;
} halving;

// Moves the keys that go left at `node` before the others, and says how many they are.
static uint64_t halve(const halving *tile, uint32_t node, char *keys, uint64_t count)
{
    const cpu_worker *worker = tile->order->worker;
    const uint32_t size = tile->order->plan->size;
    const bool seeks_ties = node >> tile->splitters.levels != 0;
    char *pivots = cpu_private(worker, tile->plan->rivals);
    cpu_fill(size, min_u64(tile->plan->block, count), pivots,
             tile->splitters.tree + (uint64_t)node * size);
    uint64_t left = 0;
    for (uint64_t done = 0; done < count; done += tile->plan->block) {
        const uint64_t block = min_u64(tile->plan->block, count - done);
        const char *from = keys + done * size;
        bool flags[CPU_MAX_CLASSIFIED];
        cpu_order_compare(tile->order, block, seeks_ties ? from : pivots,
                          seeks_ties ? pivots : from, flags);
        cpu_compress(worker, size, block, tile->aside + (done - left) * size, from, flags,
                     !seeks_ties);
        left += cpu_compress(worker, size, block, keys + left * size, from, flags, seeks_ties);
    }
    memcpy(keys + left * size, tile->aside, (count - left) * size);
    return left;
}

// Orders the keys from `begin` up to `end`, which have come down the tree as far as `node`.
static void order_by_halving(const halving *tile, uint32_t node, uint64_t begin, uint64_t end)
{
    const uint32_t first_leaf = cpu_bucket_count(tile->splitters);
    if (node >= first_leaf) {
        tile->starts[node - first_leaf] = (uint16_t)begin;
        return;
    }
    char *keys = tile->keys + begin * tile->order->plan->size;
    const uint64_t middle = begin < end ? begin + halve(tile, node, keys, end - begin) : end;
    order_by_halving(tile, 2 * node, begin, middle);
    order_by_halving(tile, 2 * node + 1, middle, end);
}

// Halving moves each key once for each level, so it suits wider keys only in a shallow tree. Keys
// of three bytes cannot be packed with vectors.
static bool halving_pays(const cpu_worker *worker, cpu_splitters splitters, cpu_tile_rows rows)
{
    const uint32_t size = rows.from.key_size;
    return worker->level > 0 && rows.from.value_size == 0 && size != 3 && size <= WIDEST_HALVED &&
           size * splitters.levels <= MOST_HALVED_BYTES &&
           rows.count >> splitters.levels >= FEWEST_HALVED;
}

void cpu_order_by_bucket(const cpu_bucket_order_plan *plan, const cpu_worker *worker,
                         cpu_splitters splitters, cpu_tile_rows rows, uint16_t *starts)
{
    const row_places places = {cpu_private(worker, plan->buckets), cpu_private(worker, plan->ranks),
                               starts};
    cpu_order order;
    cpu_order_bind(&order, &plan->splitters->merge->order, worker);
    if (halving_pays(worker, splitters, rows)) {
        const halving tile = {plan->splitters,        &order, splitters, rows.from.keys,
                              (char *)places.buckets, starts};
        order_by_halving(&tile, 1, 0, rows.count);
        cpu_columns_copy(rows.to, rows.from, rows.count);
    } else {
        order_by_counting(plan->splitters, &order, splitters, rows, places);
    }
    starts[cpu_bucket_count(splitters)] = (uint16_t)rows.count;
}
