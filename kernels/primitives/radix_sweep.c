// Plans and launches device/radix_count.cl and device/radix_sweep.cl.
#include "kernels/primitives/radix_sweep.h"

#include "long_list.cl.h"
#include "pieces.cl.h"
#include "radix_buffers.cl.h"
#include "radix_count.cl.h"
#include "radix_keys.cl.h"
#include "radix_leading.cl.h"
#include "radix_load.cl.h"
#include "radix_sample.cl.h"
#include "radix_sweep.cl.h"
#include "radix_tile.cl.h"

// The greatest count that fits in a 32-bit look-back state, whose tag takes two bits.
#define MAX_NARROW_COUNT ((UINT64_C(1) << 30) - 1)

#define LONGEST_SHORT_RUN 20

// The least local memory that the kernel needs for elements of 24 bytes.
#define MIN_LOCAL_BYTES 32768

enum {
    ENTRY_CLEAR,
    ENTRY_COUNT,
    ENTRY_PASS,
    ENTRY_FINISH,
    ENTRY_SAMPLE
};

#define FILES                                                                                      \
    {                                                                                              \
        long_list_cl, pieces_cl, radix_keys_cl, radix_buffers_cl, radix_tile_cl, radix_leading_cl, \
            radix_sample_cl, radix_load_cl, radix_count_cl, radix_sweep_cl                         \
    }
#define ENTRIES "radix_clear", "radix_count", "radix_sweep", "radix_finish"
static const device_source all_digits = {"radix_sweep", FILES, {ENTRIES}};
static const device_source leading_digits = {"radix_leading", FILES, {ENTRIES, "radix_sample"}};

typedef struct launches {
    uint64_t passes;
    uint64_t clearers; // this and the rest are numbers of groups to launch
    uint64_t samplers;
    uint64_t sweepers; // for the kernels that loop over the tiles
    uint64_t pass_groups;
} launches;

static uint64_t passes_of(const sort_job *sort)
{
    return divide_up((uint64_t)sort->order.end_bit - sort->order.begin_bit, SWEEP_BITS);
}

bool sweep_suits(const kernel *built, uint64_t capacity)
{
    return kernel_has(built, IMPEL_FEATURE_SUBGROUPS) &&
           kernel_has(built, IMPEL_FEATURE_LOOK_BACK) &&
           kernel_group_limit(built) >= SWEEP_DIGITS &&
           kernel_device(built)->subgroup_width >= 32 &&
           kernel_device(built)->local_bytes >= MIN_LOCAL_BYTES &&
           (capacity <= MAX_NARROW_COUNT || kernel_has(built, IMPEL_FEATURE_ATOMICS_64));
}

demand radix_tile_demand(const sort_job *sort, const impel_type *state)
{
    const uint32_t key_bytes = sort->keys->type->size;
    const uint32_t bytes =
        (uint32_t)max_u64(key_bytes, sort->values ? sort->values->type->size : 0);
    const tuned for_keys = key_bytes > sizeof(uint32_t) ? TUNED_RADIX_WIDE : TUNED_RADIX_KEYS;
    const tuned for_pairs = bytes > sizeof(uint64_t) ? TUNED_RADIX_WIDE_VALUES : TUNED_RADIX_PAIRS;
    const tuned for_values = sort->maps_keys ? TUNED_RADIX_MAPPED : for_pairs;
    return (demand){sort->values ? for_values : for_keys,
                    sort->length.capacity,
                    sort->maps_keys ? (uint32_t)max_u64(bytes, sizeof(uint32_t)) + key_bytes
                                    : bytes,
                    .local_per_item = bytes,
                    .local_per_subgroup = SWEEP_DIGITS * sizeof(uint32_t),
                    .local_fixed = (SWEEP_DIGITS + 8) * (state->size + (uint32_t)sizeof(uint32_t)),
                    .least_local = SWEEP_DIGITS * key_bytes * (uint32_t)sizeof(uint32_t),
                    .layout = LAYOUT_STRIPED,
                    .least_group = SWEEP_DIGITS}; // a work-item for each digit
}

void bind_radix_tile(kernel *built, const sort_job *sort, const impel_type *state, spare_copy spare)
{
    bind_sorted(built, "bits_t", sort, spare);
    kernel_define(built, "DIGIT_BITS", SWEEP_BITS);
    kernel_type(built, "state_t", state);
    kernel_scalar(built, "passes", passes_of(sort));
}

// Sizes the two samples of device/radix_sample.cl, and returns the number of groups to launch. Each
// sample consists of blocks of one group's size, enough to make half as many pairs of keys as the
// input has keys. One group compares each pair of blocks.
static uint64_t bind_sample(kernel *built, uint64_t capacity, uint64_t leading)
{
    const uint64_t group = kernel_shape(built).group;
    uint64_t blocks = 1;
    while (2 * blocks * blocks * group * group < capacity)
        blocks++;
    kernel_scratch_at(built, "leading", "u32", leading);
    kernel_scalar(built, "samples", blocks * group);
    return blocks * blocks;
}

// Whether to write each digit's run of keys in whole cache lines, which pays if the runs are long.
// Narrow keys without values move so few bytes that the extra instructions cost more than they
// save.
static bool writes_by_runs(const kernel *built, const sort_job *sort)
{
    if (sort->maps_keys)
        return (uint64_t)kernel_shape(built).tile * sort->values->type->size >
               2 * sizeof(uint32_t) * LONGEST_SHORT_RUN * SWEEP_DIGITS;
    return kernel_shape(built).tile > LONGEST_SHORT_RUN * SWEEP_DIGITS &&
           (sort->values || sort->keys->type->size > sizeof(uint32_t));
}

impel_status sweep_plan(kernel *built, const sort_job *sort, const uint64_t *leading)
{
    const uint64_t capacity = sort->length.capacity;
    const bool wide = capacity > MAX_NARROW_COUNT;
    const impel_type *const state = impel_type_number(wide ? IMPEL_KIND_U64 : IMPEL_KIND_U32);
    kernel_length(built, "length_of", sort->length);
    bind_radix_order(built, sort);
    kernel_fit(built, radix_tile_demand(sort, state));
    bind_radix_tile(built, sort, state, spare_for(built, sort, capacity));
    if (sort->maps_keys && kernel_iterates(built))
        return IMPEL_DECLINED;
    const uint64_t tiles = bind_pieces(built, sort);
    const bool takes_turns = leading || sort->extent == LISTED_SEGMENTS;
    kernel_define(built, "WRITES_BY_RUNS", writes_by_runs(built, sort));
    kernel_define(built, "WIDE_COUNTS", wide);
    kernel_define(built, "TAKES_TURNS", takes_turns);
    kernel_define(built, "SKIPS_LOW_DIGITS", leading != NULL);

    const uint64_t segments = max_u64(most_segments(sort), 1);
    const uint64_t sweepers = kernel_resident_groups(built, tiles);
    const launches counts = {passes_of(sort), min_u64(segments, sweepers),
                             leading ? bind_sample(built, capacity, *leading) : 0, sweepers,
                             takes_turns ? sweepers : tiles};
    kernel_keep(built, &counts, sizeof counts);
    kernel_scalar(built, "sweepers", sweepers);
    kernel_scratch(built, "summary", "u32", segments * sort->keys->type->size * (SWEEP_DIGITS + 2),
                   state->size);
    kernel_scratch(built, "states", "state_t", tiles * SWEEP_DIGITS, state->size);
    return kernel_finish(built, leading ? &leading_digits : &all_digits, tiles);
}

bool is_sweep(const kernel *built)
{
    return kernel_source(built) == &all_digits || kernel_source(built) == &leading_digits;
}

impel_status sweep_launch(const kernel *built, void *queue)
{
    const launches *const counts = kernel_kept(built);
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_CLEAR, counts->clearers, counts->clearers));
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_SAMPLE, counts->samplers, 0));
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_COUNT, counts->sweepers, 0));
    for (uint64_t pass = 0; pass < counts->passes; pass++)
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_PASS, counts->pass_groups, pass));
    return kernel_launch(built, queue, ENTRY_FINISH, counts->sweepers, 0);
}
