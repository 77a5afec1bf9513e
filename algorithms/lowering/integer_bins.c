// A sample's bin is exactly (sample - lower) * bins / (upper - lower), rounded down. If the host
// knows the limits and the number of bins, it replaces the division with a shift or a
// multiplication. Below, the span is upper - lower, and a sample's offset is sample - lower.
#include "algorithms/lowering/integer_bins.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/function.h"

// Exactly offset * bins / span, or `bins` for an offset past the span. The span must be at most
// 2^32. The early returns avoid a 64-bit division, which a GPU does slowly.
IMPEL_FUNCTION(uint32_t, bin_in_short_span, (uint64_t offset, uint64_t span, uint32_t bins), {
    if (offset >= span)
        return bins;
    const uint64_t product = offset * bins;
    if ((span & (span - 1)) == 0)
        return (uint32_t)(product >> (63 - __builtin_clzl(span)));
    if (product >> 32 == 0)
        return (uint32_t)product / (uint32_t)span;
    return (uint32_t)(product / span);
});

IMPEL_MAP(narrow_bin, uint32_t, (uint64_t, offset), (uint64_t, span), (uint32_t, bins),
          { return bin_in_short_span(offset, span, bins); });

// Like narrow_bin, for a span of any size. It multiplies bit by bit, to avoid overflow.
IMPEL_MAP(wide_bin, uint32_t, (uint64_t, offset), (uint64_t, span), (uint32_t, bins), {
    if (offset >= span || span <= 0x100000000UL)
        return bin_in_short_span(offset, span, bins);
    uint32_t quotient = 0;
    uint64_t remainder = 0;
    for (int32_t bit = 31 - __builtin_clz(bins | 1); bit >= 0; bit--) {
        const bool doubling_carries = remainder >= span - remainder;
        remainder = doubling_carries ? remainder - (span - remainder) : 2 * remainder;
        const uint64_t term = (bins >> bit & 1) != 0 ? offset : 0;
        const bool adding_carries = remainder >= span - term;
        remainder = adding_carries ? remainder - (span - term) : remainder + term;
        quotient = 2 * quotient + (uint32_t)doubling_carries + (uint32_t)adding_carries;
    }
    return quotient;
});

IMPEL_MAP(bin_by_shift, uint32_t, (uint32_t, sample), IMPEL_CAPTURE(uint32_t, lower),
          IMPEL_CAPTURE(uint32_t, shift), { return (sample - lower) >> shift; });

// bins / span in fixed point: the integer `whole`, and a 64-bit fraction that is rounded up.
// Multiplied by an offset below 2^32, the rounding error stays under 1 / span, which is too little
// to change the bin.
IMPEL_STRUCT(bin_scale, (uint32_t, lower), (uint32_t, last_offset), (uint32_t, whole),
             (uint32_t, fraction_high), (uint32_t, fraction_low));

IMPEL_MAP(bin_by_scale, uint32_t, (uint32_t, sample), IMPEL_CAPTURE(bin_scale, scale), {
    const uint32_t offset = sample - scale.lower;
    const uint64_t carried = (uint64_t)offset * scale.fraction_low >> 32;
    const uint32_t part = (uint32_t)(((uint64_t)offset * scale.fraction_high + carried) >> 32);
    return (offset * scale.whole + part) | (offset > scale.last_offset ? 0xffffffffU : 0);
});

// The offset of a 64-bit sample, saturated to 32 bits. So a sample outside the limits gets an
// offset past any span below 2^32.
IMPEL_MAP(short_offset, uint32_t, (uint64_t, sample), IMPEL_CAPTURE(uint64_t, lower), {
    const uint64_t offset = sample - lower;
    return (uint32_t)offset | ((uint32_t)(offset >> 32) != 0 ? 0xffffffffU : 0);
});

static bool has_short_span(expr lower, expr upper)
{
    if (lower->type->size <= sizeof(uint32_t))
        return true;
    if (lower->kind != IMPEL_VIEW_CONSTANT || upper->kind != IMPEL_VIEW_CONSTANT)
        return false;
    const uint64_t *const low = lower->as.constant;
    const uint64_t *const high = upper->as.constant;
    return *high - *low <= UINT64_C(1) << 32;
}

// Subtraction modulo 2^64 gives exact offsets. A sample below `lower` wraps around to an offset
// past the span.
static expr bin_by_division(lowering *job, expr sample, expr lower, expr upper, expr bins)
{
    expr base = expr_cast(job, lower, type_u64());
    expr offset = expr_minus(job, expr_cast(job, sample, type_u64()), base);
    expr end = expr_binary(job, IMPEL_BUILTIN_MAX, lower, upper);
    expr span = expr_minus(job, expr_cast(job, end, type_u64()), base);
    if (!call_ok(job->call))
        return expr_failed();

    return function_call(job, has_short_span(lower, upper) ? narrow_bin : wide_bin,
                         (expr[]){offset, span, bins}, 3);
}

// `samples` and `lower` are taken modulo 2^32, and `span` is at most 2^32.
static expr bin_in_known_span(lowering *job, expr samples, uint32_t lower, uint64_t span,
                              uint32_t bins)
{
    const uint64_t width = span / bins;
    if (span % bins == 0 && (width & (width - 1)) == 0 && width <= UINT32_MAX)
        return function_call(job, bin_by_shift(lower, (uint32_t)__builtin_ctzl(width)), &samples,
                             1);
    const uint64_t rest = bins % span;
    const uint64_t high = (rest << 32) / span;
    const uint64_t fraction = (high << 32 | ((rest << 32) % span << 32) / span) + 1;
    const bin_scale scale = {lower, (uint32_t)(span - 1), (uint32_t)(bins / span),
                             (uint32_t)(fraction >> 32), (uint32_t)fraction};
    return function_call(job, bin_by_scale(scale), &samples, 1);
}

// Whether offsets can be computed modulo 2^32: no value of `type` is so far outside the limits that
// its offset wraps around into the span.
static bool offsets_fit_32_bits(const impel_type *type, long double lower, long double upper)
{
    if (!type_is_integer(type) || type->size > sizeof(uint32_t))
        return false;
    const long double values = UINT64_C(1) << 8 * type->size;
    const long double least = type_is_signed_integer(type) ? -values / 2 : 0;
    return upper - least <= 0x1p32L && least + values - lower <= 0x1p32L;
}

expr integer_bin(lowering *job, expr samples, expr lower, expr upper, expr bins)
{
    expr converted = expr_convert(job, samples, lower->type);
    const bool are_known = call_ok(job->call) && lower->kind == IMPEL_VIEW_CONSTANT &&
                           upper->kind == IMPEL_VIEW_CONSTANT && bins->kind == IMPEL_VIEW_CONSTANT;
    const uint32_t count = are_known ? *(const uint32_t *)bins->as.constant : 0;
    if (count == 0)
        return bin_by_division(job, converted, lower, upper, bins);

    const uint64_t first = integer_bits(expr_number(lower));
    const uint64_t span = integer_bits(expr_number(upper)) - first;
    if (offsets_fit_32_bits(samples->type, expr_number(lower), expr_number(upper)) &&
        span <= UINT64_C(1) << 32)
        return bin_in_known_span(job, expr_cast(job, samples, type_u32()), (uint32_t)first, span,
                                 count);
    if (span > UINT32_MAX)
        return bin_by_division(job, converted, lower, upper, bins);
    expr wide = expr_cast(job, converted, type_u64());
    return bin_in_known_span(job, function_call(job, short_offset(first), &wide, 1), 0, span,
                             count);
}
