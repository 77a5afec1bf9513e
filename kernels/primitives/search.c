// Plans and launches device/search.cl.
#include "kernels/primitives/primitives.h"

#include "search.cl.h"

// A larger tree in local memory would leave too little cache for the rest of each search.
#define MOST_TREE_BYTES (UINT64_C(32) << 10)

// Sorted ranges up to this size stay in the cache that all groups share.
#define CACHED_KEY_BYTES (UINT64_C(8) << 20)

// If the tree holds under a quarter of the keys, it only pays off from this many times the usual
// crossover. That does not apply to struct keys, whose loads cost more.
#define TREE_PAYS_FROM 8

// Limits the needles of a work-item, which also holds a tree node and a position for each.
#define MOST_ITEMS 8

static const device_source source = {"search", {search_cl}, {"search_tiles"}};

// The levels of the tallest tree that has no more than `nodes`.
static uint32_t levels_within(uint64_t nodes)
{
    return 63 - (uint32_t)__builtin_clzl(max_u64(nodes, 1));
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_search_task *const search = &task->as.search;
    const impel_type *const key = search->sorted->type;
    const uint64_t capacity = task->length.capacity;
    // With few needles, the expansion is quicker: it has a work-item for each needle, and the
    // device has room for them all.
    const uint64_t keys = search->sorted_length.capacity;
    const bool tree_helps = keys < 4 * MOST_TREE_BYTES / key->size || !type_is_number(key);
    if (capacity <
        kernel_crossover(built, TUNED_SEARCH, capacity) * (tree_helps ? 1 : TREE_PAYS_FROM))
        return IMPEL_DECLINED;
    kernel_scalar(built, "keys_are_many", keys > CACHED_KEY_BYTES / key->size);
    kernel_length(built, "length_of", task->length);
    kernel_length(built, "sorted_count", search->sorted_length);
    kernel_reader(built, "sorted", search->sorted, ONE_BY_ONE);
    kernel_reader(built, "needles", search->needles, TILED);
    kernel_writer(built, "output", search->output, TILED);
    kernel_operator(built, "is_before", search->is_before, key);
    bind_tally(built, keys);

    const uint64_t room =
        min_u64(MOST_TREE_BYTES, 3 * (uint64_t)kernel_device(built)->local_bytes / 4);
    const uint32_t most_levels = levels_within(room / key->size);
    const demand needs = {TUNED_SEARCH,
                          capacity,
                          key->size,
                          sizeof(uint64_t),
                          .local_fixed = key->size << most_levels,
                          .most_items = MOST_ITEMS};
    if (!kernel_is_roomy(built, needs))
        return IMPEL_DECLINED;
    kernel_fit(built, needs);
    kernel_define(built, "MOST_LEVELS", most_levels);

    // A node is worth copying only if several of the group's needles will meet it.
    const uint64_t groups = looping_groups_for(built, task->length.capacity);
    kernel_scalar(built, "levels", min_u64(most_levels, levels_within(capacity / groups / 2)));
    return kernel_finish(built, &source, groups);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    const uint64_t groups = looping_groups_for(built, task->length.capacity);
    return kernel_launch(built, queue, 0, groups, groups);
}

const primitive search_primitive = {plan, launch};
