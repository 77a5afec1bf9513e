// A device that cannot do something names what it lacks, leaves the data alone and goes on working.
#include "support.h"

#include <math.h>

static void assert_lacks(impel_status status, const char *what)
{
    cr_assert_eq(status, IMPEL_ERROR_UNSUPPORTED, "%s", impel_error());
    assert_holds(impel_error(), what);
}

IMPEL_MAP(halve, float, (float, x), { return (float)((double)x / 2); });
IMPEL_MAP(root, float, (float, x), { return (float)sqrt(x * 1.0); });
IMPEL_MAP(nearest, float, (float, x), { return (float)lround(x * 1.0); });
IMPEL_MAP(narrow_root, float, (float, x), {
    const float exp = sqrtf(x); // a variable is no call
    return isnan(exp) ? 0 : exp;
});

Test(small_devices, without_double_only_float_works)
{
    setenv("IMPEL_SIM_F64", "0", 1);
    double wide[] = {2, 1};
    float narrow[] = {4, 9};
    const impel_range numbers = impel_host(narrow, 2);
    assert_lacks(impel_inclusive_scan(NULL, impel_host(wide, 2), impel_host(wide, 2), IMPEL_PLUS),
                 "feature f64");
    assert_lacks(impel_transform(NULL, numbers, numbers, halve), "feature f64");
    assert_lacks(impel_transform(NULL, numbers, numbers, root), "feature f64");
    assert_lacks(impel_transform(NULL, numbers, numbers, nearest), "feature f64");
    assert_ok(impel_transform(NULL, numbers, numbers, narrow_root));
    cr_assert(wide[0] == 2 && wide[1] == 1 && narrow[0] == 2 && narrow[1] == 3);
}

IMPEL_ACTION(add_wide, (uint32_t, x), IMPEL_WRITES(uint64_t, sum),
             { impel_atomic_add_u64(sum, x); });
IMPEL_ACTION(add_narrow, (uint32_t, x), IMPEL_WRITES(uint32_t, sum),
             { impel_atomic_add_u32(sum, x); });

Test(small_devices, without_wide_atomics_only_narrow_ones_work)
{
    setenv("IMPEL_DISABLE", "atomics_64", 1);
    uint64_t wide = 0;
    uint32_t narrow = 0;
    const impel_range numbers = impel_counting(uint32_t, 1, 3);
    assert_lacks(impel_for_each(NULL, numbers, add_wide(impel_host(&wide, 1))),
                 "feature atomics_64");
    assert_ok(impel_for_each(NULL, numbers, add_narrow(impel_host(&narrow, 1))));
    cr_assert(wide == 0 && narrow == 6);
}

Test(small_devices, with_too_little_local_memory_a_sort_is_refused)
{
    setenv("IMPEL_SIM_LOCAL_BYTES", "256", 1);
    int32_t keys[] = {2, 1};
    assert_lacks(impel_sort(NULL, impel_host(keys, 2), IMPEL_LESS), "lacks local memory");
    cr_assert(keys[0] == 2 && keys[1] == 1);
    assert_sums(NULL);
}

Test(small_devices, a_kernel_that_loads_at_no_size_is_refused)
{
    setenv("IMPEL_SIM_GROUP_SIZE", "2", 1);
    setenv("IMPEL_SIM_LOADED_GROUP_SIZE", "0", 1);
    int32_t numbers[] = {2, 1};
    assert_lacks(impel_fill(NULL, impel_host(numbers, 2), impel_value(0)), "lacks the registers");
    cr_assert(numbers[0] == 2 && numbers[1] == 1);
}
