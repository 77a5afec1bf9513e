// A work-group kernel that would mean one thing on the CPU and another on a GPU is refused on both.
#include "tests/algorithms/expect.h"

static int32_t numbers[64];

#define KERNEL(name, ...) IMPEL_GROUP_KERNEL(name, IMPEL_WRITES(int32_t, out), __VA_ARGS__)
#define RUN(kernel) impel_for_each_group(NULL, impel_groups(1), kernel(ALL(numbers)))

// clang-format off
KERNEL(writes_between, { out[0] = 1; });
KERNEL(follows_between, { IMPEL_GLOBAL int32_t *first = out; *first += 1; });
KERNEL(fills_between, { IMPEL_GROUP_ARRAY(int32_t, a, 4); a[0] = 1; IMPEL_EACH(i, 1) { out[i] = a[0]; } });
KERNEL(adds_between, { impel_atomic_add_i32(out, 1); });
KERNEL(sums_outside, { int32_t sum = 0; IMPEL_EACH(i, 8) { sum += out[i]; } IMPEL_EACH(i, 1) { out[i] = sum; } });
KERNEL(fills_own_array, { int32_t own[8]; IMPEL_EACH(i, 8) { own[i] = i; } IMPEL_EACH(i, 8) { out[i] = own[7 - i]; } });
KERNEL(skips_turns, { IMPEL_EACH(i, 8) { out[i] = i; i += 1; } });
KERNEL(returns, { IMPEL_EACH(i, 8) { if (out[i] > 0) return; out[i] = 1; } });
KERNEL(breaks, { IMPEL_EACH(i, 8) { if (out[i] > 0) break; out[i] = 1; } });
KERNEL(nests, { IMPEL_EACH(i, 8) { IMPEL_EACH(j, 8) { out[8 * i + j] = 1; } } });
KERNEL(lacks_braces, { IMPEL_EACH(i, 8) out[i] = 1; });
KERNEL(declares_inside, { IMPEL_EACH(i, 1) { IMPEL_GROUP_ARRAY(int32_t, a, 1); a[i] = 1; out[i] = a[i]; } });
KERNEL(measures, { IMPEL_GROUP_ARRAY(int32_t, a, 4); IMPEL_EACH(i, 1) { out[i] = (int32_t)sizeof a; } });
KERNEL(has_odd_length, { IMPEL_GROUP_ARRAY(int32_t, a, sizeof(int64_t)); IMPEL_EACH(i, 1) { out[i] = a[i] = 1; } });
KERNEL(wrong_for_array, { IMPEL_GROUP_ARRAY(int32_t, a, 1); IMPEL_EACH(i, 1) { a[0] = 0; impel_atomic_add_i32(a, 1); } });
KERNEL(wrong_for_buffer, { IMPEL_EACH(i, 8) { impel_group_atomic_add_i32(out, 1); } });

IMPEL_FUNCTION(void, clear, (IMPEL_GLOBAL int32_t *to), { IMPEL_EACH(i, 8) { to[i] = 0; } });
KERNEL(delegates, { clear(out); });

KERNEL(keeps_the_rules, {
    IMPEL_GROUP_ARRAY(int32_t, a, 2, 4);
    int32_t offset = 0;
    for (int32_t round = 0; round < 3; round++) {
        offset += round * out[63];
        IMPEL_EACH_2D(x, y, 4, 2) {
            int32_t sum = offset;
            for (int32_t k = 0;; k++) {
                if (k > x) break;
                sum += k;
            }
            a[y][x] = sum;
        }
    }
    IMPEL_EACH(i, 8) { if (i % 4 == 0) continue; out[i] = a[i / 4][i % 4]; }
});
// clang-format on

IMPEL_ACTION(mark, (int32_t, i), IMPEL_WRITES(int32_t, out), { out[i] = 1; });

Test(bad_kernels, writes_between_phases)
{
    FAILS(COMPILE, "kernel writes_between, defined at", RUN(writes_between));
    FAILS(COMPILE, "every work-item would write", RUN(writes_between));
    FAILS(COMPILE, "every work-item would write", RUN(follows_between));
    FAILS(COMPILE, "every work-item would write", RUN(fills_between));
    FAILS(COMPILE, "every work-item would do", RUN(adds_between));
    HOLDS(numbers, 0);
}

Test(bad_kernels, variables_from_outside_a_phase)
{
    FAILS(COMPILE, "its own copy", RUN(sums_outside));
    FAILS(COMPILE, "its own copy", RUN(fills_own_array));
    FAILS(COMPILE, "its own copy", RUN(skips_turns));
}

Test(bad_kernels, the_form_of_a_phase)
{
    FAILS(COMPILE, "near `IMPEL_EACH(i, ...)`", RUN(lacks_braces));
    FAILS(COMPILE, "near `IMPEL_GROUP_ARRAY(int32_t, a, ...)`", RUN(declares_inside));
    FAILS(COMPILE, "No turn can end the others", RUN(returns));
    FAILS(COMPILE, "No turn can end the others", RUN(breaks));
    FAILS(COMPILE, "cannot hold another", RUN(nests));
    FAILS(COMPILE, "needs braces", RUN(lacks_braces));
    FAILS(COMPILE, "its helper clear", RUN(delegates));
}

Test(bad_kernels, group_arrays)
{
    FAILS(COMPILE, "outside the phases", RUN(declares_inside));
    FAILS(COMPILE, "Write out its size", RUN(measures));
    FAILS(COMPILE, "lengths are made of numbers", RUN(has_odd_length));
    FAILS(COMPILE, "start with impel_group_atomic_", RUN(wrong_for_array));
    FAILS(COMPILE, "start with impel_atomic_", RUN(wrong_for_buffer));
}

Test(bad_kernels, calls)
{
    const impel_op kernel = keeps_the_rules(ALL(numbers));
    const impel_xyz place = {0, 0, 0};
    FAILS(TYPE, "not defined by IMPEL_GROUP_KERNEL", RUN(mark));
    FAILS(TYPE, "run it with impel_for_each_group",
          impel_for_each(
              NULL, impel_zip(impel_value_of(impel_xyz, place), impel_value_of(impel_xyz, place)),
              kernel));
    FAILS(LIMIT, "65536 by 32768 by 1 groups",
          impel_for_each_group(NULL, impel_groups(65536, 32768), kernel));
    FAILS(LIMIT, "groups", impel_for_each_group(NULL, impel_groups(-1), kernel));
    OK(impel_for_each_group(NULL, impel_groups(0, 5), kernel));
    HOLDS(numbers, 0, 0);
    numbers[63] = 10;
    OK(RUN(keeps_the_rules));
    HOLDS(numbers, 0, 31, 33, 36, 0, 31, 33, 36, 0);
}
