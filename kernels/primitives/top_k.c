// Plans and launches device/top_k.cl. A large k, or short segments, are left to the expansions.
#include "kernels/primitives/segment_cuts.h"

#include "segments.cl.h"
#include "top_k.cl.h"
#include "top_k_chunks.cl.h"

enum {
    CANDIDATES_A_WORK_ITEM = 4,
    // The fewest keys for each result at which this kernel is used. With fewer, sorting all the
    // keys is as fast. The limit is higher for segments, since short ones are quick to sort, and
    // higher again for a large k, since the work of sorting candidates grows faster than their
    // number.
    FEWEST_KEYS_A_RESULT = 4,
    FEWEST_IN_SEGMENTS = 10,
    FEWEST_FOR_MANY_RESULTS = 24,
    MANY_RESULTS = 129,
    SHORTEST_ROW = 65,
    // The largest k for an input without segments. For a larger k, the expansion is used, which
    // first narrows the search.
    MOST_OF_A_WHOLE = 128,
    MANY_NARROW_KEYS = 1 << 24,
    MOST_LAST_TILES = 4, // one group does this many tiles faster than another launch would
    MOST_LEVELS = 32,
};

#define LONGEST_CHUNK (UINT64_C(1) << 30)

enum {
    ENTRY_INPUT,
    ENTRY_RESULTS
};

static const device_source of_rows = {
    "top_k", {top_k_chunks_cl, top_k_cl}, {"best_of_input", "best_of_results"}};
static const device_source of_segments = {"segmented_top_k",
                                          {segments_cl, top_k_chunks_cl, top_k_cl},
                                          {"best_of_input", "best_of_results"}};

typedef struct top_job {
    const impel_task *task;
    const impel_segments *ragged; // segments of varying length, or NULL for equal rows
    impel_length row_length;      // for segments of varying length, the mean
    uint64_t row_count;
    uint64_t first;
    impel_length k;
    const impel_view *keys;
    const impel_view *values;
    const impel_view *less;
    const impel_view *keys_out;
    const impel_view *values_out;
} top_job;

typedef struct launches {
    uint64_t last_level;
    uint64_t groups[MOST_LEVELS];
} launches;

static uint32_t power_of_two_from(uint64_t least)
{
    uint32_t power = 1;
    while (power < least && power < UINT16_MAX)
        power *= 2;
    return power;
}

// A short row gets a small group, which has fewer candidates to sort.
static demand demand_for(const kernel *built, const top_job *top)
{
    const impel_type *const key = top->keys->type;
    const uint64_t length = top->row_length.capacity;
    const uint32_t usual = kernel_tuning(built, TUNED_TOP_K, length).group;
    demand needs = {top->k.capacity > usual ? TUNED_TOP_MANY : TUNED_TOP_K, length * top->row_count,
                    key->size,
                    .local_per_thread =
                        CANDIDATES_A_WORK_ITEM * pair_bytes(key, impel_type_number(IMPEL_KIND_U32)),
                    .local_fixed = 8};
    const shape largest = kernel_shape_for(built, needs);
    const uint64_t fewest = max_u64(2 * top->k.capacity, max_u64(largest.lanes, 32));
    needs.most_group = power_of_two_from(needs.primitive == TUNED_TOP_MANY
                                             ? top->k.capacity
                                             : max_u64(fewest, length / largest.items));
    needs.most_items = power_of_two_from(
        max_u64(divide_up(length, min_u64(needs.most_group, largest.group)), FEWEST_KEYS_A_RESULT));
    return needs;
}

// Rows are cut into chunks only as far as it takes to fill the device.
static uint64_t first_chunk_for(const kernel *built, const top_job *top)
{
    const uint64_t tile = kernel_shape(built).tile;
    const uint64_t tiles = tiles_for(built, top->row_length.capacity);
    const uint64_t chunks = kernel_filling_groups(built) / max_u64(top->row_count, 1);
    const uint64_t each = tiles <= 2 ? tiles : divide_up(tiles, max_u64(chunks, 1));
    return min_u64(each * tile, LONGEST_CHUNK);
}

// Reserves the levels' results, which alternate between two buffers. kept[0] is the most results of
// any even level, and kept[1] of any odd one.
static void bind_results(kernel *built, const top_job *top, const uint64_t kept[2])
{
    kernel_scratch(built, "even_keys", "keys_t", kept[0], top->keys->type->size);
    kernel_scratch(built, "odd_keys", "keys_t", kept[1], top->keys->type->size);
    kernel_scratch(built, "even_indices", "u64", top->values ? kept[0] : 0, sizeof(uint64_t));
    kernel_scratch(built, "odd_indices", "u64", top->values ? kept[1] : 0, sizeof(uint64_t));
}

static void bind_slots(kernel *built, const top_job *top, launches *counts)
{
    const uint64_t capacity = top->task->length.capacity;
    const uint64_t share = divide_up(capacity, 2 * kernel_filling_groups(built));
    const uint64_t length = min_u64(round_up(share, kernel_shape(built).tile), LONGEST_CHUNK);
    const uint64_t slots = divide_up(capacity, length);
    *counts = (launches){1, {slots + top->row_count, slots}};
    bind_segments(built, top->task->length, top->ragged);
    kernel_scalar(built, "first_chunk", length);
    kernel_scalar(built, "slots", slots);
    kernel_scratch(built, "slot_work", "u64", slots, 2 * sizeof(uint64_t));
    bind_results(built, top, (const uint64_t[]){slots * top->k.capacity, 0});
}

static void bind_levels(kernel *built, const top_job *top, launches *counts)
{
    const uint64_t tile = kernel_shape(built).tile;
    const uint64_t first_chunk = first_chunk_for(built, top);
    uint64_t kept[2] = {0, 0};
    for (uint64_t chunks = divide_up(top->row_length.capacity, first_chunk);;
         counts->last_level++) {
        counts->groups[counts->last_level] = top->row_count * chunks;
        if (chunks == 1)
            break;
        const uint64_t length = chunks * top->k.capacity;
        kept[counts->last_level % 2] =
            max_u64(kept[counts->last_level % 2], top->row_count * length);
        chunks = length <= MOST_LAST_TILES * tile ? 1 : divide_up(length, tile);
    }
    kernel_define(built, "MOST_LAST_TILES", MOST_LAST_TILES);
    kernel_scalar(built, "first_chunk", first_chunk);
    kernel_scalar(built, "last_level", counts->last_level);
    kernel_length(built, "row_length", top->row_length);
    kernel_length(built, "wanted_count", top->k);
    kernel_scalar(built, "row_capacity", top->row_length.capacity);
    kernel_scalar(built, "first_offset", top->first);
    bind_results(built, top, kept);
}

static impel_status plan_top(kernel *built, const top_job *top)
{
    const uint64_t k = top->k.capacity;
    if (k == 0 || top->row_length.capacity < max_u64(FEWEST_KEYS_A_RESULT * k, SHORTEST_ROW))
        return IMPEL_DECLINED;
    kernel_reader(built, "keys", top->keys, TILED);
    kernel_reader(built, "values", top->values, ONE_BY_ONE);
    kernel_writer(built, "keys_out", top->keys_out, ONE_BY_ONE);
    kernel_writer(built, "values_out", top->values_out, ONE_BY_ONE);
    kernel_operator(built, "less", top->less, top->keys->type);
    const demand needs = demand_for(built, top);
    const shape fitted = kernel_shape_for(built, needs);
    // A large k takes many long sorts of candidates, so for a small input it is quicker to sort all
    // the keys.
    if (needs.capacity < kernel_crossover(built, needs.primitive, needs.capacity))
        return IMPEL_DECLINED;
    if (!kernel_is_roomy(built, needs) || k > fitted.group ||
        FEWEST_KEYS_A_RESULT * k > fitted.tile)
        return IMPEL_DECLINED;
    kernel_fit(built, needs);

    launches counts = {0};
    (top->ragged ? bind_slots : bind_levels)(built, top, &counts);
    kernel_keep(built, &counts, sizeof counts);
    kernel_define(built, "RAGGED", top->ragged != NULL);
    kernel_scalar(built, "most_wanted", k);
    kernel_scalar(built, "last_index", top->task->length.capacity - 1);
    return kernel_finish(built, top->ragged ? &of_segments : &of_rows, counts.groups[0]);
}

static impel_status plan_whole(kernel *built, const impel_task *task)
{
    const impel_top_k_task *const top = &task->as.top_k;
    // On a large input of narrow keys, this kernel cannot keep up with memory, and the expansion is
    // faster.
    const bool is_thin = top->order.by_radix && top->keys->type->size < sizeof(uint32_t) &&
                         !task->length.count && task->length.capacity >= MANY_NARROW_KEYS;
    if (top->k.capacity > MOST_OF_A_WHOLE || is_thin)
        return IMPEL_DECLINED;
    return plan_top(built,
                    &(top_job){task, NULL, task->length, 1, 0, top->k, top->keys, top->values,
                               top->order.less, top->keys_out, top->values_out});
}

static impel_status plan_segments(kernel *built, const impel_task *task)
{
    const impel_segmented_top_k_task *const top = &task->as.segmented_top_k;
    const impel_segments *const segments = &top->segments;
    const uint64_t count = segment_capacity(segments);
    const bool are_rows = segments->row_length > 0;
    const impel_length length = {mean_length(task->length, segments), NULL};
    const impel_length k = {top->k, NULL};
    if (length.capacity / (top->k < MANY_RESULTS ? FEWEST_IN_SEGMENTS : FEWEST_FOR_MANY_RESULTS) <
        top->k)
        return IMPEL_DECLINED;
    return plan_top(built, &(top_job){task, are_rows ? NULL : segments, length, count,
                                      segments->first, k, top->keys, top->values, top->order.less,
                                      top->keys_out, top->values_out});
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    (void)task;
    const launches *const counts = kernel_kept(built);
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_INPUT, counts->groups[0], 0));
    for (uint64_t level = 1; level <= counts->last_level; level++)
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_RESULTS, counts->groups[level], level));
    return IMPEL_OK;
}

const primitive top_k_primitive = {plan_whole, launch};
const primitive segmented_top_k_primitive = {plan_segments, launch};
