// Operators whose results a compiler's flags could change. flags.py builds this file with many
// flags, as C and as C++. It prints each result that differs between the CPU and the simulator.
#include <assert.h>
#include <ctype.h>
#include <impel/impel.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    COUNT = 256 // enough for the vectorised loops
};

IMPEL_FUNCTION(float, square_plus, (float x, float y), { return x * x + y; });

#define CASES(m)                                                                                   \
    m(is_nan, isnan(x) ? 1.0F : 0.0F) m(is_infinite, isinf(x) ? 1.0F : 0.0F)                       \
        m(is_finite, isfinite(x) ? 1.0F : 0.0F) m(class_of, (float)fpclassify(x))                  \
            m(differs_from_itself, x != x ? 1.0F : 0.0F) m(not_less, !(x < y) ? 1.0F : 0.0F)       \
                m(least, fminf(x, 1.5F) + fmaxf(2.5F, y)) m(fused, x *x + y) m(fused_in_helper,    \
                                                                               square_plus(x, y))  \
                    m(fused_in_double, (float)((x + 0.1) * (x + 0.1) - (y + 0.3)))                 \
                        m(fused_on_request, fmaf(x, x, y))                                         \
                            m(reassociated, x + 16777216.0F - 16777216.0F) m(reciprocal, x / 3.0F) \
                                m(quotient, y / x) m(inverse_root, 1.0F / sqrtf(x))                \
                                    m(plus_zero, x + 0.0F) m(times_zero, x * 0.0F)                 \
                                        m(minus_itself, x - x)                                     \
                                            m(double_constant, (float)(x * 0.1))                   \
                                                m(plain_char, (float)(char)(x > 1 ? 200 : 100))

#define DEFINE(name, ...) IMPEL_MAP(name, float, (float, x), (float, y), { return __VA_ARGS__; });
CASES(DEFINE)

// What libc's macros expand to depends on the flags too.
IMPEL_MAP(with_libc, float, (float, x), (float, y), {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    const int letter = (int)(bits >> 16 & 127);
    assert(letter >= 0);
    if (letter > 127)
        printf("%d\n", letter);
    return (float)(tolower(letter) + (isspace(letter) ? 1000 : 0));
});

IMPEL_COMBINE(add, float, { return a + b; });

static float xs[COUNT];
static float ys[COUNT];

// From bits, since these very flags could change any arithmetic here.
static void make_inputs(void)
{
    static const uint32_t edges[] = {0x7fc00000, 0x7f800000, 0xff800000, 0x80000000, 0};
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t x = i % 16 < 5 ? edges[i % 16] : 0x3f000000 + i * 0x1e377;
        const uint32_t y = i % 23 < 5 ? edges[i % 23] : 0xbf000000 + i * 0x2c6ef;
        memcpy(&xs[i], &x, sizeof x);
        memcpy(&ys[i], &y, sizeof y);
    }
}

static uint32_t bits_with_one_nan(const float *value)
{
    uint32_t bits = 0;
    memcpy(&bits, value, sizeof bits);
    return (bits & 0x7fffffff) > 0x7f800000 ? 0x7fc00000 : bits;
}

static impel_status run(const char *backend, impel_op op, bool is_total, float *results)
{
    impel_policy policy;
    memset(&policy, 0, sizeof policy);
    policy.reproducible = true;
    IMPEL_TRY(impel_device_open(backend, &policy.device));
    const impel_range out = impel_host(results, COUNT);
    if (!is_total)
        return impel_transform(&policy, impel_zip(impel_host(xs, COUNT), impel_host(ys, COUNT)),
                               out, op);
    return impel_inclusive_scan(&policy, impel_strided(impel_host(xs + 7, COUNT - 7), 16), out, op);
}

static impel_status compare(const char *name, impel_op op, bool is_total)
{
    float on_cpu[COUNT] = {0};
    float on_device[COUNT] = {0};
    IMPEL_TRY(run("cpu", op, is_total, on_cpu));
    IMPEL_TRY(run("sim", op, is_total, on_device));
    for (uint32_t i = 0; i < COUNT; i++) {
        if (bits_with_one_nan(&on_cpu[i]) != bits_with_one_nan(&on_device[i])) {
            printf("%s: %a on cpu, %a on sim\n", name, on_cpu[i], on_device[i]);
            break;
        }
    }
    return IMPEL_OK;
}

static impel_status compare_all(void)
{
#define COMPARE(name, ...) IMPEL_TRY(compare(#name, name, false));
    CASES(COMPARE)
    IMPEL_TRY(compare("with_libc", with_libc, false));
    return compare("add", add, true);
}

int main(void)
{
    make_inputs();
    if (compare_all() == IMPEL_OK)
        return 0;
    printf("%s\n", impel_error());
    return 1;
}
