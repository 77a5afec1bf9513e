// The block loops compiled around each operator, so that the CPU backend makes one indirect call
// for a block of elements. Nothing here is for direct use.
#ifndef IMPEL_DETAIL_LOOPS_H
#define IMPEL_DETAIL_LOOPS_H

#include "../status.h"
#include "arithmetic.h"
#include "preprocessor.h"

// Some stretches of an array, to be taken in the order in which they are `listed`. Span s is the
// elements from bounds[s] - bounds[0] up to bounds[s + 1] - bounds[0].
// At least one is listed, and none of those is empty.
typedef struct impel_spans {
    uint64_t count; // of those listed
    const uint16_t *listed;
    const uint64_t *bounds;
    uint64_t length; // unless it is 0, all spans have this length, and are listed one after another
} impel_spans;

// More loops of an operator whose result is a bool. Their `captures` are as for impel_loops, below.
typedef struct impel_test_loops {
    uint64_t struct_size;

    // A comparison has these two.

    // From best[s * k] on: how far into span s its `k` least keys are, in stable order, or all of
    // them if it has fewer. With `greatest`, for which `k` is 1, its first greatest key.
    void (*best_of_spans)(const void *const *captures, const impel_spans *spans, const void *keys,
                          uint32_t k, bool greatest, uint32_t *best);
    // Walks each of at least 8 keys down a search tree, from node 1. From node n it goes to 2n + 1
    // if tree[n] is less than the key, and otherwise to 2n. With `seeks_ties`, a last step goes to
    // 2n + 1 unless the key is less than tree[n]. leaves[i] is where key i ends, counted from the
    // first node of that level.
    void (*classify)(const void *const *captures, uint64_t count, const void *keys,
                     const void *tree, uint32_t levels, bool seeks_ties, uint16_t *leaves);

    // A predicate of one argument has this one.

    // Of at least one element, packs those that pass into `passing` and the others into `failing`,
    // and counts those that pass. Either output may be NULL, and one of them may overlap `input` if
    // it does not start later. Nothing is written past the packed elements.
    uint64_t (*select)(const void *const *captures, uint64_t count, const void *input,
                       void *passing, void *failing);
} impel_test_loops;

// `captures` points to each captured value, or to each captured buffer's first element. Only `map`
// is always present.
typedef struct impel_loops {
    // results[i] = op(arguments[0][i], ...). `results` may be one of the arguments.
    void (*map)(const void *const *captures, uint64_t count, const void *const *arguments,
                void *results);
    // Folds `input` into `*total`.
    void (*reduce)(const void *const *captures, uint64_t count, const void *input, void *total);
    // The same, storing the total before each element, or after it. `output` may be `input`.
    void (*scan)(const void *const *captures, uint64_t count, const void *input, void *output,
                 void *total, bool exclusive);
    // Merges stably, and notes for each output whether it came from `second`.
    void (*merge)(const void *const *captures, const void *first, uint64_t first_count,
                  const void *second, uint64_t second_count, void *output, bool *from_second);
    // Up a tree: sums[i] = op(input[2i], input[2i + 1]).
    void (*pair)(const void *const *captures, uint64_t count, const void *input, void *sums);
    // Down a tree: output[2i] = before[i], and output[2i + 1] = op(before[i], input[2i]).
    // `input` has whole pairs.
    void (*spread)(const void *const *captures, uint64_t count, const void *before,
                   const void *input, void *output);
    // An inclusive `scan` in which the total starts again from each element that `restarts`.
    void (*segments)(const void *const *captures, uint64_t count, const bool *restarts,
                     const void *input, void *output, void *total);

    // Programs that were built with version 1.0 have none of the rest.

    // output[s] is the total of span s, after `*initial` unless that is NULL. With `scans`, it
    // writes each span's running totals to the span's own place instead: exclusive ones from
    // `*initial`, or inclusive ones if that is NULL. `output` may then be `input`.
    void (*fold_spans)(const void *const *captures, const impel_spans *spans, const void *input,
                       const void *initial, void *output, bool scans);
    // Folds input[i] into totals[bins[i]], where that is one of `bin_count`. With `used`, a total
    // whose flag is not set yet is replaced instead. Both arrays have one more place, for the rest.
    void (*reduce_bins)(const void *const *captures, uint64_t count, const uint32_t *bins,
                        uint32_t bin_count, const void *input, void *totals, bool *used);
    const impel_test_loops *tests; // only a comparison or a predicate has these
} impel_loops;

// clang-format off

// gcc's range propagation rewrites a test such as `x & 1` into a form that it then cannot vectorise,
// and its path splitting turns a choice into a branch. A short loop that straddles two cache lines
// can run at half speed. A kernel copies short rows, for which a call of memcpy is slower than a loop.
#ifdef __clang__
#define IMPEL__OPTIMIZED_WITH(...)
#define IMPEL__UNROLLED
#define IMPEL__UNROLLED_8
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
// With a check on every access, vectors would only make the build many times as long.
#define IMPEL__OPTIMIZED_WITH(...) __attribute__((optimize(IMPEL__EXACT_OPTIONS)))
#define IMPEL__UNROLLED
#define IMPEL__UNROLLED_8
#else
#define IMPEL__OPTIMIZED_WITH(...) \
    __attribute__((optimize("O3", IMPEL__EXACT_OPTIONS, "no-tree-vrp", "no-split-paths", \
                            "align-loops=64" __VA_ARGS__)))
#ifdef __CUDACC__ // nvcc warns that it does not know gcc's pragma
#define IMPEL__UNROLLED
#define IMPEL__UNROLLED_8
#else
#define IMPEL__UNROLLED _Pragma("GCC unroll 4") // as clang does unasked
#define IMPEL__UNROLLED_8 _Pragma("GCC unroll 8")
#endif
#endif
#define IMPEL__OPTIMIZED IMPEL__OPTIMIZED_WITH()
#define IMPEL__OPTIMIZED_ACTION IMPEL__OPTIMIZED_WITH(, "no-tree-loop-distribute-patterns")

#define IMPEL__HELPER static inline IMPEL__OPTIMIZED IMPEL__CANNOT_FUSE
#define IMPEL__INLINE __attribute__((always_inline)) static inline IMPEL__OPTIMIZED

// Level 0 is the program's own target. On x86-64, level 1 adds AVX2.
#define IMPEL__TARGET_0
#ifdef __x86_64__
#define IMPEL__TARGET_1 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define IMPEL__LEVEL_COUNT 2
#define IMPEL__LEVELS(m, ...) m(0, __VA_ARGS__) m(1, __VA_ARGS__)
#else
#define IMPEL__LEVEL_COUNT 1
#define IMPEL__LEVELS(m, ...) m(0, __VA_ARGS__)
#endif

#define IMPEL__LOOP_TARGET_0 IMPEL__CANNOT_FUSE
#define IMPEL__LOOP_TARGET_1 IMPEL__TARGET_1
#define IMPEL__LOOP(loop, level, name, ...) \
    IMPEL__OPTIMIZED IMPEL__LOOP_TARGET_##level static void impel__##loop##level##_##name( \
        const void *const *impel__captures IMPEL__MAYBE_UNUSED, __VA_ARGS__)

#define IMPEL__FETCH_IMPEL__ARGUMENT(T, name)
#define IMPEL__FETCH_IMPEL__VALUE(T, name) const T impel__p_##name = *(const T *)*impel__captures++;
#define IMPEL__FETCH_IMPEL__READS(T, name) const T *impel__p_##name = (const T *)*impel__captures++;
#define IMPEL__FETCH_IMPEL__WRITES(T, name) T *impel__p_##name = (T *)(uintptr_t)*impel__captures++;

#define IMPEL__COLUMN_IMPEL__ARGUMENT(T, name) const T *impel__p_##name = (const T *)*impel__in++;
#define IMPEL__COLUMN_IMPEL__VALUE IMPEL__FETCH_IMPEL__VALUE
#define IMPEL__COLUMN_IMPEL__READS IMPEL__FETCH_IMPEL__READS
#define IMPEL__COLUMN_IMPEL__WRITES IMPEL__FETCH_IMPEL__WRITES

#define IMPEL__PASS_IMPEL__ARGUMENT(T, name)
#define IMPEL__PASS_IMPEL__VALUE(T, name) , impel__p_##name
#define IMPEL__PASS_IMPEL__READS(T, name) , impel__p_##name
#define IMPEL__PASS_IMPEL__WRITES(T, name) , impel__p_##name

#define IMPEL__ROW_IMPEL__ARGUMENT(T, name) , impel__p_##name[impel__i]
#define IMPEL__ROW_IMPEL__VALUE IMPEL__PASS_IMPEL__VALUE
#define IMPEL__ROW_IMPEL__READS IMPEL__PASS_IMPEL__READS
#define IMPEL__ROW_IMPEL__WRITES IMPEL__PASS_IMPEL__WRITES

#define IMPEL__ON_ROW(name, ...) impel__body_##name(0 IMPEL__PARAMETERS(IMPEL__ROW_, __VA_ARGS__))
#define IMPEL__ON_PAIR(name, a, b, ...) \
    impel__body_##name(0, a, b IMPEL__PARAMETERS(IMPEL__PASS_, __VA_ARGS__))

#define IMPEL__LOOPS_ACTION(level, name, R, ...) \
    IMPEL__OPTIMIZED_ACTION IMPEL__LOOP_TARGET_##level static void impel__map##level##_##name( \
        const void *const *impel__captures IMPEL__MAYBE_UNUSED, uint64_t impel__n, \
        const void *const *impel__in IMPEL__MAYBE_UNUSED, void *impel__out IMPEL__MAYBE_UNUSED) \
    { \
        IMPEL__PARAMETERS(IMPEL__COLUMN_, __VA_ARGS__) \
        for (uint64_t impel__i = 0; impel__i < impel__n; impel__i++) \
            IMPEL__ON_ROW(name, __VA_ARGS__); \
    }

#define IMPEL__LOOPS_MAP(level, name, R, ...) \
    IMPEL__LOOP(map, level, name, uint64_t impel__n, \
                const void *const *impel__in IMPEL__MAYBE_UNUSED, void *impel__out) \
    { \
        IMPEL__PARAMETERS(IMPEL__COLUMN_, __VA_ARGS__) \
        for (uint64_t impel__i = 0; impel__i < impel__n; impel__i++) \
            ((R *)impel__out)[impel__i] = IMPEL__ON_ROW(name, __VA_ARGS__); \
    }

#define IMPEL__LOOPS_FOLD(level, name, T, ...) \
    IMPEL__LOOPS_MAP(level, name, T, __VA_ARGS__) \
    IMPEL__LOOP(reduce, level, name, uint64_t impel__n, const void *impel__in, void *impel__total) \
    { \
        IMPEL__PARAMETERS(IMPEL__FETCH_, __VA_ARGS__) \
        T impel__sum = *(T *)impel__total; \
        IMPEL__UNROLLED for (uint64_t impel__i = 0; impel__i < impel__n; impel__i++) \
            impel__sum = IMPEL__ON_PAIR(name, impel__sum, ((const T *)impel__in)[impel__i], \
                                        __VA_ARGS__); \
        *(T *)impel__total = impel__sum; \
    } \
    IMPEL__LOOP(scan, level, name, uint64_t impel__n, const void *impel__in, void *impel__out, \
                void *impel__total, bool impel__exclusive) \
    { \
        IMPEL__PARAMETERS(IMPEL__FETCH_, __VA_ARGS__) \
        T impel__sum = *(T *)impel__total; \
        const T *const impel__x = (const T *)impel__in; \
        if (impel__exclusive) { \
            IMPEL__UNROLLED for (uint64_t impel__i = 0; impel__i < impel__n; impel__i++) { \
                const T impel__next = impel__x[impel__i]; \
                ((T *)impel__out)[impel__i] = impel__sum; \
                impel__sum = IMPEL__ON_PAIR(name, impel__sum, impel__next, __VA_ARGS__); \
            } \
        } else { \
            IMPEL__UNROLLED for (uint64_t impel__i = 0; impel__i < impel__n; impel__i++) { \
                impel__sum = IMPEL__ON_PAIR(name, impel__sum, impel__x[impel__i], __VA_ARGS__); \
                ((T *)impel__out)[impel__i] = impel__sum; \
            } \
        } \
        *(T *)impel__total = impel__sum; \
    } \
    IMPEL__SCALAR_FOLDS_##level(name, T, __VA_ARGS__)

// Vectors do nothing for these loops, so every level uses those of level 0.
#define IMPEL__SCALAR_FOLDS_1(...)
#define IMPEL__SCALAR_FOLDS_0(...) \
    IMPEL__SEGMENTS_LOOP(__VA_ARGS__) IMPEL__SPANS_LOOP(__VA_ARGS__) IMPEL__BINS_LOOP(__VA_ARGS__)

// gcc chooses without a branch only if the flag is in a register.
#define IMPEL__SEGMENTS_LOOP(name, T, ...) \
    IMPEL__LOOP(segments, 0, name, uint64_t impel__n, const bool *impel__restarts, \
                const void *impel__in, void *impel__out, void *impel__total) \
    { \
        IMPEL__PARAMETERS(IMPEL__FETCH_, __VA_ARGS__) \
        T impel__sum = *(T *)impel__total; \
        for (uint64_t impel__i = 0; impel__i < impel__n; impel__i++) { \
            const T impel__next = ((const T *)impel__in)[impel__i]; \
            uint32_t impel__restart = impel__restarts[impel__i]; \
            __asm__("" : "+r"(impel__restart)); \
            impel__sum = impel__restart != 0 \
                             ? impel__next \
                             : IMPEL__ON_PAIR(name, impel__sum, impel__next, __VA_ARGS__); \
            ((T *)impel__out)[impel__i] = impel__sum; \
        } \
        *(T *)impel__total = impel__sum; \
    }

#define IMPEL__OPEN_SPANS \
    impel_spans impel__all = *impel__spans; \
    const uint64_t impel__origin = impel__all.bounds[0];

// Runs a statement for each span `impel__s`, whose `impel__n` elements start at `impel__x`.
#define IMPEL__EACH_SPAN(T, ...) \
    for (uint64_t impel__turn = 0, impel__s = impel__all.listed[0], impel__n = impel__all.length, \
                  impel__start = impel__s * impel__n; \
         impel__turn < impel__all.count; impel__turn++, impel__s++, impel__start += impel__n) { \
        if (impel__all.length == 0) { \
            impel__s = impel__all.listed[impel__turn]; \
            impel__start = impel__all.bounds[impel__s] - impel__origin; \
            impel__n = impel__all.bounds[impel__s + 1] - impel__all.bounds[impel__s]; \
        } \
        const T *const impel__x = (const T *)impel__in + impel__start; \
        __VA_ARGS__ \
    }

// Short spans of one length spend much of their time on the loop itself, so four at a time share
// one loop. This runs a statement for each four, from span `impel__s` on, whose `impel__n` elements
// each start at `impel__x`. It leaves one to four spans in `impel__all`, for IMPEL__EACH_SPAN.
// Large elements are left out, since four would not fit in registers.
#define IMPEL__EACH_FOUR_SPANS(T, ...) \
    if (sizeof(T) <= 16 && impel__all.length - 1 < 32) { \
        const uint64_t impel__n = impel__all.length; \
        const uint64_t impel__taken = (impel__all.count - 1) / 4 * 4; \
        const uint64_t impel__end = impel__all.listed[0] + impel__taken; \
        for (uint64_t impel__s = impel__all.listed[0]; impel__s < impel__end; impel__s += 4) { \
            const T *const impel__x = (const T *)impel__in + impel__s * impel__n; \
            __VA_ARGS__ \
        } \
        impel__all.listed += impel__taken; \
        impel__all.count -= impel__taken; \
    }
#define IMPEL__EACH_OF_FOUR IMPEL__UNROLLED for (uint64_t impel__r = 0; impel__r < 4; impel__r++)

// The spans are short, so the empty statement keeps the compiler from setting up vectors for each.
#define IMPEL__SPANS_LOOP(name, T, ...) \
    IMPEL__LOOP(spans, 0, name, const impel_spans *impel__spans, const void *impel__in, \
                const void *impel__initial, void *impel__out, bool impel__scans) \
    { \
        IMPEL__PARAMETERS(IMPEL__FETCH_, __VA_ARGS__) \
        IMPEL__OPEN_SPANS \
        if (!impel__initial && !impel__scans) { \
            IMPEL__EACH_SPAN(T, { \
                T impel__sum = impel__x[0]; \
                for (uint64_t impel__i = 1; impel__i < impel__n; impel__i++) { \
                    __asm__(""); \
                    impel__sum = \
                        IMPEL__ON_PAIR(name, impel__sum, impel__x[impel__i], __VA_ARGS__); \
                } \
                ((T *)impel__out)[impel__s] = impel__sum; \
            }) \
            return; \
        } \
        if (!impel__initial) { \
            IMPEL__EACH_FOUR_SPANS(T, { \
                T *const impel__y = (T *)impel__out + impel__s * impel__n; \
                T impel__sums[4]; \
                IMPEL__EACH_OF_FOUR { \
                    const uint64_t impel__at = impel__r * impel__n; \
                    impel__y[impel__at] = impel__sums[impel__r] = impel__x[impel__at]; \
                } \
                for (uint64_t impel__i = 1; impel__i < impel__n; impel__i++) { \
                    IMPEL__EACH_OF_FOUR { \
                        const uint64_t impel__at = impel__r * impel__n + impel__i; \
                        impel__y[impel__at] = impel__sums[impel__r] = IMPEL__ON_PAIR( \
                            name, impel__sums[impel__r], impel__x[impel__at], __VA_ARGS__); \
                    } \
                } \
            }) \
            IMPEL__EACH_SPAN(T, { \
                T *const impel__y = (T *)impel__out + impel__start; \
                T impel__sum = impel__x[0]; \
                impel__y[0] = impel__sum; \
                for (uint64_t impel__i = 1; impel__i < impel__n; impel__i++) { \
                    impel__sum = \
                        IMPEL__ON_PAIR(name, impel__sum, impel__x[impel__i], __VA_ARGS__); \
                    impel__y[impel__i] = impel__sum; \
                } \
            }) \
            return; \
        } \
        const T impel__first = *(const T *)impel__initial; \
        if (impel__scans) { \
            IMPEL__EACH_SPAN(T, { \
                T *const impel__y = (T *)impel__out + impel__start; \
                T impel__sum = impel__first; \
                uint64_t impel__i = 0; \
                do { \
                    const T impel__next = impel__x[impel__i]; \
                    impel__y[impel__i] = impel__sum; \
                    impel__sum = IMPEL__ON_PAIR(name, impel__sum, impel__next, __VA_ARGS__); \
                } while (++impel__i < impel__n); \
            }) \
            return; \
        } \
        IMPEL__EACH_FOUR_SPANS(T, { \
            T impel__sums[4]; \
            IMPEL__EACH_OF_FOUR impel__sums[impel__r] = impel__first; \
            for (uint64_t impel__i = 0; impel__i < impel__n; impel__i++) { \
                __asm__(""); \
                IMPEL__EACH_OF_FOUR impel__sums[impel__r] = IMPEL__ON_PAIR( \
                    name, impel__sums[impel__r], impel__x[impel__r * impel__n + impel__i], \
                    __VA_ARGS__); \
            } \
            IMPEL__EACH_OF_FOUR ((T *)impel__out)[impel__s + impel__r] = impel__sums[impel__r]; \
        }) \
        IMPEL__EACH_SPAN(T, { \
            T impel__sum = impel__first; \
            uint64_t impel__i = 0; \
            do { \
                __asm__(""); \
                impel__sum = IMPEL__ON_PAIR(name, impel__sum, impel__x[impel__i], __VA_ARGS__); \
            } while (++impel__i < impel__n); \
            ((T *)impel__out)[impel__s] = impel__sum; \
        }) \
    }

#define IMPEL__BINS_LOOP(name, T, ...) \
    IMPEL__LOOP(bins, 0, name, uint64_t impel__n, const uint32_t *impel__bins, \
                uint32_t impel__bin_count, const void *impel__in, void *impel__out, \
                bool *impel__used) \
    { \
        IMPEL__PARAMETERS(IMPEL__FETCH_, __VA_ARGS__) \
        for (uint64_t impel__i = 0; impel__i < impel__n; impel__i++) { \
            uint32_t impel__bin = impel__bins[impel__i]; \
            impel__bin = impel__bin < impel__bin_count ? impel__bin : impel__bin_count; \
            const T impel__next = ((const T *)impel__in)[impel__i]; \
            T *const impel__sum = (T *)impel__out + impel__bin; \
            if (__builtin_expect(!impel__used || impel__used[impel__bin], 1)) { \
                *impel__sum = IMPEL__ON_PAIR(name, *impel__sum, impel__next, __VA_ARGS__); \
            } else { \
                *impel__sum = impel__next; \
                impel__used[impel__bin] = true; \
            } \
        } \
    }

#define IMPEL__LOOPS_COMBINE(level, name, T, ...) \
    IMPEL__LOOPS_FOLD(level, name, T, __VA_ARGS__) \
    IMPEL__TREE_LOOPS_##level(level, name, T, __VA_ARGS__)

// gcc's shuffles across wider vectors cost more than they gain, so there level 1 uses the tree
// loops of level 0. clang vectorises both only at level 1, and loads every other element one by
// one unless those between seem to be wanted too.
#ifdef __clang__
#define IMPEL__DISGUISE(variable) __asm__("" : "+r"(variable))
#define IMPEL__TREE_LOOPS_1 IMPEL__TREE_LOOPS_0
#define IMPEL__TREE_LOOP(loop, level, name) impel__##loop##level##_##name
#else
#define IMPEL__DISGUISE(variable) (void)(variable)
#define IMPEL__TREE_LOOPS_1(...)
#define IMPEL__TREE_LOOP(loop, level, name) impel__##loop##0_##name
#endif
#define IMPEL__TREE_LOOPS_0(level, name, T, ...) \
    IMPEL__LOOP(pair, level, name, uint64_t impel__n, const void *__restrict impel__in, \
                void *__restrict impel__out) \
    { \
        IMPEL__PARAMETERS(IMPEL__FETCH_, __VA_ARGS__) \
        const T *const impel__x = (const T *)impel__in; \
        for (uint64_t impel__i = 0; impel__i < impel__n; impel__i++) \
            ((T *)impel__out)[impel__i] = IMPEL__ON_PAIR(name, impel__x[2 * impel__i], \
                                                         impel__x[2 * impel__i + 1], __VA_ARGS__); \
    } \
    IMPEL__LOOP(spread, level, name, uint64_t impel__n, const void *__restrict impel__before, \
                const void *__restrict impel__in, void *__restrict impel__out) \
    { \
        IMPEL__PARAMETERS(IMPEL__FETCH_, __VA_ARGS__) \
        uint32_t impel__zero = 0; \
        IMPEL__DISGUISE(impel__zero); \
        for (uint64_t impel__i = 0; impel__i < impel__n; impel__i++) { \
            const T impel__sum = ((const T *)impel__before)[impel__i]; \
            const T impel__even = ((const T *)impel__in)[2 * impel__i]; \
            const T impel__odd = ((const T *)impel__in)[2 * impel__i + 1]; \
            const T impel__next = sizeof(T) <= 4 && impel__zero != 0 ? impel__odd : impel__even; \
            ((T *)impel__out)[2 * impel__i] = impel__sum; \
            ((T *)impel__out)[2 * impel__i + 1] = \
                IMPEL__ON_PAIR(name, impel__sum, impel__next, __VA_ARGS__); \
        } \
    }

#define IMPEL__LOOPS_PREDICATE(level, name, R, ...) \
    IMPEL__LOOPS_MAP(level, name, R, __VA_ARGS__) IMPEL__SCALAR_PREDICATES_##level(name, __VA_ARGS__)
#define IMPEL__SCALAR_PREDICATES_1(...)
// Each argument moves the rest of the list on by one place, so the third is the loop only if there
// is exactly one argument.
#define IMPEL__SCALAR_PREDICATES_0(name, ...) \
    IMPEL__THIRD(~ IMPEL__PARAMETERS(IMPEL__COUNT_, __VA_ARGS__), IMPEL__SELECT_LOOP, \
                 IMPEL__NO_SELECT_LOOP) \
        (name, IMPEL__SECOND(~ IMPEL__PARAMETERS(IMPEL__TYPES_, __VA_ARGS__), ~), __VA_ARGS__)
#define IMPEL__COUNT_IMPEL__ARGUMENT(T, name) , IMPEL__NO_SELECT_LOOP
#define IMPEL__COUNT_IMPEL__VALUE(T, name)
#define IMPEL__COUNT_IMPEL__READS(T, name)
#define IMPEL__COUNT_IMPEL__WRITES(T, name)
#define IMPEL__TYPES_IMPEL__ARGUMENT(T, name) , T
#define IMPEL__TYPES_IMPEL__VALUE(T, name)
#define IMPEL__TYPES_IMPEL__READS(T, name)
#define IMPEL__TYPES_IMPEL__WRITES(T, name)

#define IMPEL__PREDICATE_TESTS(name, select) \
    static const impel_test_loops impel__tests_##name = { \
        sizeof(impel_test_loops), IMPEL__NULL, IMPEL__NULL, select};
#define IMPEL__NO_SELECT_LOOP(name, ...) IMPEL__PREDICATE_TESTS(name, IMPEL__NULL)

// To avoid a branch, each element is written to each output, and the next overwrites it where it
// does not belong. That is safe only while the output has another element to come. So the elements
// at the end that all go to one output are found first, and are copied last.
#define IMPEL__SELECT_LOOP(name, T, ...) \
    IMPEL__OPTIMIZED IMPEL__LOOP_TARGET_0 static uint64_t impel__select0_##name( \
        const void *const *impel__captures IMPEL__MAYBE_UNUSED, uint64_t impel__n, \
        const void *impel__input, void *impel__passing, void *impel__failing) \
    { \
        const void *const *impel__in = &impel__input; \
        IMPEL__PARAMETERS(IMPEL__COLUMN_, __VA_ARGS__) \
        const T *const impel__x = (const T *)impel__input; \
        uint64_t impel__i = impel__n - 1; \
        const bool impel__last_passes = IMPEL__ON_ROW(name, __VA_ARGS__); \
        while (impel__i-- > 0 && IMPEL__ON_ROW(name, __VA_ARGS__) == impel__last_passes) \
            continue; \
        const uint64_t impel__mixed = impel__i + 1; \
        uint64_t impel__passed = 0; \
        if (!impel__passing) { \
            uint64_t impel__failed = 0; \
            IMPEL__DEAL(T, !IMPEL__ON_ROW(name, __VA_ARGS__), impel__failing, impel__failed, ) \
            impel__passed = impel__mixed - impel__failed; \
        } else if (!impel__failing) { \
            IMPEL__DEAL(T, IMPEL__ON_ROW(name, __VA_ARGS__), impel__passing, impel__passed, ) \
        } else { \
            IMPEL__DEAL(T, IMPEL__ON_ROW(name, __VA_ARGS__), impel__passing, impel__passed, \
                        IMPEL__PUT(T, impel__failing, impel__i - impel__passed)) \
        } \
        char *const impel__side = (char *)(impel__last_passes ? impel__passing : impel__failing); \
        const uint64_t impel__place = \
            impel__last_passes ? impel__passed : impel__mixed - impel__passed; \
        if (impel__side) \
            __builtin_memmove(impel__side + impel__place * sizeof(T), impel__x + impel__mixed, \
                              (impel__n - impel__mixed) * sizeof(T)); \
        return impel__passed + (impel__last_passes ? impel__n - impel__mixed : 0); \
    } \
    IMPEL__PREDICATE_TESTS(name, impel__select0_##name)
// Elements are copied as bytes, which keeps their padding and allows fields that are const.
#define IMPEL__DEAL(T, is_kept, output, kept, ...) \
    IMPEL__UNROLLED for (impel__i = 0; impel__i < impel__mixed; impel__i++) { \
        struct { unsigned char bytes[sizeof(T)]; } impel__next; \
        __builtin_memcpy(&impel__next, impel__x + impel__i, sizeof(T)); \
        const bool impel__is_kept = is_kept; \
        IMPEL__PUT(T, output, kept) \
        __VA_ARGS__ \
        (kept) += impel__is_kept; \
    }
#define IMPEL__PUT(T, output, place) \
    __builtin_memcpy((char *)(output) + (place) * sizeof(T), &impel__next, sizeof(T));

#define IMPEL__LOOPS_COMPARE(level, name, R, n, first, ...) \
    IMPEL__LOOPS_MAP(level, name, R, n, first, __VA_ARGS__) \
    IMPEL__MERGE_LOOP(level, name, IMPEL__TYPE_OF_PARAMETER first, n, first, __VA_ARGS__) \
    IMPEL__SCALAR_COMPARES_##level(name, IMPEL__TYPE_OF_PARAMETER first, n, first, __VA_ARGS__)
#define IMPEL__TYPE_OF_PARAMETER(T, name) T
#define IMPEL__SCALAR_COMPARES_1(...)
#define IMPEL__SCALAR_COMPARES_0(name, ...) \
    IMPEL__BEST_LOOP(name, __VA_ARGS__) \
    IMPEL__CLASSIFY_LOOP(name, __VA_ARGS__) \
    static const impel_test_loops impel__tests_##name = { \
        sizeof(impel_test_loops), impel__best0_##name, impel__classify0_##name, IMPEL__NULL};

// Eight keys go down together, so that no comparison waits for the one before. The last eight may
// overlap others. The empty statement keeps the addition apart, which then takes one instruction.
#define IMPEL__CLASSIFY_LOOP(name, T, ...) \
    IMPEL__LOOP(classify, 0, name, uint64_t impel__n, const void *impel__in, \
                const void *impel__tree, uint32_t impel__levels, bool impel__seeks_ties, \
                uint16_t *__restrict impel__out) \
    { \
        IMPEL__PARAMETERS(IMPEL__FETCH_, __VA_ARGS__) \
        const T *const impel__x = (const T *)impel__in; \
        const T *const impel__nodes = (const T *)impel__tree; \
        const uint64_t impel__first_leaf = UINT64_C(1) << impel__levels; \
        for (uint64_t impel__i = 0; impel__i < impel__n; impel__i += 8) { \
            impel__i = impel__i < impel__n - 8 ? impel__i : impel__n - 8; \
            uint64_t impel__at[8] = {1, 1, 1, 1, 1, 1, 1, 1}; \
            for (uint32_t impel__left = impel__levels; impel__left > 0; impel__left--) { \
                IMPEL__EACH_OF_8(impel__j) { \
                    const bool impel__right = \
                        IMPEL__ON_PAIR(name, impel__nodes[impel__at[impel__j]], \
                                       impel__x[impel__i + impel__j], __VA_ARGS__); \
                    uint64_t impel__child = 2 * impel__at[impel__j]; \
                    __asm__("" : "+r"(impel__child)); \
                    impel__at[impel__j] = impel__child + impel__right; \
                } \
            } \
            IMPEL__EACH_OF_8(impel__j) \
                impel__out[impel__i + impel__j] = \
                    (uint16_t)(impel__at[impel__j] - impel__first_leaf); \
        } \
        IMPEL__UNROLLED \
        for (uint64_t impel__i = 0; impel__i < (impel__seeks_ties ? impel__n : 0); impel__i++) { \
            const uint64_t impel__leaf = impel__out[impel__i]; \
            const bool impel__below = \
                IMPEL__ON_PAIR(name, impel__x[impel__i], \
                               impel__nodes[impel__first_leaf + impel__leaf], __VA_ARGS__); \
            impel__out[impel__i] = (uint16_t)(2 * impel__leaf + 1 - impel__below); \
        } \
    }
#define IMPEL__EACH_OF_8(j) IMPEL__UNROLLED_8 for (uint64_t j = 0; j < 8; j++)

// Merging from both ends gives two independent chains of work. A round is no longer than the
// shorter input, so it needs no bounds checks, and stays in bounds even if the order is not one.
#define IMPEL__MERGE_LOOP(level, name, T, ...) \
    IMPEL__LOOP(merge, level, name, const void *impel__first, uint64_t impel__m, \
                const void *impel__second, uint64_t impel__n, void *impel__out, bool *impel__from) \
    { \
        IMPEL__PARAMETERS(IMPEL__FETCH_, __VA_ARGS__) \
        const T *impel__a = (const T *)impel__first; \
        const T *impel__b = (const T *)impel__second; \
        const T *impel__a_end = impel__a + impel__m; \
        const T *impel__b_end = impel__b + impel__n; \
        uint64_t impel__i = 0; \
        uint64_t impel__end = impel__m + impel__n; \
        while (impel__a < impel__a_end && impel__b < impel__b_end) { \
            impel__m = (uint64_t)(impel__a_end - impel__a); \
            impel__n = (uint64_t)(impel__b_end - impel__b); \
            const uint64_t impel__stop = impel__i + (impel__m < impel__n ? impel__m : impel__n); \
            while (impel__i < impel__stop) { \
                const bool impel__front = IMPEL__ON_PAIR(name, *impel__b, *impel__a, __VA_ARGS__); \
                const bool impel__back = \
                    IMPEL__ON_PAIR(name, impel__b_end[-1], impel__a_end[-1], __VA_ARGS__); \
                ((T *)impel__out)[impel__i] = *IMPEL__PICK(T, impel__front, impel__b, impel__a); \
                impel__from[impel__i++] = impel__front; \
                impel__from[--impel__end] = !impel__back; \
                ((T *)impel__out)[impel__end] = \
                    IMPEL__PICK(T, impel__back, impel__a_end, impel__b_end)[-1]; \
                impel__a += !impel__front; \
                impel__b += impel__front; \
                impel__a_end -= impel__back; \
                impel__b_end -= !impel__back; \
            } \
        } \
        const bool impel__rest = impel__b < impel__b_end; \
        for (impel__a = impel__rest ? impel__b : impel__a; impel__i < impel__end; impel__i++) { \
            ((T *)impel__out)[impel__i] = *impel__a++; \
            impel__from[impel__i] = impel__rest; \
        } \
    }

// The best keys so far are kept in order by insertion. `impel__bar` is the last of them. In sorted
// input each key may beat them all, so that is tried first.
#define IMPEL__BEST_LOOP(name, T, ...) \
    IMPEL__LOOP(best, 0, name, const impel_spans *impel__spans, const void *impel__in, \
                uint32_t impel__k, bool impel__greatest, uint32_t *__restrict impel__out) \
    { \
        IMPEL__PARAMETERS(IMPEL__FETCH_, __VA_ARGS__) \
        IMPEL__OPEN_SPANS \
        if (impel__greatest) { \
            IMPEL__BEST_ONE(T, IMPEL__ON_PAIR(name, impel__bar, impel__next, __VA_ARGS__)) \
            return; \
        } \
        if (impel__k == 1) { \
            IMPEL__BEST_ONE(T, IMPEL__ON_PAIR(name, impel__next, impel__bar, __VA_ARGS__)) \
            return; \
        } \
        IMPEL__EACH_SPAN(T, { \
            uint32_t *const impel__best = impel__out + impel__s * impel__k; \
            for (uint64_t impel__i = 0; impel__i < impel__n; impel__i++) { \
                uint64_t impel__at = impel__i; \
                if (impel__i >= impel__k) { \
                    impel__at = impel__k - 1; \
                    const T impel__bar = impel__x[impel__best[impel__at]]; \
                    while (!IMPEL__ON_PAIR(name, impel__x[impel__i], impel__bar, __VA_ARGS__) && \
                           ++impel__i < impel__n) \
                        continue; \
                    if (impel__i == impel__n) \
                        break; \
                } \
                const T impel__next = impel__x[impel__i]; \
                const bool impel__leads = \
                    impel__at > 3 && \
                    IMPEL__ON_PAIR(name, impel__next, impel__x[impel__best[0]], __VA_ARGS__); \
                for (; impel__at > 0 && \
                       (impel__leads || \
                        IMPEL__ON_PAIR(name, impel__next, impel__x[impel__best[impel__at - 1]], \
                                       __VA_ARGS__)); \
                     impel__at--) \
                    impel__best[impel__at] = impel__best[impel__at - 1]; \
                impel__best[impel__at] = (uint32_t)impel__i; \
            } \
        }) \
    }

// A better key is common at first, and is then best chosen without a branch. Later it is rare, and
// the empty statement keeps the branch.
#define IMPEL__BEST_ONE(T, next_is_better) \
    IMPEL__EACH_FOUR_SPANS(T, { \
        T impel__bars[4]; \
        uint32_t impel__ats[4] = {0}; \
        IMPEL__EACH_OF_FOUR impel__bars[impel__r] = impel__x[impel__r * impel__n]; \
        for (uint32_t impel__i = 1; impel__i < impel__n; impel__i++) { \
            IMPEL__EACH_OF_FOUR { \
                const T impel__bar = impel__bars[impel__r]; \
                const T impel__next = impel__x[impel__r * impel__n + impel__i]; \
                if (next_is_better) { \
                    impel__bars[impel__r] = impel__next; \
                    impel__ats[impel__r] = impel__i; \
                } \
            } \
        } \
        IMPEL__EACH_OF_FOUR impel__out[impel__s + impel__r] = impel__ats[impel__r]; \
    }) \
    IMPEL__EACH_SPAN(T, { \
        T impel__bar = impel__x[0]; \
        uint64_t impel__at = 0; \
        uint64_t impel__i = 1; \
        for (const uint64_t impel__end = impel__n < 64 ? impel__n : 64; impel__i < impel__end; \
             impel__i++) { \
            const T impel__next = impel__x[impel__i]; \
            if (next_is_better) { \
                impel__bar = impel__next; \
                impel__at = impel__i; \
            } \
        } \
        for (; impel__i < impel__n; impel__i++) { \
            const T impel__next = impel__x[impel__i]; \
            if (__builtin_expect(next_is_better, 0)) { \
                __asm__ volatile(""); \
                impel__bar = impel__next; \
                impel__at = impel__i; \
            } \
        } \
        impel__out[impel__s] = (uint32_t)impel__at; \
    })

// `condition ? yes : no` for pointers, spelled so that it does not become a branch.
#define IMPEL__PICK(T, condition, yes, no) \
    ((const T *)((uintptr_t)(no) ^ \
                 (((uintptr_t)(no) ^ (uintptr_t)(yes)) & (0 - (uintptr_t)(condition)))))

#define IMPEL__NO_LOOPS_3 IMPEL__NULL, IMPEL__NULL, IMPEL__NULL
#define IMPEL__SET_MAP(level, name) \
    {impel__map##level##_##name, IMPEL__NO_LOOPS_3, IMPEL__NO_LOOPS_3, IMPEL__NO_LOOPS_3},
#define IMPEL__SET_ACTION IMPEL__SET_MAP
#define IMPEL__SET_FOLDING(level, name, pair, spread) \
    {impel__map##level##_##name, impel__reduce##level##_##name, impel__scan##level##_##name, \
     IMPEL__NULL, pair, spread, impel__segments0_##name, impel__spans0_##name, \
     impel__bins0_##name, IMPEL__NULL},
#define IMPEL__SET_FOLD(level, name) IMPEL__SET_FOLDING(level, name, IMPEL__NULL, IMPEL__NULL)
#define IMPEL__SET_COMBINE(level, name) \
    IMPEL__SET_FOLDING(level, name, IMPEL__TREE_LOOP(pair, level, name), \
                       IMPEL__TREE_LOOP(spread, level, name))
#define IMPEL__SET_PREDICATE(level, name) \
    {impel__map##level##_##name, IMPEL__NO_LOOPS_3, IMPEL__NO_LOOPS_3, IMPEL__NULL, IMPEL__NULL, \
     &impel__tests_##name},
#define IMPEL__SET_COMPARE(level, name) \
    {impel__map##level##_##name, IMPEL__NULL, IMPEL__NULL, impel__merge##level##_##name, \
     IMPEL__NO_LOOPS_3, IMPEL__NULL, IMPEL__NULL, &impel__tests_##name},

#define IMPEL__LOOPS(loops, set, name, ...) \
    IMPEL__LEVELS(loops, name, __VA_ARGS__) \
    static IMPEL__LOOPS_QUALIFIER impel_loops impel__loops_##name[] = {IMPEL__LEVELS(set, name)};
// clang-format on

#endif
