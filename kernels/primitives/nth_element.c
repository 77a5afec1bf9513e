// Plans and launches the radix select of device/rank_search.cl, and then device/nth_element.cl. A
// user's comparison is left to the expansion. So is a short input, which is as quick to sort.
#include "kernels/primitives/sorted.h"

#include "nth_element.cl.h"
#include "radix_keys.cl.h"
#include "rank_count.cl.h"
#include "rank_search.cl.h"
#include "tree.cl.h"

enum {
    DIGIT_BITS = 11,
    STARTS = (1 << DIGIT_BITS) + 3, // two outer bins, and the end of the last bin
    SUMMARY_BYTES = 64 + STARTS * sizeof(uint32_t) / 8 * 8,
    USUAL_SHARE = 8192,    // the fewest keys in a share, once every compute unit has one
    MOST_VALUE_BYTES = 32, // a work-item holds at least two values in registers
    MOST_ITEMS = 32,       // so that a count within a tile fits in 16 bits
};

enum {
    ENTRY_BEGIN,
    ENTRY_FIRST,
    ENTRY_AGAIN,
    ENTRY_PLACE
};

static const device_source source = {
    "nth_element",
    {radix_keys_cl, rank_search_cl, tree_cl, rank_count_cl, nth_element_cl},
    {"begin_search", "count_first", "count_again", "place_elements"}};

// The most passes that any input needs: one for a wrong guess, and then one for each digit.
static uint64_t passes_for(impel_comparison order)
{
    return 1 + divide_up(order.end_bit, DIGIT_BITS);
}

// A sort is as fast as these kernels up to some length. The tuning table has that length for keys
// of 32 bits. It is longer for narrower keys, since a sort takes a pass for every 8 bits.
static bool is_better_sorted(const kernel *built, impel_comparison order, uint64_t capacity)
{
    const uint64_t usual = kernel_crossover(built, TUNED_NTH_ELEMENT, capacity);
    const uint32_t bits = (uint32_t)order.end_bit - order.begin_bit;
    return capacity <= (bits <= 16 ? 32 * usual : bits <= 32 ? usual : usual / 4);
}

// How many groups divide the input among them. All of them add their counts to one array, and must
// take turns at it. So a short input gets no more than one group for each compute unit.
static uint64_t shares_for(const kernel *built, const impel_task *task)
{
    const uint64_t capacity = task->length.capacity;
    const uint64_t enough = max_u64(kernel_device(built)->compute_units, capacity / USUAL_SHARE);
    return min_u64(looping_groups_for(built, capacity), max_u64(enough, 1));
}

static demand demand_for(const impel_task *task)
{
    const impel_nth_element_task *const asked = &task->as.nth_element;
    const uint32_t key_bytes = asked->keys->type->size;
    return (demand){TUNED_NTH_ELEMENT,
                    task->length.capacity,
                    key_bytes,
                    .local_per_item = key_bytes + (asked->values ? (uint32_t)sizeof(uint16_t) : 0),
                    .local_per_subgroup = 2 * sizeof(uint64_t) + sizeof(uint32_t),
                    .local_fixed = SUMMARY_BYTES,
                    .most_items = MOST_ITEMS};
}

static void bind_search(kernel *built, const impel_nth_element_task *asked, uint64_t shares)
{
    const impel_comparison order = asked->order;
    const bool is_wide = asked->keys->type->size > sizeof(uint32_t);
    bind_radix_order(built, &(sort_job){.keys = asked->keys, .order = order});
    kernel_type(built, "number_t", impel_type_number(is_wide ? IMPEL_KIND_U64 : IMPEL_KIND_U32));
    kernel_define(built, "DIGIT_BITS", DIGIT_BITS);
    kernel_define(built, "SUMMARY_BYTES", SUMMARY_BYTES);
    kernel_scalar(built, "compared_bits", bits_between(order.begin_bit, order.end_bit));
    kernel_scalar(built, "nth", asked->nth);
    kernel_scalar(built, "passes", passes_for(order));
    kernel_scalar(built, "shares", shares);
    kernel_scratch(built, "summaries", "u32", passes_for(order), SUMMARY_BYTES);
    kernel_scratch(built, "share_starts", "u32", shares * STARTS, sizeof(uint32_t));
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_nth_element_task *const asked = &task->as.nth_element;
    const uint64_t capacity = task->length.capacity;
    const uint32_t value_bytes = asked->values ? asked->values->type->size : 1;
    // The kernels count in 32 bits.
    if (!asked->order.by_radix || value_bytes > MOST_VALUE_BYTES || capacity > INT32_MAX ||
        is_better_sorted(built, asked->order, capacity))
        return IMPEL_DECLINED;
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "keys", asked->keys, TILED);
    kernel_reader(built, "values", asked->values, ONE_BY_ONE);
    kernel_writer(built, "keys_out", asked->keys_out, ONE_BY_ONE);
    kernel_writer(built, "values_out", asked->values_out, ONE_BY_ONE);
    const demand needs = demand_for(task);
    if (!kernel_is_roomy(built, needs))
        return IMPEL_DECLINED;
    const shape fitted = kernel_fit(built, needs);

    const uint64_t shares = shares_for(built, task);
    bind_search(built, asked, shares);
    kernel_scratch(built, "copied_keys", "char", round_up(capacity, fitted.tile),
                   asked->keys->type->size);
    kernel_scratch(built, "copied_values", "char", asked->values ? capacity : 0, value_bytes);
    return kernel_finish(built, &source, shares);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    const uint64_t shares = shares_for(built, task);
    const uint64_t passes = passes_for(task->as.nth_element.order);
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_BEGIN, passes + 1, 0));
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_FIRST, shares, 0));
    for (uint64_t pass = 1; pass < passes; pass++)
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_AGAIN, shares, pass));
    return kernel_launch(built, queue, ENTRY_PLACE, shares, 0);
}

const primitive nth_element_primitive = {plan, launch};
