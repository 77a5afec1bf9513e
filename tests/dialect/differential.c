// Every name of the dialect, in every form of operator, on ordinary and edge values. The default
// device must give what the same code gives as a plain function of the host.
#include "tests/dialect/forms.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

// docs/operators.md states this, in units in the last place. It is the most that OpenCL allows.
#define MAX_ERROR 16

static const double reals[] = {
    0,
    -0.0,
    1,
    -1,
    0.5,
    -1.5,
    2.5,
    3,
    0.1,
    -0.7,
    7.75,
    10,
    -33.3,
    100,
    0x1p-20,
    12345.678,
    0x1p24 + 1,
    1e18,
    1e-40,
    FLT_MIN,
    FLT_MAX,
    -DBL_MAX,
    DBL_TRUE_MIN,
    INFINITY,
    -INFINITY,
    NAN,
    0.49999999999999994,
};
static const int64_t integers[] = {
    0,
    1,
    -1,
    2,
    -3,
    127,
    -128,
    1000,
    -1074,
    0x12345678,
    INT32_MAX,
    INT32_MIN,
    UINT32_MAX,
    INT64_C(1) << 40,
    INT64_MAX,
    INT64_MIN,
    -987654321012345,
    0x0123456789abcdef,
    -77,
};

enum {
    SAMPLES = LENGTH(reals) * LENGTH(reals)
};

static sample samples[SAMPLES];
static cell cells[SAMPLES];

static void make_samples(void)
{
    for (size_t row = 0; row < SAMPLES; row++) {
        const double x = reals[row / LENGTH(reals)];
        const double y = reals[row % LENGTH(reals)];
        const double z = reals[(row / LENGTH(reals) + 5 * row) % LENGTH(reals)];
        const int64_t l = integers[row % LENGTH(integers)];
        const int64_t m = integers[row / LENGTH(integers) % LENGTH(integers)];
        samples[row] =
            (sample){x, y, z, (float)x, (float)y, (float)z, (int32_t)l, (int32_t)m, l, m};
    }
}

// The distance from `value` to the next number of that size.
static double last_place(double value, uint64_t size)
{
    const bool is_float = size == sizeof(float);
    const int32_t least = is_float ? FLT_MIN_EXP - 1 : DBL_MIN_EXP - 1;
    const int32_t exponent = value == 0 || ilogb(value) < least ? least : ilogb(value);
    return ldexp(is_float ? FLT_EPSILON : DBL_EPSILON, exponent);
}

static bool agree(const use *used, outcome got, outcome wanted)
{
    if (got.size != wanted.size || got.integer != wanted.integer)
        return false;
    if (isnan(got.real) || isnan(wanted.real))
        return isnan(got.real) && isnan(wanted.real);
    if (used->is_exact || isinf(wanted.real))
        return got.real == wanted.real && !signbit(got.real) == !signbit(wanted.real);
    // Infinity is the next number after the greatest, so a small error can reach it.
    const double greatest = wanted.size == sizeof(float) ? FLT_MAX : DBL_MAX;
    const double found = isinf(got.real) ? copysign(greatest, got.real) : got.real;
    return fabs(found - wanted.real) <= MAX_ERROR * last_place(wanted.real, wanted.size);
}

// Reports the first sample at which each use differs, and gives the number of those uses.
static uint32_t count_differences(const form *in, const batch *run, const outcome *got,
                                  const outcome *wanted)
{
    uint32_t differences = 0;
    for (uint32_t column = 0; column < run->use_count; column++) {
        for (size_t row = 0; row < SAMPLES; row++) {
            const size_t at = row * run->use_count + column;
            if (agree(&run->uses[column], got[at], wanted[at]))
                continue;
            const sample s = samples[row];
            printf("%s: %s\n  at x, y, z = %g, %g, %g and l, m = %ld, %ld\n", in->name,
                   run->uses[column].text, s.x, s.y, s.z, s.l, s.m);
            printf("  gives %.17g or %ld of size %lu, not %.17g or %ld of size %lu\n", got[at].real,
                   got[at].integer, got[at].size, wanted[at].real, wanted[at].integer,
                   wanted[at].size);
            differences++;
            break;
        }
    }
    return differences;
}

static uint32_t try_batch(const form *in, const batch *run)
{
    const size_t count = (size_t)SAMPLES * run->use_count;
    outcome *const got = calloc(2 * count, sizeof *got);
    if (!got)
        return run->use_count;
    outcome *const wanted = got + count;
    for (uint32_t row = 0; row < SAMPLES; row++)
        run->on_the_host(samples[row], row, cells, wanted);
    const impel_status status = run_batch(NULL, run, samples, SAMPLES, cells, got);
    if (status != IMPEL_OK)
        printf("%s: %s\n", in->name, impel_error());
    const uint32_t failures =
        status == IMPEL_OK ? count_differences(in, run, got, wanted) : run->use_count;
    free(got);
    return failures;
}

static bool is_refused(const form *in, const refusal *tried)
{
    const impel_parameter parameter = {"s", IMPEL_TYPE(sample), IMPEL_ROLE_ARGUMENT};
    const impel_op_text text = {"refused", IMPEL_TYPE(int64_t), &parameter, 1, .body = tried->body};
    const impel_op_definition *definition = tried->definition;
    int64_t result = 0;
    impel_status status = definition ? IMPEL_OK : impel_op_define(&text, &definition);
    if (status == IMPEL_OK)
        status = impel_transform(NULL, impel_host_of(sample, samples, 1), impel_host(&result, 1),
                                 impel_op_bind(definition, NULL));
    char words[128];
    snprintf(words, sizeof words, "cannot see `%s`", tried->name);
    if (status == IMPEL_ERROR_COMPILE && strstr(impel_error(), words))
        return true;
    printf("%s: %s is not refused by name: %s\n", in->name, tried->name,
           status == IMPEL_OK ? "it ran" : impel_error());
    return false;
}

int main(void)
{
    const form *const forms[] = EVERY_FORM;
    bool passes = true;
    make_samples();
    for (size_t i = 0; i < LENGTH(forms); i++) {
        const form *const each = forms[i];
        uint32_t uses = 0;
        uint32_t failures = 0;
        for (uint32_t k = 0; k < each->batch_count; k++) {
            uses += each->batches[k].use_count;
            failures += try_batch(each, &each->batches[k]);
        }
        for (uint32_t k = 0; k < each->refusal_count; k++)
            failures += !is_refused(each, &each->refusals[k]);
        printf("%s: %u uses at %d samples and %u refusals; %u failed\n", each->name, uses, SAMPLES,
               each->refusal_count, failures);
        passes = passes && uses > 0 && failures == 0;
    }
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
