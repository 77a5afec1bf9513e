// Each lane of a few vectors keeps its own best key. The order puts NaNs last, and equal to each
// other. So the least key is a NaN only if all are, and the greatest is one if any is.
#include "backends/cpu/primitives/number_extremes.h"
#include "base/view.h"

enum {
    STRIDE_BYTES = 64,
    FETCHED_AHEAD = 2048, // bytes
};

#define IS_NAN(x) ((x) != (x))
#define LEAST(best, x) ((((x) < (best)) | IS_NAN(best)) ? (x) : (best))
#define GREATEST(best, x) ((((x) > (best)) | IS_NAN(x)) ? (x) : (best))
#define EQUAL(a, b) (((a) == (b)) | (IS_NAN(a) & IS_NAN(b)))

// clang-format off

// The last stride may overlap the one before, which changes no extreme.
#define DEFINE_BEST(name, T, better) \
    CPU_SPECIALIZED T name(uint64_t count, const T *keys) \
    { \
        enum { LANES = STRIDE_BYTES / sizeof(T) }; \
        T best = keys[0]; \
        if (count < LANES) { \
            for (uint64_t i = 1; i < count; i++) \
                best = better(best, keys[i]); \
            return best; \
        } \
        T lanes[LANES]; \
        for (uint32_t lane = 0; lane < LANES; lane++) \
            lanes[lane] = keys[count - LANES + lane]; \
        for (uint64_t i = 0; i + LANES < count; i += LANES) { \
            __builtin_prefetch((const void *)((uintptr_t)(keys + i) + FETCHED_AHEAD)); \
            _Pragma("GCC unroll 1") for (uint32_t lane = 0; lane < LANES; lane++) \
                lanes[lane] = better(lanes[lane], keys[i + lane]); \
        } \
        _Pragma("GCC unroll 6") for (uint32_t half = LANES / 2; half > 0; half /= 2) { \
            _Pragma("GCC unroll 1") for (uint32_t lane = 0; lane < half; lane++) \
                lanes[lane] = better(lanes[lane], lanes[lane + half]); \
        } \
        return lanes[0]; \
    } \
    IMPEL__LEVELS(CPU_VERSION, void, name, (uint64_t count, const void *keys, void *best), \
                  *(T *)best = name(count, keys))

// Each lane gives its own place if its key is equal, and the least of those is the first.
#define DEFINE_LOCATE(name, T, Place) \
    CPU_SPECIALIZED uint64_t name(uint64_t count, const T *keys, T best) \
    { \
        enum { LANES = STRIDE_BYTES / sizeof(T) }; \
        uint64_t i = 0; \
        for (; i + LANES <= count; i += LANES) { \
            Place first = LANES; \
            _Pragma("GCC unroll 1") for (Place lane = 0; lane < (Place)LANES; lane++) { \
                const Place own = (Place)(lane | ((Place)EQUAL(keys[i + lane], best) - 1)); \
                first = own < first ? own : first; \
            } \
            if (first < LANES) \
                return i + first; \
        } \
        while (i + 1 < count && !EQUAL(keys[i], best)) \
            i++; \
        return i; \
    } \
    IMPEL__LEVELS(CPU_VERSION, uint64_t, name, \
                  (uint64_t count, const void *keys, const void *best), \
                  return name(count, keys, *(const T *)best))

#define DEFINE_LOOPS(KIND, n, T, FAMILY, bits, ...) DEFINE_##FAMILY(n, T, bits)
#define DEFINE_BOOLEAN(n, T, bits)
#define DEFINE_UNSIGNED(n, T, bits) DEFINE_SIGNED(n, T, bits) DEFINE_LOCATE(locate_##bits, T, T)
#define DEFINE_SIGNED(n, T, bits) DEFINE_BEST(least_##n, T, LEAST) DEFINE_BEST(greatest_##n, T, GREATEST)
#define DEFINE_FLOAT(n, T, bits) DEFINE_SIGNED(n, T, bits) DEFINE_LOCATE(locate_##n, T, uint32_t)
NUMBER_TYPES(DEFINE_LOOPS, ~) // NOLINT(misc-redundant-expression)

#define LEVEL(level, n, locate) {{least_##n##_##level, locate##_##level}, {greatest_##n##_##level, locate##_##level}},
#define ROW(KIND, n, T, FAMILY, bits, ...) ROW_##FAMILY(KIND, n, bits)
#define ROW_BOOLEAN(KIND, n, bits)
#define ROW_SIGNED(KIND, n, bits) [IMPEL_KIND_##KIND] = {IMPEL__LEVELS(LEVEL, n, locate_##bits)},
#define ROW_UNSIGNED ROW_SIGNED
#define ROW_FLOAT(KIND, n, bits) [IMPEL_KIND_##KIND] = {IMPEL__LEVELS(LEVEL, n, locate_##n)},
static const cpu_extreme_loops loops[NUMBER_KINDS][IMPEL__LEVEL_COUNT][2] = {NUMBER_TYPES(ROW, ~)};

// clang-format on

const cpu_extreme_loops *cpu_extreme_loops_for(const impel_view *less, bool greatest,
                                               uint32_t level)
{
    if (!view_is_builtin_order(less))
        return NULL;
    const bool is_reversed = less->as.builtin == IMPEL_BUILTIN_GREATER;
    const cpu_extreme_loops *found =
        &loops[less->children[0]->type->kind][level][greatest != is_reversed];
    return found->best ? found : NULL;
}
