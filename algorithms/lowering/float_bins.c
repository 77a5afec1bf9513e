// A sample's bin is first estimated in floating point, together with a bound on the error. That
// nearly always leaves only one possible bin. For a sample on or near a bin's edge, exact integer
// arithmetic decides. So every device gives the same bins, however it rounds and whether or not it
// has doubles.
#include "algorithms/lowering/float_bins.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/function.h"
#include "algorithms/lowering/tasks.h"

#define UNSURE 0xffffffffU

// With up to this many bins, an estimate in float is off by much less than one bin.
#define FEW_BINS (1U << 18)

// A finite number: mantissa * 2^exponent.
IMPEL_STRUCT(binary, (int64_t, mantissa), (int64_t, exponent));

// A product that needs more bits: (high * 2^32 + low) * 2^exponent, where `low` is below 2^32.
IMPEL_STRUCT(product, (int64_t, high), (uint64_t, low), (int64_t, exponent));

IMPEL_FUNCTION(product, times, (binary number, uint32_t factor), {
    const uint64_t low = ((uint64_t)number.mantissa & 0xffffffffU) * factor;
    product result;
    result.high = (number.mantissa >> 32) * (int64_t)factor + (int64_t)(low >> 32);
    result.low = low & 0xffffffffU;
    result.exponent = number.exponent;
    return result;
});

// Adds two products, of which `finer` has the smaller exponent. It is first rounded down to the
// exponent of `coarser`. The dropped bits cannot change whether the sum is negative, even after a
// term with a still larger exponent is added.
IMPEL_FUNCTION(product, added_coarsely, (product finer, product coarser), {
    const int64_t gap = coarser.exponent - finer.exponent;
    const int64_t far = finer.high >> (gap < 32 ? 0 : gap < 95 ? gap - 32 : 63);
    const uint64_t near = ((uint64_t)finer.high << 32 | finer.low) >> (gap & 31);
    const uint64_t low = coarser.low + ((gap < 32 ? near : (uint64_t)far) & 0xffffffffU);
    coarser.high += (far >> (gap < 32 ? gap : 32)) + (int64_t)(low >> 32);
    coarser.low = low & 0xffffffffU;
    return coarser;
});

// Whether sample * bins >= lower * (bins - edge) + upper * edge.
IMPEL_FUNCTION(bool, reaches_edge,
               (binary sample, binary lower, binary upper, uint32_t bins, uint32_t edge), {
                   lower.mantissa = -lower.mantissa;
                   upper.mantissa = -upper.mantissa;
                   const product a = times(lower, bins - edge);
                   const product b = times(upper, edge);
                   const product c = times(sample, bins);
                   const product finer = a.exponent < b.exponent ? a : b;
                   const product coarser = a.exponent < b.exponent ? b : a;
                   const product rest = c.exponent < coarser.exponent ? c : coarser;
                   const product sum =
                       added_coarsely(finer.exponent < rest.exponent ? finer : rest,
                                      finer.exponent < rest.exponent ? rest : finer);
                   return added_coarsely(sum, c.exponent < coarser.exponent ? coarser : c).high >=
                          0;
               });

// Defines the binning operators for the float type T. U is the unsigned integer of the same size,
// FRACTION the number of fraction bits, and BIAS the exponent's bias. EPSILON is the distance from
// 1 to the next T.
//
// A limit is the lower or upper end of the histogram. `exact` is its true value, and `rounded` is
// that value rounded up to a T. They differ by at most `error`.
//
// A grid holds everything needed to find a sample's bin. Samples are first multiplied by `zoom`, a
// power of two that keeps the span from overflowing and `scale` a normal number. `blur` is how many
// bins an estimate may be off by because the limits were rounded. `width` is a bin's width if every
// edge can be computed in T without rounding, and otherwise 0.
// clang-format off
#define DEFINE_BINS(T, U, FRACTION, BIAS, EPSILON) \
    IMPEL_STRUCT(T##_limit, (binary, exact), (T, rounded), (T, error)); \
    IMPEL_STRUCT(T##_grid, (binary, lower), (binary, upper), (T, first), (T, end), (T, zoom), \
                 (T, scale), (T, blur), (T, width), (uint32_t, bins), (uint32_t, last)); \
    \
    IMPEL_FUNCTION(binary, T##_parts, (T number), { \
        union { T number; U bits; } both; \
        both.number = number; \
        const int64_t biased = (int64_t)(both.bits >> (FRACTION) & (2 * (BIAS) + 1)); \
        const int64_t one = (int64_t)1 << (FRACTION); \
        const int64_t magnitude = ((int64_t)both.bits & (one - 1)) | (biased > 0 ? one : 0); \
        binary parts; \
        parts.mantissa = number < 0 ? -magnitude : magnitude; \
        parts.exponent = (biased > 0 ? biased : 1) - (BIAS) - (FRACTION); \
        return parts; \
    }); \
    \
    IMPEL_MAP(T##_as_limit, T##_limit, (T, number), { \
        T##_limit limit; \
        limit.exact = T##_parts(number); \
        limit.rounded = number; \
        limit.error = 0; \
        return limit; \
    }); \
    \
    /* Adding and subtracting `large` leaves only multiples of a unit so coarse that all such */ \
    /* multiples between the limits are exact. */ \
    IMPEL_FUNCTION(T, T##_exact_width, (T lower, T upper, uint32_t bins), { \
        const T width = (upper - lower) / (T)bins; \
        const T large = 4 * ((lower < 0 ? -lower : lower) + (upper < 0 ? -upper : upper)); \
        const bool is_exact = (lower + large) - large == lower && \
                              (width + large) - large == width && lower + (T)bins * width == upper; \
        return is_exact ? width : 0; \
    }); \
    \
    IMPEL_FUNCTION(T##_grid, T##_grid_of, (T##_limit lower, T##_limit upper, uint32_t bins), { \
        const T span = upper.rounded - lower.rounded; \
        const T error = lower.error + upper.error; \
        const bool is_endless = (lower.error == 0 && lower.rounded * 0 != 0) || \
                                (upper.error == 0 && upper.rounded * 0 != 0); \
        T##_grid grid; \
        grid.lower = lower.exact; \
        grid.upper = upper.exact; \
        grid.first = lower.rounded; \
        grid.end = upper.rounded; \
        grid.zoom = span < 0x1p-90F ? 0x1p96F : span > 0x1p100F ? 0x1p-64F : 1.0F; \
        grid.scale = (T)bins / (grid.end * grid.zoom - grid.first * grid.zoom); \
        grid.blur = error == 0 ? 0 : 4 * (error * grid.zoom) * grid.scale; \
        grid.width = error == 0 ? T##_exact_width(grid.first, grid.end, bins) : 0; \
        grid.bins = bins; \
        grid.last = is_endless || bins == 0 ? 0 : bins - 1; \
        return grid; \
    }); \
    IMPEL_MAP(T##_make_grid, T##_grid, (T##_limit, lower), (T##_limit, upper), (uint32_t, bins), \
              { return T##_grid_of(lower, upper, bins); }); \
    \
    /* An estimate that is NaN leaves every bin possible. */ \
    IMPEL_MAP(T##_bin_in_grid, uint32_t, (T, sample), (T##_grid, grid), { \
        if (!(sample >= grid.first && sample < grid.end)) \
            return grid.bins; \
        const T place = (sample * grid.zoom - grid.first * grid.zoom) * grid.scale; \
        const T slack = place * (6 * (EPSILON)) + grid.blur; \
        const T least = place - slack; \
        const T most = place + slack; \
        uint32_t high = most < (T)grid.last ? (uint32_t)most : grid.last; \
        uint32_t low = least >= (T)high ? high : least > 0 ? (uint32_t)least : 0; \
        while (low < high) { \
            const uint32_t edge = high - (high - low) / 2; \
            if (grid.width > 0 ? sample >= grid.first + (T)edge * grid.width \
                : reaches_edge(T##_parts(sample), grid.lower, grid.upper, grid.bins, edge)) \
                low = edge; \
            else \
                high = edge - 1; \
        } \
        return low; \
    }); \
    \
    /* The same without a loop or a branch, which lets a CPU use vectors. It gives UNSURE unless */ \
    /* only one bin is possible. The grid has at most FEW_BINS. */ \
    IMPEL_MAP(T##_sure_bin, uint32_t, (T, sample), IMPEL_CAPTURE(T##_grid, grid), { \
        const bool is_inside = (sample >= grid.first) & (sample < grid.end); \
        const T near = is_inside ? sample : grid.first; \
        const T place = (near * grid.zoom - grid.first * grid.zoom) * grid.scale; \
        const T slack = place * (6 * (EPSILON)) + grid.blur; \
        const T most = place + slack; \
        const int32_t high = (int32_t)(most < (T)grid.last ? most : (T)grid.last); \
        const bool is_sure = place - slack >= (T)high; \
        return (((uint32_t)high | ((uint32_t)is_sure - 1)) & (0 - (uint32_t)is_inside)) | \
               (grid.bins & ((uint32_t)is_inside - 1)); \
    }); \
    \
    /* For a grid with a `width`, no zoom and at most FEW_BINS. The nearest edge decides. */ \
    IMPEL_MAP(T##_exact_bin, uint32_t, (T, sample), IMPEL_CAPTURE(T##_grid, grid), { \
        const bool is_inside = (sample >= grid.first) & (sample < grid.end); \
        const T near = is_inside ? sample : grid.first; \
        const int32_t edge = (int32_t)((near - grid.first) * grid.scale + (T)0.5F); \
        const int32_t bin = edge - (near < grid.first + (T)edge * grid.width); \
        return (uint32_t)bin | ((uint32_t)is_inside - 1); \
    })
// clang-format on

DEFINE_BINS(float, uint32_t, 23, 127, 0x1p-23F);
DEFINE_BINS(double, uint64_t, 52, 1023, 0x1p-52);

// The least float above `number`, which is not NaN or +infinity.
static float next_float(float number)
{
    union {
        float number;
        int32_t bits;
    } both = {number == 0 ? 0 : number}; // not -0
    both.bits += both.bits < 0 ? -1 : 1;
    return both.number;
}

static float_limit float_limit_at(double number)
{
    const float nearest = (float)number;
    const float rounded = nearest < number ? next_float(nearest) : nearest;
    const float error = rounded == number ? 0 : next_float((float)(rounded - number));
    return (float_limit){double_parts(number), rounded, error};
}

static const impel_type *canonical(lowering *job, const impel_type *type)
{
    const impel_type *found = type_u64();
    call_check(job->call, type_canonical(type, &found));
    return found ? found : type_u64();
}

static expr limit_from(lowering *job, bool is_double, expr limit)
{
    if (limit->kind != IMPEL_VIEW_CONSTANT)
        return function_call(job, is_double ? double_as_limit : float_as_limit, &limit, 1);
    const double number = (double)expr_number(limit);
    if (is_double) {
        const double_limit exact = {double_parts(number), number, 0};
        return expr_constant(job, canonical(job, IMPEL_TYPE(double_limit)), &exact);
    }
    const float_limit rounded = float_limit_at(number);
    return expr_constant(job, canonical(job, IMPEL_TYPE(float_limit)), &rounded);
}

static expr bin_in_grid(lowering *job, expr samples, expr grid)
{
    const bool is_double = samples->type->size == sizeof(double);
    return function_call(job, is_double ? double_bin_in_grid : float_bin_in_grid,
                         (expr[]){samples, grid}, 2);
}

static expr sure_or_else(lowering *job, expr estimate, expr exact)
{
    return expr_choose(job, expr_equal(job, estimate, expr_integer(job, type_u32(), UNSURE)), exact,
                       estimate);
}

#define DEFINE_KNOWN_BINS(T)                                                                       \
    static expr T##_known_bin(lowering *job, expr samples, const expr inputs[3])                   \
    {                                                                                              \
        const T##_grid grid = T##_grid_of(*(const T##_limit *)inputs[0]->as.constant,              \
                                          *(const T##_limit *)inputs[1]->as.constant,              \
                                          *(const uint32_t *)inputs[2]->as.constant);              \
        const bool is_plain = grid.bins <= FEW_BINS && grid.last + 1 == grid.bins;                 \
        if (is_plain && grid.width > 0 && grid.zoom == 1)                                          \
            return function_call(job, T##_exact_bin(grid), &samples, 1);                           \
        expr exact = bin_in_grid(job, samples,                                                     \
                                 expr_constant(job, canonical(job, IMPEL_TYPE(T##_grid)), &grid)); \
        if (!is_plain)                                                                             \
            return exact;                                                                          \
        return sure_or_else(job, function_call(job, T##_sure_bin(grid), &samples, 1), exact);      \
    }
DEFINE_KNOWN_BINS(float)
DEFINE_KNOWN_BINS(double)

// The host makes the grid if it knows all the inputs. Otherwise the device does, once.
expr float_bin(lowering *job, expr samples, expr lower, expr upper, expr bins)
{
    const bool is_double = samples->type->size == sizeof(double);
    const expr inputs[] = {limit_from(job, is_double, lower), limit_from(job, is_double, upper),
                           bins};
    bool are_known = call_ok(job->call);
    for (uint32_t i = 0; i < COUNT_OF(inputs); i++)
        are_known = are_known && inputs[i]->kind == IMPEL_VIEW_CONSTANT;
    if (are_known)
        return (is_double ? double_known_bin : float_known_bin)(job, samples, inputs);
    expr grid = function_call(job, is_double ? double_make_grid : float_make_grid, inputs, 3);
    return bin_in_grid(job, samples,
                       expr_broadcast(job, materialize(job, (impel_length){1, NULL}, grid)));
}
