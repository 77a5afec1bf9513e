// Plans the three parts of a sort by leading digits: the one-sweep sort of those digits, then
// device/ties.cl, and then another one-sweep sort for the long runs of ties. It launches the last
// two.
#include "kernels/primitives/ties.h"

#include "kernels/primitives/local_sort.h"
#include "kernels/primitives/radix_sweep.h"

#include "local_sort.cl.h"
#include "long_list.cl.h"
#include "merge_items.cl.h"
#include "radix_buffers.cl.h"
#include "radix_keys.cl.h"
#include "radix_leading.cl.h"
#include "ties.cl.h"
#include "ties_order.cl.h"

// If fewer bits are sorted, a large input has too many ties to skip two digits.
#define FEWEST_BITS 33

// Each entry in the list of long runs of ties needs as much scratch as a thousand keys. Digits are
// rarely skipped when there are many such runs, so the list has room for only one in this many
// tiles.
#define TILES_A_LISTED_RUN 16

// The sizes of `leading` in device/radix_leading.cl, and of a run in device/ties.cl.
enum {
    LEADING_WORDS = 19,
    RUN_BYTES = 16,
};

enum {
    ENTRY_TILES,
    ENTRY_FIND_CROSSINGS,
    ENTRY_CROSSINGS
};

static const device_source source = {"ties",
                                     {radix_keys_cl, radix_buffers_cl, radix_leading_cl,
                                      long_list_cl, ties_order_cl, merge_items_cl, local_sort_cl,
                                      ties_cl},
                                     {"order_tiles", "find_crossings", "order_crossings"}};

typedef struct ties_job {
    sort_job sort;
    uint64_t leading; // the scratch offset of the struct in device/radix_leading.cl
} ties_job;

bool leading_digits_suit(const kernel *built, const sort_job *sort)
{
    const uint64_t capacity = sort->length.capacity;
    return sort->order.end_bit - sort->order.begin_bit >= FEWEST_BITS &&
           capacity >= kernel_crossover(built, TUNED_TIES, capacity) &&
           (!type_is_float(sort->keys->type) || kernel_has(built, IMPEL_FEATURE_F64));
}

static impel_status plan_long_ties(kernel *built, const void *request)
{
    const sort_job *const sort = request;
    if (!sweep_suits(built, sort->length.capacity))
        return fail(IMPEL_ERROR_UNSUPPORTED, "%s lacks the registers to sort long runs of ties",
                    kernel_device(built)->name);
    return sweep_plan(built, sort, NULL);
}

static impel_status plan_ties(kernel *built, const void *request)
{
    const ties_job *const job = request;
    sort_job sort = job->sort;
    const uint32_t bits = (uint32_t)sort.order.end_bit - sort.order.begin_bit;
    kernel_length(built, "length_of", sort.length);
    bind_radix_order(built, &sort);
    bind_sorted(built, "bits_t", &sort, *sort.spare);
    kernel_define(built, "DIGIT_BITS", SWEEP_BITS);
    kernel_define(built, "SKIPS_LOW_DIGITS", 1);
    kernel_define(built, "MAY_TEAR", 0);
    kernel_define(built, "ALL_BITS", bits == 64);
    kernel_define(built, "DESCENDING", sort.order.descending && type_is_float(sort.keys->type));
    kernel_scalar(built, "compared_bits", bits_between(sort.order.begin_bit, sort.order.end_bit));
    kernel_scratch_at(built, "leading", "u32", job->leading);
    const shape fitted = kernel_fit(built, local_sort_demand(&sort, TUNED_TIES));

    const uint64_t tiles = tiles_for(built, sort.length.capacity);
    kernel_keep(built, &tiles, sizeof tiles);
    kernel_scratch(built, "is_claimed", "u32", tiles, sizeof(uint32_t));
    kernel_scratch(built, "crossings", "u64", tiles + 1, RUN_BYTES);
    sort.extent = LISTED_SEGMENTS;
    sort.listed = reserve_long_list(
        built, sort.length.capacity / TILES_A_LISTED_RUN + fitted.tile + 1, fitted.tile);
    bind_long_list(built, &sort.listed);
    IMPEL_TRY(kernel_finish(built, &source, tiles));
    return kernel_plan_next(built, plan_long_ties, &sort);
}

impel_status leading_digits_plan(kernel *built, const sort_job *sort)
{
    const spare_copy spare = spare_for(built, sort, sort->length.capacity);
    ties_job job = {*sort, kernel_reserve(built, LEADING_WORDS, sizeof(uint32_t))};
    job.sort.spare = &spare;
    IMPEL_TRY(sweep_plan(built, &job.sort, &job.leading));
    return kernel_plan_next(built, plan_ties, &job);
}

impel_status ties_launch(const kernel *ties, void *queue)
{
    const uint64_t tiles = *(const uint64_t *)kernel_kept(ties);
    const uint64_t groups = kernel_resident_groups(ties, tiles);
    IMPEL_TRY(kernel_launch(ties, queue, ENTRY_TILES, groups, groups));
    IMPEL_TRY(kernel_launch(ties, queue, ENTRY_FIND_CROSSINGS, groups_for(ties, tiles), 0));
    IMPEL_TRY(kernel_launch(ties, queue, ENTRY_CROSSINGS, groups, groups));
    return sweep_launch(kernel_next(ties), queue);
}
