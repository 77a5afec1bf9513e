// Chooses the tile shape of a kernel, from the tuning table and the device's limits. All the
// primitives share this code.
#include "kernels/kernel.h"

// A shuffle moves one 32-bit word. Values wider than this would take too many, so work-items
// exchange them through local memory instead.
#define MAX_SHUFFLED_BYTES 64
#define MAX_ITEMS 64
#define MAX_RESIDENT 16
#define ROOMY_WORK_ITEMS 512 // a compute unit has 128 registers each for this many
#define FEWEST_USEFUL_WORK_ITEMS 32
#define SMALLEST_SPLIT_GROUP 128

// The most elements for each work-item if an operator has a loop. The loop is compiled once for
// each element, and the copies run one after another, so more work-items do better than more
// elements for each.
#define ITERATING_ITEMS 4

// A map of this many elements fills any device, even if each work-item runs several loops.
#define PLENTY_OF_ELEMENTS (UINT64_C(1) << 20)

static uint32_t power_of_two_below(uint64_t value)
{
    return 1U << (63 - __builtin_clzl(max_u64(value, 1)));
}

uint32_t kernel_widest_packed(const kernel *built)
{
    return built->widest_packed;
}

static uint32_t lanes_for(const kernel *built, demand needs, uint32_t group)
{
    const uint32_t width = kernel_device(built)->subgroup_width;
    const bool usable = kernel_has(built, IMPEL_FEATURE_SUBGROUPS) && group % width == 0 &&
                        group / width <= width && needs.shuffled_bytes <= MAX_SHUFFLED_BYTES;
    return usable ? width : 1;
}

// The local memory that a shape needs, with 64 bytes for padding in the kernel's shared struct.
static uint64_t local_bytes_for(demand needs, shape fitted)
{
    const uint64_t per_thread =
        (uint64_t)needs.local_per_item * fitted.items + needs.local_per_thread;
    const uint64_t subgroups = fitted.group / fitted.lanes;
    return max_u64(per_thread * fitted.group + needs.local_per_subgroup * subgroups +
                       needs.local_fixed + 64,
                   needs.least_local);
}

static uint32_t items_up_to(layout arranged, uint64_t most)
{
    const uint32_t items = (uint32_t)min_u64(max_u64(most, 1), MAX_ITEMS);
    if (arranged == LAYOUT_PACKED)
        return power_of_two_below(items);
    if (arranged == LAYOUT_PAIRED)
        return items < 2 ? 2 : (items - 2) / 4 * 4 + 2;
    return arranged == LAYOUT_BLOCKED ? (items - 1) | 1 : items;
}

// Gives each work-item fewer elements, until `resident` groups fit in a compute unit's local memory
// together. It stops at about a third of the elements, since smaller tiles would cost more than
// they gain.
static shape shrink_to_share(const kernel *built, demand needs, shape fitted, uint32_t resident)
{
    if (built->target.shapes->unit_local_bytes == 0 || needs.local_per_item == 0)
        return fitted;
    const uint64_t share = built->target.shapes->unit_local_bytes / resident;
    const uint32_t fewest = items_up_to(needs.layout, divide_up(fitted.items, 3));
    fitted.lanes = lanes_for(built, needs, fitted.group);
    while (fitted.items > fewest && local_bytes_for(needs, fitted) > share)
        fitted.items = items_up_to(needs.layout, fitted.items - 1);
    return fitted;
}

static shape shrink_to_fit(const kernel *built, demand needs, shape fitted)
{
    for (;;) {
        fitted.lanes = lanes_for(built, needs, fitted.group);
        if (local_bytes_for(needs, fitted) <= kernel_device(built)->local_bytes)
            break;
        if (fitted.items > items_up_to(needs.layout, 1) && needs.local_per_item > 0)
            fitted.items = items_up_to(needs.layout, fitted.items - 1);
        else if (fitted.group > 1)
            fitted.group = power_of_two_below(fitted.group - 1);
        else
            break;
    }
    // With tiles of one element, each level of a reduction would be as long as the one before.
    if (fitted.group * fitted.items == 1)
        fitted.items = 2;
    fitted.tile = fitted.group * fitted.items;
    return fitted;
}

// The largest power of two that divides `bytes`.
static uint64_t alignment_of(uint64_t bytes)
{
    return bytes & -bytes;
}

// The bytes of registers that an element takes. One that a work-item holds on to takes a whole
// register, however narrow it is.
static uint64_t item_bytes_for(demand needs, uint32_t widest)
{
    const uint64_t least = needs.passes_through && widest > 0 ? 1 : sizeof(uint32_t);
    return max_u64(max_u64(needs.item_bytes, widest), least);
}

// The fewest elements that make a whole number of the widest accesses: four of 12 bytes, say.
static uint64_t whole_pack(uint64_t size)
{
    const uint64_t whole = max_u64(PACK_BYTES / alignment_of(size), 1);
    return min_u64(whole, power_of_two_below(MAX_PACK_BYTES / size));
}

static uint32_t pack_for(const kernel *built, demand needs, tuning aim, uint32_t widest,
                         uint32_t items)
{
    if (needs.layout != LAYOUT_PACKED)
        return needs.layout == LAYOUT_STRIPED ? 1 : items;
    // If a loop reads memory, its reads are coalesced only when neighbouring lanes have
    // neighbouring elements.
    if (built->loop_reads)
        return 1;
    const uint64_t size = max_u64(widest, 1);
    const uint64_t asked = max_u64(max_u64(aim.pack_bytes, PACK_BYTES), needs.least_pack * size);
    const uint64_t wanted = max_u64(asked / size, whole_pack(size));
    const uint64_t most = needs.most_pack > 0 ? min_u64(needs.most_pack, items) : items;
    return power_of_two_below(min_u64(min_u64(wanted, MAX_PACK_BYTES / size), most));
}

static uint64_t most_iterating_items(const kernel *built, demand needs, uint32_t widest)
{
    const bool gains_from_packs =
        widest > 0 && !built->loop_reads && needs.capacity >= PLENTY_OF_ELEMENTS;
    return needs.primitive == TUNED_MAP && !gains_from_packs ? 1 : ITERATING_ITEMS;
}

#define WIDEST_SUBGROUP 64

static shape shape_near(const kernel *built, demand needs, tuning aim, uint32_t widest)
{
    if (needs.least_group > 0)
        aim.group = (uint32_t)round_up(max_u64(aim.group, needs.least_group), WIDEST_SUBGROUP);
    if (needs.most_group > 0)
        aim.group = (uint32_t)min_u64(aim.group, needs.most_group);
    const uint32_t group = aim.group <= built->group_limit && needs.layout == LAYOUT_STRIPED
                               ? aim.group
                               : power_of_two_below(min_u64(aim.group, built->group_limit));
    uint64_t items = aim.item_bytes / item_bytes_for(needs, widest);
    if (needs.passes_through && widest >= needs.item_bytes && widest > 0)
        items = max_u64(items, whole_pack(widest));
    if (needs.most_items > 0)
        items = min_u64(items, needs.most_items);
    if (built->iterates && needs.layout == LAYOUT_PACKED)
        items = min_u64(items, most_iterating_items(built, needs, widest));
    shape fitted = {group, .items = items_up_to(needs.layout, items)};
    fitted = shrink_to_fit(built, needs, shrink_to_share(built, needs, fitted, aim.resident));
    fitted.pack = pack_for(built, needs, aim, widest, fitted.items);
    return fitted;
}

tuning kernel_tuning(const kernel *built, tuned row, uint64_t capacity)
{
    return tuning_for(built->target.shapes, row, capacity);
}

uint64_t kernel_crossover(const kernel *built, tuned row, uint64_t capacity)
{
    return (uint64_t)kernel_tuning(built, row, capacity).crossover_ki << 10;
}

// The tuning row to aim for. If its tile is too large for local memory, this asks for twice as many
// groups of half the size, which is faster than halving each work-item's elements. That happens on
// NVIDIA's OpenCL, which lets a group have only a fifth of its compute unit's local memory.
static inline tuning aim_for(const kernel *built, demand needs)
{
    tuning aim = kernel_tuning(built, needs.primitive, needs.capacity);
    if (needs.layout == LAYOUT_PACKED && needs.local_per_item > 0 &&
        aim.group > SMALLEST_SPLIT_GROUP &&
        (uint64_t)aim.group * aim.item_bytes > kernel_device(built)->local_bytes) {
        aim.group /= 2;
        aim.resident *= 2;
    }
    return aim;
}

shape kernel_shape_for(const kernel *built, demand needs)
{
    const tuning aim = aim_for(built, needs);
    return shape_near(built, needs, aim, kernel_widest_packed(built));
}

bool kernel_is_roomy(const kernel *built, demand needs)
{
    const shape fitted = kernel_shape_for(built, needs);
    return fitted.group >= FEWEST_USEFUL_WORK_ITEMS &&
           local_bytes_for(needs, fitted) <= kernel_device(built)->local_bytes;
}

static void note_pack_alignment(kernel *built)
{
    const node *const nodes = built->nodes.items;
    launch_word *const words = built->words.items;
    for (uint32_t i = 0; i < built->nodes.count && built->status == IMPEL_OK; i++) {
        const uint64_t bytes = (uint64_t)built->shape.pack * nodes[i].view->type->size;
        if (node_is_packed(&nodes[i]))
            words[nodes[i].word].pack_mask = (uint32_t)min_u64(alignment_of(bytes), PACK_BYTES) - 1;
    }
}

// How many groups the compiler should make room for on a compute unit. More groups leave each
// work-item fewer registers, so kernels with large elements or loops ask for fewer groups.
static uint32_t resident_for(const kernel *built, demand needs, tuning aim, uint32_t widest)
{
    const uint64_t bytes = item_bytes_for(needs, widest);
    uint64_t work_items =
        built->iterates && needs.layout == LAYOUT_PACKED ? 2 * ROOMY_WORK_ITEMS : UINT32_MAX;
    // The shape for wide keys is exempt from the second limit, since it was measured with such
    // elements.
    if (bytes > MAX_PACK_BYTES / 2 || (bytes > PACK_BYTES && needs.layout != LAYOUT_PACKED))
        work_items = 0;
    else if (bytes > PACK_BYTES && needs.primitive != TUNED_REDUCE_BY_KEY_WIDE)
        work_items = ROOMY_WORK_ITEMS;
    return (uint32_t)max_u64(min_u64(work_items / built->shape.group, aim.resident), 1);
}

static void define_shape(kernel *built, tuning aim, uint32_t widest)
{
    static const char *const names[] = {"AHEAD_BYTES", "GROUP", "LANES",    "ITEMS",      "PACK",
                                        "LONG_PACKS",  "THIN",  "RESIDENT", "LOCAL_BYTES"};
    const shape fitted = built->shape;
    const uint64_t ahead_bytes = (uint64_t)aim.ahead_kib << 10;
    const bool has_long_packs = fitted.pack * widest > PACK_BYTES;
    const bool is_thin = widest < sizeof(uint32_t) || built->iterates;
    const uint64_t values[COUNT_OF(names)] = {ahead_bytes,  fitted.group,    fitted.lanes,
                                              fitted.items, fitted.pack,     has_long_packs,
                                              is_thin,      built->resident, built->local_bytes};
    kernel_define_each(built, names, values, COUNT_OF(names));
}

shape kernel_fit(kernel *built, demand needs)
{
    const impel_device_info *const device = kernel_device(built);
    const tuning aim = aim_for(built, needs);
    const uint32_t widest = kernel_widest_packed(built);
    const shape fitted = shape_near(built, needs, aim, widest);

    built->shape = fitted;
    note_pack_alignment(built);
    built->resident = resident_for(built, needs, aim, widest);
    if (needs.most_group > 0 && fitted.group < aim.group) // smaller groups, so more fit
        built->resident =
            (uint32_t)min_u64((uint64_t)built->resident * aim.group / fitted.group, MAX_RESIDENT);
    built->local_bytes = (uint32_t)local_bytes_for(needs, fitted);
    if (built->local_bytes > device->local_bytes && built->status == IMPEL_OK)
        built->status = fail(IMPEL_ERROR_UNSUPPORTED,
                             "%s lacks local memory for these elements: it has %u bytes of %u",
                             device->name, device->local_bytes, built->local_bytes);
    define_shape(built, aim, widest);
    return fitted;
}
