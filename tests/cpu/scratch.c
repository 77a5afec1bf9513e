// From 2^24 elements on, scratch stays within its share of the data: on a CPU with many threads,
// and on GPUs that exist only as descriptions, since asking for a size launches nothing.
#include "tests/backends/paper.h"
#include "tests/backends/support.h"

#include <sys/mman.h>

typedef struct paper_gpu {
    const char *architecture;
    uint32_t features;
    uint32_t local_bytes;
} paper_gpu;

enum {
    BASIC = IMPEL_FEATURE_ADDRESSES | IMPEL_FEATURE_F64 | IMPEL_FEATURE_IEEE,
    FAST = BASIC | IMPEL_FEATURE_ATOMICS_64 | IMPEL_FEATURE_SUBGROUPS | IMPEL_FEATURE_LOOK_BACK |
           IMPEL_FEATURE_ORDERED_GROUPS,
};

static const paper_gpu gpus[] = {
    {"sm_90", FAST, 227 << 10},
    {"untuned", FAST, 48 << 10},
    {"barriers only", BASIC, 32 << 10},
};

static impel_status probe(uint32_t *device_count)
{
    *device_count = sizeof gpus / sizeof gpus[0];
    return IMPEL_OK;
}

static impel_status describe(uint32_t index, impel_device_info *info)
{
    snprintf(info->name, sizeof info->name, "%s", gpus[index].architecture);
    snprintf(info->architecture, sizeof info->architecture, "%s", gpus[index].architecture);
    info->kind = IMPEL_DEVICE_DISCRETE_GPU;
    info->features = gpus[index].features;
    info->local_bytes = gpus[index].local_bytes;
    info->memory_bytes = (uint64_t)80 << 30;
    info->compute_units = 132;
    info->max_group_size = 1024;
    info->argument_bytes = 4096;
    info->subgroup_width = 32;
    return IMPEL_OK;
}

static const impel_backend *paper_plugin(const impel_services *services)
{
    static impel_backend table = {.name = "paper", .probe = probe, .describe = describe};
    return paper_backend(&table, services);
}

IMPEL_COMPARE(precedes, float, { return a < b; });

static uint64_t asked_bytes;

static void expect_share(const char *call, impel_status status, const impel_policy *query,
                         uint64_t data_bytes, uint64_t percent)
{
    assert_ok(status);
    cr_expect_leq(100 * asked_bytes, percent * data_bytes, "%s on %s takes %lu bytes for %lu", call,
                  impel_device_describe(query->device)->name, asked_bytes, data_bytes);
}

// Nothing reads the data, so its addresses have no memory behind them.
static void expect_shares(impel_device *device, uint64_t count)
{
    const uint64_t bytes = count * sizeof(float);
    float *memory = mmap(NULL, 3 * bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(memory, MAP_FAILED);
    const impel_range in = impel_wrap(device, float, memory, count);
    const impel_range out = impel_wrap(device, float, memory + count, count);
    const impel_range total = impel_slice(out, 0, 1);
    const impel_range kept = impel_wrap(device, uint32_t, (void *)(memory + 2 * count), 1);
    const impel_range wide = impel_wrap(device, uint64_t, (void *)memory, count);
    const impel_policy *p = &impel_par(.device = device, .scratch_bytes = &asked_bytes);

    expect_share("reduce", impel_reduce(p, in, impel_value(0.0F), IMPEL_PLUS, total), p, bytes, 2);
    expect_share("scan", impel_inclusive_scan(p, in, out, IMPEL_PLUS), p, bytes, 2);
    expect_share("copy_if", impel_copy_if(p, in, out, IMPEL_IDENTITY, kept), p, bytes, 2);
    expect_share("sort", impel_sort(p, in, IMPEL_LESS), p, bytes, 115);
    expect_share("a comparator's sort", impel_sort(p, in, precedes), p, bytes, 115);
    expect_share("a wide sort", impel_sort(p, wide, IMPEL_LESS), p, 2 * bytes, 115);
    expect_share("sort_by_key", impel_sort_by_key(p, in, out, IMPEL_LESS), p, 2 * bytes, 115);

    // The GPUs keep a little for each segment, and so have the looser bound.
    const uint64_t percent = impel_device_describe(device)->kind == IMPEL_DEVICE_CPU ? 115 : 220;
    const impel_range ragged =
        impel_wrap(device, uint32_t, (void *)(memory + 2 * count), count / 8);
    const impel_range shapes[] = {impel_rows(count / 8, 8), impel_rows(4, count / 4), ragged};
    for (size_t i = 0; i < sizeof shapes / sizeof shapes[0]; i++) {
        expect_share("segmented_sort", impel_segmented_sort(p, in, shapes[i], IMPEL_LESS), p, bytes,
                     percent);
        expect_share("a comparator's segmented_sort",
                     impel_segmented_sort(p, in, shapes[i], precedes), p, bytes, percent);
        expect_share("segmented_sort_by_key",
                     impel_segmented_sort_by_key(p, in, out, shapes[i], IMPEL_LESS), p, 2 * bytes,
                     percent);
    }
    munmap(memory, 3 * bytes);
}

Test(scratch, stays_within_its_share_of_a_large_input)
{
    cr_assert_eq(setenv("IMPEL_CPU_THREADS", "256", 1), 0);
    cr_assert_eq(setenv("IMPEL_CACHE_MIB", "0", 1), 0);
    cr_assert_eq(unsetenv("IMPEL_BACKEND"), 0);
    assert_ok(impel_backend_register(paper_plugin));
    const char *const names[] = {"cpu", "paper:0", "paper:1", "paper:2"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        impel_device *device = NULL;
        assert_ok(impel_device_open(names[i], &device));
        expect_shares(device, 1 << 24);
        expect_shares(device, (1 << 28) + 1);
    }
}
