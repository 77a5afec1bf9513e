// What the simulator shows of a work-group kernel that the CPU cannot.
#include "tests/algorithms/expect.h"

#include <stdlib.h>

enum {
    TURNS = 64
};
IMPEL_CONSTANT(TURNS);

static int32_t numbers[TURNS];

// Each turn reads what the turn before it writes, which only works in a plain loop.
IMPEL_GROUP_KERNEL(misuses_a_phase, IMPEL_WRITES(int32_t, out), {
    IMPEL_GROUP_ARRAY(int32_t, counted, TURNS);
    IMPEL_EACH (i, TURNS) {
        counted[i] = i;
        out[i] = i > 0 ? counted[i - 1] + 1 : 0;
    }
});

IMPEL_GROUP_KERNEL(has_two_phases, IMPEL_WRITES(int32_t, out), {
    IMPEL_GROUP_ARRAY(int32_t, counted, TURNS);
    IMPEL_EACH (i, TURNS) {
        counted[i] = i;
    }
    IMPEL_EACH (i, TURNS) {
        out[i] = i > 0 ? counted[i - 1] + 1 : 0;
    }
});

IMPEL_GROUP_KERNEL(needs_8_kib, IMPEL_WRITES(int32_t, out), {
    IMPEL_GROUP_ARRAY(int32_t, plenty, 32, TURNS);
    IMPEL_EACH (i, TURNS) {
        plenty[31][i] = i;
    }
    IMPEL_EACH (i, TURNS) {
        out[i] = plenty[31][i];
    }
});

static int32_t count_wrong(const char *backend, impel_op kernel)
{
    impel_policy policy = {0};
    OK(impel_device_open(backend, &policy.device));
    OK(impel_for_each_group(&policy, impel_groups(1), kernel));
    int32_t wrong = 0;
    for (int32_t i = 0; i < TURNS; i++)
        wrong += numbers[i] != i;
    return wrong;
}

Test(simulated_kernels, a_misused_phase_gives_a_wrong_answer)
{
    cr_assert_eq(count_wrong("cpu", misuses_a_phase(ALL(numbers))), 0);
    cr_assert_gt(count_wrong("sim", misuses_a_phase(ALL(numbers))), 0);
    cr_assert_eq(count_wrong("sim", has_two_phases(ALL(numbers))), 0);
}

Test(simulated_kernels, too_little_local_memory_is_refused_by_name)
{
    setenv("IMPEL_SIM_LOCAL_BYTES", "8000", 1);
    FAILS(LIMIT, "kernel needs_8_kib needs 8192 bytes of local memory",
          impel_for_each_group(NULL, impel_groups(1), needs_8_kib(ALL(numbers))));
    cr_assert_eq(count_wrong("sim", has_two_phases(ALL(numbers))), 0);
}
