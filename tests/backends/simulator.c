// The simulator exposes the faults that it is there to find. Kernels are given to its slots.
#include "support.h"

#include <dlfcn.h>

enum {
    GROUP = 128,
    GROUPS = 8
};

static const impel_backend *sim;
static uint32_t output[GROUPS * GROUP];

static const impel_backend *start_simulator(const impel_services *services)
{
    void *plugin = dlopen(SIM_PATH, RTLD_NOW);
    cr_assert_not_null(plugin, "%s", dlerror());
    sim = ((impel_plugin_entry)dlsym(plugin, "impel_plugin"))(services);
    return sim;
}

// `body` sees `out`, which is its group's part of the output, `local`, and its index `t`.
static impel_status run(const char *body)
{
    static char source[1 << 14];
    uint32_t count = 0;
    assert_ok(impel_backend_register(start_simulator));
    assert_ok(sim->probe(&count));
    snprintf(source, sizeof source,
             "%s typedef struct { unsigned *all; } impel_words;"
             "IMPEL_KERNEL(kernel, %d, 1)(const impel_words words) {"
             "IMPEL_SHARED(unsigned, local); const unsigned t = impel_thread();"
             "unsigned *out = words.all + impel_group() * %d; %s }",
             sim->prelude(NULL), GROUP, GROUP, body);

    void *binary = NULL;
    size_t bytes = 0;
    void *kernel = NULL;
    const uint64_t word = (uintptr_t)output;
    const impel_launch launch = {sizeof launch,  GROUPS,         GROUP, GROUP * sizeof(uint32_t),
                                 .words = &word, .word_count = 1};
    assert_ok(sim->compile(NULL, source, &binary, &bytes));
    const impel_load load = {sizeof load, GROUP, launch.local_bytes,  1, (const char *[]){"kernel"},
                             binary,      bytes, .resident_groups = 1};
    assert_ok(sim->load(NULL, &load, &kernel));
    free(binary);
    return sim->launch(NULL, kernel, &launch);
}

static uint32_t count_unlike_neighbour(void)
{
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < GROUPS * GROUP; i++)
        wrong += output[i] != (i % GROUP ^ 1);
    return wrong;
}

Test(simulator, a_barrier_orders_local_memory)
{
    assert_ok(run("local[t] = t; impel_barrier(); out[t] = local[t ^ 1];"));
    cr_assert_eq(count_unlike_neighbour(), 0);
}

Test(simulator, a_missing_barrier_gives_a_wrong_answer)
{
    assert_ok(run("local[t] = t; out[t] = local[t ^ 1];"));
    cr_assert_gt(count_unlike_neighbour(), 0);
}

Test(simulator, a_barrier_that_some_skip_is_an_error)
{
    cr_assert_eq(run("if (t > 0) impel_barrier();"), IMPEL_ERROR_SYSTEM);
    assert_holds(impel_error(), "same barrier");
}

Test(simulator, a_shuffle_in_each_branch_is_an_error)
{
    cr_assert_eq(run("if (t % 2) out[t] = impel_shuffle(t, 0);\n"
                     "else out[t] = impel_shuffle(t, 1);"),
                 IMPEL_ERROR_SYSTEM);
}

Test(simulator, groups_start_out_of_order)
{
    assert_ok(run("if (t == 0) out[1] = words.all[0]++;"));
    uint32_t in_place = 0;
    for (size_t group = 0; group < GROUPS; group++)
        in_place += output[group * GROUP + 1] == group;
    cr_assert_eq(output[0], GROUPS);
    cr_assert_lt(in_place, GROUPS);
}

Test(simulator, has_sub_groups_of_64)
{
    setenv("IMPEL_SIM_WIDTH", "64", 1);
    assert_ok(run("out[t] = impel_shuffle(t, 63) + (impel_ballot(t % 64 == 40) >> 32);"));
    cr_assert_eq(output[0], 63 + 256);
    cr_assert_eq(output[64], 127 + 256);
}
