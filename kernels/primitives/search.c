// Plans and launches device/search.cl.
#include "kernels/primitives/primitives.h"

#include "base/view.h"

#include "search.cl.h"

// The local memory for the trees of all the groups on a compute unit. It is taken from the unit's
// cache, which the rest of each search needs. A large tree makes up for that only over many
// needles.
#define LARGE_TREE_BYTES (UINT64_C(128) << 10)
#define SMALL_TREE_BYTES (UINT64_C(32) << 10)
#define MANY_NEEDLES (UINT64_C(1) << 23)

// Sorted ranges up to this size stay in the cache that all groups share.
#define CACHED_KEY_BYTES (UINT64_C(8) << 20)

// Limits the needles of a work-item, which also holds a tree node and a position for each.
#define MOST_ITEMS 8

static const device_source source = {"search", {search_cl}, {"search_tiles"}};

// The levels of the tallest tree that has no more than `nodes`.
static uint32_t levels_within(uint64_t nodes)
{
    return 63 - (uint32_t)__builtin_clzl(max_u64(nodes, 1));
}

static uint64_t tree_bytes_for(const kernel *built, uint64_t needles)
{
    const uint64_t unit_bytes = needles >= MANY_NEEDLES ? LARGE_TREE_BYTES : SMALL_TREE_BYTES;
    return min_u64(unit_bytes / kernel_tuning(built, TUNED_SEARCH, needles).resident,
                   3 * (uint64_t)kernel_device(built)->local_bytes / 4);
}

// Groups are large, so with few needles each work-item takes fewer, or compute units would be idle.
static uint32_t items_for(const kernel *built, uint64_t needles)
{
    const uint64_t work_items = max_u64(kernel_device(built)->compute_units, 1) *
                                kernel_tuning(built, TUNED_SEARCH, needles).group;
    return needles > work_items * MOST_ITEMS / 2 ? MOST_ITEMS : MOST_ITEMS / 2;
}

// A built-in order on structs has the form `wins | (ties & rest)`, where `wins` and `ties` compare
// the first fields. An upper bound negates that. Keys that are computed are left out, since a tie
// reads the key twice.
static void bind_first_field(kernel *built, const impel_search_task *search)
{
    const bool is_negated = view_is_builtin(search->is_before, IMPEL_BUILTIN_LOGICAL_NOT);
    const impel_view *const order = is_negated ? search->is_before->children[0] : search->is_before;
    const bool applies =
        (search->sorted->kind == IMPEL_VIEW_MEMORY || search->sorted->kind == IMPEL_VIEW_ZIP) &&
        view_is_builtin(order, IMPEL_BUILTIN_BIT_OR) &&
        view_is_builtin(order->children[1], IMPEL_BUILTIN_BIT_AND);
    kernel_define(built, "BY_FIRST_FIELD", applies);
    if (!applies)
        return;
    kernel_define(built, "IS_NEGATED", is_negated);
    kernel_operator(built, "first_field_wins", order->children[0], search->sorted->type);
    kernel_operator(built, "first_field_ties", order->children[1]->children[0],
                    search->sorted->type);
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_search_task *const search = &task->as.search;
    const impel_type *const key = search->sorted->type;
    const uint64_t capacity = task->length.capacity;
    // With few needles, the expansion is quicker: it has a work-item for each needle, and the
    // device has room for them all.
    if (capacity < kernel_crossover(built, TUNED_SEARCH, capacity))
        return IMPEL_DECLINED;
    const uint64_t keys = search->sorted_length.capacity;
    kernel_scalar(built, "keys_are_many", keys > CACHED_KEY_BYTES / key->size);
    kernel_length(built, "length_of", task->length);
    kernel_length(built, "sorted_count", search->sorted_length);
    kernel_reader(built, "sorted", search->sorted, ONE_BY_ONE);
    kernel_reader(built, "needles", search->needles, TILED);
    kernel_writer(built, "output", search->output, TILED);
    kernel_operator(built, "is_before", search->is_before, key);
    bind_first_field(built, search);
    bind_tally(built, keys);

    const uint32_t most_levels = levels_within(tree_bytes_for(built, capacity) / key->size);
    const demand needs = {TUNED_SEARCH,
                          capacity,
                          key->size,
                          sizeof(uint64_t),
                          .local_fixed = key->size << most_levels,
                          .most_items = items_for(built, capacity)};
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
