// The caller's floating-point mode reaches no work, wherever that runs, and hooks still see it.
// `impel conform` has the blocking calls of a thread that started out in the default mode.
#include "support.h"

#include "tools/impel/conform/odd_mode.h"
#include <math.h>

static const odd_mode usual = {FE_TONEAREST, false};
static const odd_mode odd = {FE_DOWNWARD, true};
static float numbers[2 * MANY];
static float results[2 * MANY];

// The threads of the library and of the driver all start after this.
static void set_up(void)
{
    set_deadline();
    setenv("IMPEL_CPU_THREADS", "4", 1);
    for (uint32_t i = 0; i < LENGTH(numbers); i++)
        numbers[i] = (float)(i + 1) * (i % 64 == 0 ? 0x1p-149F : 1.1F);
    odd_mode_set(odd);
}

TestSuite(float_modes, .init = set_up);

IMPEL_MAP(third_of, float, (float, x), { return x * (1.0F / 3.0F); });

static impel_status take_thirds(const impel_policy *policy)
{
    memset(results, 0, sizeof results);
    return impel_transform(policy, ALL(numbers), ALL(results), third_of);
}

static void expect_thirds(void)
{
    cr_assert(odd_mode_is_set(odd));
    odd_mode_set(usual);
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < LENGTH(numbers); i++)
        wrong += results[i] != numbers[i] * (1.0F / 3.0F);
    cr_assert_eq(wrong, 0, "%u are wrong", wrong);
    odd_mode_set(odd);
}

Test(float_modes, no_thread_inherits_the_mode_of_the_first_call)
{
    MUST(take_thirds(NULL));
    expect_thirds();
    MUST(take_thirds(&impel_par_nosync()));
    MUST(impel_stream_sync(NULL));
    expect_thirds();

    impel_graph *graph = NULL;
    MUST(impel_graph_create(NULL, &graph));
    MUST(take_thirds(&impel_par(.graph = graph)));
    MUST(impel_graph_finish(graph));
    MUST(impel_graph_launch(NULL, graph));
    impel_graph_release(graph);
    expect_thirds();
}

typedef struct sighting {
    odd_mode expected;
    atomic_uint right;
    atomic_uint wrong;
} sighting;

static void look(void *user)
{
    sighting *seen = user;
    *(odd_mode_is_set(seen->expected) ? &seen->right : &seen->wrong) += 1;
}

static void look_and_change(void *user)
{
    look(user);
    odd_mode_set((odd_mode){FE_UPWARD, true});
}

Test(float_modes, a_callback_gets_the_default_and_its_changes_are_undone)
{
    sighting seen = {.expected = usual};
    for (int nosync = 0; nosync < 2; nosync++) {
        const impel_policy policy = {.nosync = nosync};
        MUST(impel_callback(&policy, look_and_change, &seen));
        MUST(impel_callback(&policy, look_and_change, &seen));
        MUST(take_thirds(&policy));
        MUST(impel_stream_sync(NULL));
        expect_thirds();
    }
    cr_assert(seen.right == 4 && seen.wrong == 0);
}

static impel_stream *look_for_stream(void *user)
{
    look(user);
    return NULL;
}

static impel_status look_and_wait(void *user, impel_stream *stream, impel_event *done)
{
    (void)stream;
    look(user);
    IMPEL_TRY(impel_event_wait(done));
    look(user);
    return IMPEL_OK;
}

static impel_status look_and_lend(void *user, impel_stream *stream, uint64_t bytes,
                                  impel_block *block)
{
    look(user);
    return impel_range_native(impel_alloc(&impel_par(.stream = stream), uint8_t, bytes), block);
}

static void look_and_take_back(void *user, impel_stream *stream, impel_event *done,
                               impel_block block)
{
    (void)stream, (void)done, (void)block;
    look(user);
}

Test(float_modes, hooks_see_the_callers_mode)
{
    sighting seen = {.expected = odd};
    const impel_hooks hooks = {&seen, .get_stream = look_for_stream, .synchronize = look_and_wait,
                               .get_temporary = look_and_lend,
                               .return_temporary = look_and_take_back};
    const impel_range buffer = scramble(new_buffer(MANY), 0);
    MUST(impel_sort(&impel_par(.hooks = &hooks), buffer, IMPEL_LESS));
    cr_assert(seen.right == 5 && seen.wrong == 0 && odd_mode_is_set(odd));
}

static impel_stream *change_mode(void *user)
{
    (void)user;
    odd_mode_set(odd);
    return NULL;
}

Test(float_modes, a_hook_changes_the_callers_mode_and_not_the_calls)
{
    odd_mode_set(usual);
    MUST(take_thirds(&impel_par(.hooks = &(impel_hooks){.get_stream = change_mode})));
    expect_thirds();
}

Test(float_modes, exceptions_that_the_program_traps_do_not_trap_in_a_call)
{
    const int trapped = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    float quotients[2] = {0};
    feclearexcept(FE_ALL_EXCEPT);
    if (feenableexcept(trapped) < 0)
        cr_skip_test("this processor cannot trap");
    MUST(impel_transform(NULL, impel_zip(LIST(float, 1, 0), LIST(float, 0, 0)), ALL(quotients),
                         IMPEL_DIVIDES));
    float too_large = 0;
    MUST(impel_fill(NULL, impel_host(&too_large, 1), impel_value(1e300)));
    // Making this view asks whether the constant is an integer, outside any call.
    FAILS(TYPE, "no type that holds both",
          impel_check(impel_map(IMPEL_PLUS, impel_zip(INTS(1), impel_value(NAN)))));
    cr_assert_eq(fegetexcept(), trapped);

    // An exception that the library left pending would trap here.
    const volatile long double one = 1;
    cr_assert(one + one == 2);
    fedisableexcept(trapped);
    cr_assert(isinf(quotients[0]) && isnan(quotients[1]) && isinf(too_large));
}
