// The rewriting of compound literals for NVRTC.
#include "support.h"

#include "backends/cuda/literals.h"

static void assert_becomes(const char *source, const char *expected)
{
    char text[128];
    snprintf(text, sizeof text, "%s", source);
    rewrite_compound_literals(text);
    cr_assert_str_eq(text, expected);
}

Test(literals, lose_their_parentheses)
{
    assert_becomes("return (span){a, b};", "return  span {a, b};");
    assert_becomes("return(span){a, b};", "return span {a, b};");
    assert_becomes("x = ( const struct span ) {0};", "x =                span   {0};");
    assert_becomes("f((box){(span){0}, 1})", "f( box { span {0}, 1})");
    assert_becomes("#define ZERO (span){0}", "#define ZERO  span {0}");
    assert_becomes("if (x) (span){0};", "if (x)  span {0};");
}

Test(literals, leave_what_only_looks_like_one)
{
    const char *const sources[] = {
        "if (x) { y; }",
        "} else if(x){",
        "while (more) {",
        "switch (kind) {",
        "int f (void) {",
        "int f(int x) {",
        "REPEAT(i) {",
        "for (;;) {",
        "(float)x",
        "f() {",
        "(",
        "(x",
        "(x)",
    };
    for (size_t i = 0; i < sizeof sources / sizeof sources[0]; i++)
        assert_becomes(sources[i], sources[i]);
}
