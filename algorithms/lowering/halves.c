// Arithmetic on halves is done in float. A float has more than twice the precision of either kind
// of half, so rounding twice, to float and then to half, still gives the correctly rounded result.
#include "algorithms/lowering/halves.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/function.h"

#define DEFINE_HALF(half, INFINITE)                                                             \
    IMPEL_MAP(half##_rank, uint16_t, (impel_##half, x), {                                       \
        const uint16_t size = x.bits & 0x7fff;                                                  \
        const uint16_t rank = (uint16_t)(x.bits != size ? (INFINITE)-size : (INFINITE) + size); \
        return (uint16_t)(size > (INFINITE) ? 0xffff : rank);                                   \
    });                                                                                         \
    IMPEL_MAP(half##_negated, impel_##half, (impel_##half, x), {                                \
        x.bits ^= 0x8000;                                                                       \
        return x;                                                                               \
    });                                                                                         \
    IMPEL_MAP(half##_widened, float, (impel_##half, x), { return impel_##half##_to_f32(x); });  \
    IMPEL_MAP(half##_rounded, impel_##half, (float, x), { return impel_f32_to_##half(x); })

DEFINE_HALF(f16, F16_INFINITY);
DEFINE_HALF(bf16, BF16_INFINITY);

// The next two operators round to odd: the float's last bit is set unless the conversion is exact.
// An inexact result then never lies exactly half-way between two halves, so it rounds to the same
// half as the original number would.
IMPEL_MAP(double_to_odd, float, (double, x), {
    const float nearest = (float)x;
    const uint32_t is_too_large = (x < 0 ? nearest < x : nearest > x);
    return impel__f32_of_bits((impel__bits_of_f32(nearest) - is_too_large) | (nearest != x));
});

IMPEL_MAP(integer_to_odd, float, (uint64_t, bits), IMPEL_CAPTURE(bool, is_signed), {
    const bool is_negative = is_signed && bits >> 63 != 0;
    const uint64_t size = is_negative ? 0 - bits : bits;
    const uint64_t lost = (1UL << (40 - __builtin_clzl(size | 1U << 23))) - 1;
    const float rounded = (float)((size | ((size & lost) + lost)) & ~lost);
    return is_negative ? -rounded : rounded;
});

static expr apply_one(lowering *job, const impel_type *half, const impel_op *for_f16,
                      const impel_op *for_bf16, expr argument)
{
    return function_call_on(job, half_infinity(half) == F16_INFINITY ? for_f16 : for_bf16,
                            argument);
}

expr half_rank(lowering *job, expr half)
{
    return apply_one(job, half->type, &f16_rank, &bf16_rank, half);
}

expr half_widened(lowering *job, expr value)
{
    return type_is_half(value->type) ? expr_cast(job, value, type_f32()) : value;
}

static expr as_float(lowering *job, expr number)
{
    const impel_type *type = number->type;
    if (type_is_half(type))
        return apply_one(job, type, &f16_widened, &bf16_widened, number);
    if (traits_of(type)->digits <= traits_of(type_f32())->digits)
        return expr_cast(job, number, type_f32());
    if (type_is_float(type))
        return function_call(job, double_to_odd, &number, 1);
    expr bits = expr_cast(job, number, type_u64());
    return function_call(job, integer_to_odd(type_is_signed_integer(type)), &bits, 1);
}

expr half_cast(lowering *job, expr number, const impel_type *type)
{
    if (type_is_half(type))
        return apply_one(job, type, &f16_rounded, &bf16_rounded, as_float(job, number));
    // This compares ranks, since a device may flush a subnormal float to 0.
    if (type == type_bool())
        return expr_binary(job, IMPEL_BUILTIN_NOT_EQUAL, half_rank(job, number),
                           half_rank(job, expr_constant(job, number->type, NULL)));
    return expr_cast(job, as_float(job, number), type);
}

expr half_builtin(lowering *job, impel_builtin builtin, expr a, expr b)
{
    switch (builtin) {
    case IMPEL_BUILTIN_NEGATE:
        return apply_one(job, a->type, &f16_negated, &bf16_negated, a);
    case IMPEL_BUILTIN_LOGICAL_NOT:
        return expr_equal(job, a, expr_constant(job, a->type, NULL));
    case IMPEL_BUILTIN_MIN:
        return expr_choose(job, expr_less(job, b, a), b, a);
    case IMPEL_BUILTIN_MAX:
        return expr_choose(job, expr_less(job, a, b), b, a);
    default:
        break;
    }
    // A GPU compares halves as floats, since it widens one in a single instruction. The CPU
    // compares their ranks, since a vector holds more 16-bit integers than floats.
    if (builtin_gives_bool(builtin) && call_makes_kernels(job->call))
        return expr_binary(job, builtin, as_float(job, a), as_float(job, b));
    if (builtin_gives_bool(builtin))
        return expr_binary(job, builtin, half_rank(job, a), half_rank(job, b));
    return half_cast(job, expr_binary(job, builtin, as_float(job, a), as_float(job, b)), a->type);
}
