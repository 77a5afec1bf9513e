// How the CPU backend gets operators given as text compiled, and what it says when it cannot.
#include "tests/backends/support.h"

#include <signal.h>
#include <unistd.h>

IMPEL_STRUCT(corner, (int32_t, at, 2));
IMPEL_STRUCT(box, (uint8_t, tag), (corner, low), (corner, high));

static int32_t output[2];

static impel_status apply(const char *body, const impel_definition *helpers)
{
    const impel_parameter parameters[] = {{"b", IMPEL_TYPE(box), IMPEL_ROLE_ARGUMENT}};
    const impel_op_text text = {.name = "measure",
                                .result = IMPEL_TYPE(int32_t),
                                .parameters = parameters,
                                .parameter_count = 1,
                                .body = body,
                                .helpers = helpers};
    const impel_op_definition *definition = NULL;
    IMPEL_TRY(impel_op_define(&text, &definition));
    const box boxes[] = {{0, {{1, 2}}, {{4, 6}}}, {0, {{0, 0}}, {{5, 12}}}};
    return impel_transform(NULL, impel_host_of(box, boxes, 2), impel_host(output, 2),
                           impel_op_bind(definition, NULL));
}

static void assert_measures(void)
{
    const impel_definition side = {
        .name = "side",
        .text = "int32_t side(box b, int32_t d) { return b.high.at[d] - b.low.at[d]; }"};
    assert_ok(apply("{ return (int32_t)hypot(side(b, 0), side(b, 1)); }", &side));
    cr_assert(output[0] == 5 && output[1] == 13);
}

Test(text, compiles_once_and_leaves_no_files)
{
    char folder[] = "/tmp/impel test XXXXXX";
    cr_assert_not_null(mkdtemp(folder));
    setenv("TMPDIR", folder, 1);
    assert_measures();
    cr_assert_eq(apply("{ return missing; }", NULL), IMPEL_ERROR_COMPILE);
    cr_assert_eq(rmdir(folder), 0);
    assert_measures();
}

Test(text, compiles_when_the_program_ignores_its_children)
{
    signal(SIGCHLD, SIG_IGN);
    assert_measures();
    cr_assert_eq(apply("{ return missing; }", NULL), IMPEL_ERROR_COMPILE);
}

Test(text, names_the_place_of_a_mistake)
{
    const impel_definition broken = {.name = "broken",
                                     .text = "int32_t broken(void)\n{ return no_such_name; }",
                                     .file = "a \"b\".py",
                                     .line = 40};
    cr_assert_eq(apply("{ return broken(); }", &broken), IMPEL_ERROR_COMPILE);
    assert_holds(impel_error(), "measure");
    assert_holds(impel_error(), "a \"b\".py:41");
    assert_holds(impel_error(), "no_such_name");
    cr_assert(output[0] == 0 && output[1] == 0);
}

Test(text, names_a_missing_compiler_and_recovers)
{
    setenv("IMPEL_CC", "/nonexistent/cc", 1);
    cr_assert_eq(apply("{ return b.tag; }", NULL), IMPEL_ERROR_UNSUPPORTED);
    assert_holds(impel_error(), "measure");
    assert_holds(impel_error(), "/nonexistent/cc");
    unsetenv("IMPEL_CC");
    assert_ok(apply("{ return b.tag; }", NULL));
}

Test(text, names_a_missing_folder)
{
    setenv("TMPDIR", "/nonexistent", 1);
    cr_assert_eq(apply("{ return b.tag; }", NULL), IMPEL_ERROR_SYSTEM);
    assert_holds(impel_error(), "TMPDIR");
}
