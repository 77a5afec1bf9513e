// Where a device's tile shapes come from, on GPUs that exist only as descriptions.
#include "../core/scratch_folder.h"
#include "paper.h"

#include <criterion/criterion.h>
#include <impel/impel.h>
#include <string.h>

static impel_device_info card = {
    .name = "A card",
    .architecture = "sm_80",
    .compiler = "driver 1",
    .kind = IMPEL_DEVICE_DISCRETE_GPU,
    .features = IMPEL_FEATURE_ADDRESSES | IMPEL_FEATURE_SUBGROUPS | IMPEL_FEATURE_LOOK_BACK,
    .memory_bytes = 1UL << 34,
    .compute_units = 66,
    .max_group_size = 1024,
    .local_bytes = 160 << 10,
    .argument_bytes = 4096,
    .subgroup_width = 32,
    .unit_registers = 65536,
    .unit_work_items = 2048,
    .unit_local_bytes = 164 << 10,
    .cache_bytes = 40 << 20,
};

static impel_load loaded;

// The second device has a newer driver, and the third is another model.
static impel_status probe(uint32_t *device_count)
{
    *device_count = 3;
    return IMPEL_OK;
}

static impel_status describe(uint32_t index, impel_device_info *info)
{
    *info = card;
    info->compiler[7] = index == 1 ? '2' : '1';
    info->name[0] = index == 2 ? 'B' : 'A';
    return IMPEL_OK;
}

static impel_status load(void *device, const impel_load *request, void **kernels)
{
    loaded = *request;
    return paper_load(device, request, kernels);
}

static const impel_backend *entry(const impel_services *services)
{
    static impel_backend table = {
        .name = "paper", .probe = probe, .describe = describe, .load = load};
    return paper_backend(&table, services);
}

static void set_up(void)
{
    cr_assert(enter_scratch_folder());
    setenv("IMPEL_CACHE_DIR", scratch_folder, 1);
    setenv("IMPEL_BACKEND", "paper", 1);
    cr_assert_eq(impel_backend_register(entry), IMPEL_OK);
}

TestSuite(shapes, .init = set_up, .fini = remove_scratch_folder);

static impel_shapes shapes = {.struct_size = sizeof shapes};

static bool has_entry(const char *device_name, const char *wanted)
{
    impel_device *device = NULL;
    cr_assert_eq(impel_device_open(device_name, &device), IMPEL_OK, "%s", impel_error());
    cr_assert_eq(impel_shapes_describe(device, &shapes), IMPEL_OK, "%s", impel_error());
    return strstr(shapes.text, wanted) != NULL;
}

#define EXPECT_ENTRY(wanted) cr_expect(has_entry("paper", "\n" wanted ","), "%s", shapes.text)

Test(shapes, a_card_with_half_the_units_prefetches_half_as_far)
{
    EXPECT_ENTRY("scan/large:512:128:2:16:2048:0");
    cr_expect_str_eq(shapes.origin, "derived from the device's resources");
}

Test(shapes, a_small_cache_gets_no_prefetching)
{
    card.cache_bytes = 6 << 20;
    EXPECT_ENTRY("scan/large:512:128:2:16:0:0");
}

Test(shapes, fewer_registers_or_work_items_mean_fewer_groups)
{
    card.unit_registers /= 2;
    card.unit_work_items = 768;
    EXPECT_ENTRY("find/large:256:64:2:16:0:0");
    EXPECT_ENTRY("merge/small:256:28:3:16:0:0");
    EXPECT_ENTRY("histogram/large:512:32:1:16:1:0");
}

Test(shapes, narrow_sub_groups_mean_smaller_groups)
{
    card.subgroup_width = 16;
    EXPECT_ENTRY("scan/large:256:128:4:16:2048:0");
}

Test(shapes, a_card_that_says_nothing_gets_cautious_ones)
{
    card.unit_registers = 0;
    EXPECT_ENTRY("scan/large:256:64:1:16:0:0");
    cr_expect_str_eq(shapes.origin, "the table for unknown GPUs");
}

Test(shapes, an_h100_gets_its_own_unless_they_are_disabled)
{
    strcpy(card.architecture, "sm_90");
    EXPECT_ENTRY("scan/large:512:128:2:16:4096:0");
    cr_expect_str_eq(shapes.origin, "measured on an H100");
    setenv("IMPEL_DISABLE", "measured_shapes", 1);
    EXPECT_ENTRY("scan/large:512:128:2:16:2048:0");
}

IMPEL_PREDICATE(is_odd, (uint32_t, x), { return x % 2 == 1; });

static void plan_a_selection(void)
{
    const impel_status status =
        impel_copy_if(&impel_par(.warm_up = true), impel_counting(uint32_t, 0, 1 << 24),
                      impel_discard(), is_odd, impel_discard());
    cr_assert_eq(status, IMPEL_OK, "%s", impel_error());
}

Test(shapes, resident_groups_share_the_local_memory)
{
    card.local_bytes = 99 << 10;
    card.unit_local_bytes = 100 << 10;
    plan_a_selection();
    cr_expect_eq(loaded.group_size, 512);
    cr_expect(loaded.local_bytes > 32 << 10 && loaded.local_bytes <= 50 << 10);
}

Test(shapes, each_source_replaces_rows_of_those_before)
{
    card.tile_shapes = "select:128:16:1:16:0, scan:64:16:1:16:0, find:32:16:1:16:0, future:1:1:1";
    cr_assert_eq(impel_shapes_save(NULL, "scan/large:128:32:2:16:0, find:64:32:2:16:0"), IMPEL_OK);
    setenv("IMPEL_TUNE", "find/tiny:256:8:3:16:0, scan/huge:512:8:3:16:0", 1);
    EXPECT_ENTRY("select/tiny:128:16:1:16:0:0");
    EXPECT_ENTRY("scan/large:128:32:2:16:0:0");
    EXPECT_ENTRY("scan/small:64:16:1:16:0:0");
    EXPECT_ENTRY("find/small:64:32:2:16:0:0");
    EXPECT_ENTRY("find/tiny:256:8:3:16:0:0");
    cr_expect_str_eq(shapes.origin, "derived from the device's resources, then the plugin's, "
                                    "then `impel tune`, then IMPEL_TUNE");
    plan_a_selection();
    cr_expect_eq(loaded.group_size, 128);
}

#define SAVED "scan/large:128:32:2:16:0:0"

Test(shapes, saved_ones_outlast_the_driver_but_suit_no_other_model)
{
    cr_assert_eq(impel_shapes_save(NULL, SAVED), IMPEL_OK);
    cr_expect(has_entry("paper:1", SAVED));
    cr_expect_not(has_entry("paper:2", SAVED));
    cr_assert_eq(impel_shapes_save(NULL, "find/small:64:32:2:16:0"), IMPEL_OK);
    cr_expect(has_entry("paper", SAVED), "saving another entry keeps it");
    cr_assert_eq(impel_shapes_save(NULL, NULL), IMPEL_OK);
    cr_expect_not(has_entry("paper", SAVED));
    cr_expect_null(strstr(shapes.origin, "impel tune"));
}

Test(shapes, a_file_with_any_byte_changed_or_missing_is_ignored)
{
    cr_assert_eq(impel_shapes_save(NULL, SAVED), IMPEL_OK);
    glob_t found;
    cr_assert_eq(glob("*.impel-shapes", 0, NULL, &found), 0);
    FILE *file = fopen(found.gl_pathv[0], "r+");
    char bytes[256];
    const ssize_t size = pread(fileno(file), bytes, sizeof bytes, 0);
    for (ssize_t at = size; at-- > 0;) {
        cr_assert(has_entry("paper", SAVED));
        cr_assert_eq(pwrite(fileno(file), &(char){(char)(bytes[at] ^ 1)}, 1, at), 1);
        cr_assert_not(has_entry("paper", "scan/large:128"), "byte %zd", at);
        cr_assert_eq(ftruncate(fileno(file), at), 0);
        cr_assert_not(has_entry("paper", "scan/large:128"), "%zd bytes", at);
        cr_assert_eq(pwrite(fileno(file), bytes, size, 0), size);
    }
    fclose(file);
    globfree(&found);
}

Test(shapes, saving_fails_without_a_cache)
{
    setenv("IMPEL_CACHE_MIB", "0", 1);
    cr_expect_eq(impel_shapes_save(NULL, SAVED), IMPEL_ERROR_SYSTEM);
}

Test(shapes, the_cpu_has_none)
{
    setenv("IMPEL_BACKEND", "cpu", 1);
    cr_expect_eq(impel_shapes_describe(NULL, &shapes), IMPEL_ERROR_UNSUPPORTED);
    shapes.struct_size = 0;
    cr_expect_eq(impel_shapes_describe(NULL, &shapes), IMPEL_ERROR_ARGUMENT);
}
