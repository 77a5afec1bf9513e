// Plans and launches device/extremes.cl.
#include "kernels/primitives/primitives.h"

#include "extremes.cl.h"

// A work-item keeps two keys in registers, beside those of its tile.
#define MOST_KEY_BYTES 32

enum {
    ENTRY_TILES,
    ENTRY_GROUPS
};

static const device_source source = {
    "extremes", {extremes_cl}, {"extremes_of_tiles", "extremes_of_groups"}};

// The expansion is an ordinary reduction. On a small input that takes one launch instead of two,
// and it is quick if its totals are small: one extreme, of a key of up to 8 bytes.
static bool is_better_expanded(const kernel *built, const impel_task *task)
{
    const impel_extremes_task *const asked = &task->as.extremes;
    const uint64_t capacity = task->length.capacity;
    const bool carries_little =
        !(asked->least && asked->greatest) && asked->keys->type->size <= sizeof(uint64_t);
    return asked->keys->type->size > MOST_KEY_BYTES ||
           (carries_little && capacity < kernel_crossover(built, TUNED_EXTREMES, capacity));
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_extremes_task *const asked = &task->as.extremes;
    if (is_better_expanded(built, task))
        return IMPEL_DECLINED;
    const impel_type *const key = asked->keys->type;
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "keys", asked->keys, TILED);
    kernel_writer(built, "least", asked->least, ONE_BY_ONE);
    kernel_writer(built, "greatest", asked->greatest, ONE_BY_ONE);
    kernel_operator(built, "less", asked->less, key);

    const uint32_t entry_bytes = pair_bytes(key, bind_tally(built, task->length.capacity));
    const demand needs = {TUNED_EXTREMES, task->length.capacity, key->size, entry_bytes,
                          .local_per_subgroup = 2 * entry_bytes};
    if (!kernel_is_roomy(built, needs))
        return IMPEL_DECLINED;
    kernel_fit(built, needs);
    const uint64_t groups = looping_groups_for(built, task->length.capacity);
    kernel_scratch(built, "partials", "u64", groups > 1 ? groups : 0, 2 * entry_bytes);
    return kernel_finish(built, &source, groups);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    const uint64_t groups = looping_groups_for(built, task->length.capacity);
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_TILES, groups, groups));
    return kernel_launch(built, queue, ENTRY_GROUPS, groups > 1, groups);
}

const primitive extremes_primitive = {plan, launch};
