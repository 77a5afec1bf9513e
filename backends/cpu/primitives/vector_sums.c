// Totals and running totals with AVX2.
#include "backends/cpu/primitives/vector_sums.h"

#include "backends/cpu/primitives/vector_copies.h"
#include "base/view.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#define VECTOR_HELPER CPU_SPECIALIZED IMPEL__TARGET_1

enum {
    HALF_BYTES = 16, // of a vector; most shuffles cannot cross from one half to the other
    CHAINS = 4,      // of additions that do not wait for each other
};

typedef struct addend {
    uint32_t size;
    bool is_float;
} addend;

VECTOR_HELPER __m256i add(addend type, __m256i a, __m256i b)
{
    if (type.is_float)
        return type.size == 4 ? (__m256i)((__m256)a + (__m256)b)
                              : (__m256i)((__m256d)a + (__m256d)b);
    return type.size == 1   ? _mm256_add_epi8(a, b)
           : type.size == 2 ? _mm256_add_epi16(a, b)
           : type.size == 4 ? _mm256_add_epi32(a, b)
                            : _mm256_add_epi64(a, b);
}

// Copies of what cpu_write_sum_identity writes.
VECTOR_HELPER __m256i identity(addend type)
{
    if (!type.is_float)
        return _mm256_setzero_si256();
    return type.size == 4 ? (__m256i)_mm256_set1_ps(-0.0F) : (__m256i)_mm256_set1_pd(-0.0);
}

VECTOR_HELPER __m256i load(const char *memory)
{
    return _mm256_loadu_si256((const void *)memory);
}

// Fills each half with its own last element.
VECTOR_HELPER __m256i last_of_halves(addend type, __m256i elements)
{
    const __m256i bytes = type.size == 1   ? _mm256_set1_epi8(0x0f)
                          : type.size == 2 ? _mm256_set1_epi16(0x0f0e)
                          : type.size == 4 ? _mm256_set1_epi32(0x0f0e0d0c)
                                           : _mm256_set1_epi64x(0x0f0e0d0c0b0a0908);
    return _mm256_shuffle_epi8(elements, bytes);
}

VECTOR_HELPER __m256i last_of_all(addend type, __m256i elements)
{
    return _mm256_permute4x64_epi64(last_of_halves(type, elements), 0xff);
}

// The low half of `first`, and then the low half of `second`.
VECTOR_HELPER __m256i low_halves(__m256i first, __m256i second)
{
    return _mm256_permute2x128_si256(first, second, 0x20);
}

// In each step, an element adds the total of the element twice as far back as in the step before.
VECTOR_HELPER __m256i running_totals(addend type, __m256i terms)
{
    const __m256i none = identity(type);
    if (type.size <= 1)
        terms = add(type, terms, _mm256_alignr_epi8(terms, none, HALF_BYTES - 1));
    if (type.size <= 2)
        terms = add(type, terms, _mm256_alignr_epi8(terms, none, HALF_BYTES - 2));
    if (type.size <= 4)
        terms = add(type, terms, _mm256_alignr_epi8(terms, none, HALF_BYTES - 4));
    terms = add(type, terms, _mm256_alignr_epi8(terms, none, HALF_BYTES - 8));
    return add(type, terms, low_halves(none, last_of_halves(type, terms)));
}

// Moves each element one place on, and puts nothing in the first.
VECTOR_HELPER __m256i one_place_later(addend type, __m256i elements)
{
    const __m256i before = low_halves(identity(type), elements);
    return type.size == 1   ? _mm256_alignr_epi8(elements, before, HALF_BYTES - 1)
           : type.size == 2 ? _mm256_alignr_epi8(elements, before, HALF_BYTES - 2)
           : type.size == 4 ? _mm256_alignr_epi8(elements, before, HALF_BYTES - 4)
                            : _mm256_alignr_epi8(elements, before, HALF_BYTES - 8);
}

// This and the next take the whole vectors of `input`, and return how many elements those have.
VECTOR_HELPER uint64_t reduce_vectors(addend type, uint64_t count, const char *input, void *total)
{
    const uint64_t step = sizeof(__m256i);
    const uint64_t bytes = count * type.size / step * step;
    if (bytes == 0)
        return 0;
    __m256i sums[CHAINS] = {identity(type), identity(type), identity(type), identity(type)};
    uint64_t at = 0;
    for (; at + CHAINS * step <= bytes; at += CHAINS * step) {
#pragma GCC unroll 4
        for (uint32_t i = 0; i < CHAINS; i++)
            sums[i] = add(type, sums[i], load(input + at + i * step));
    }
    for (; at < bytes; at += step)
        sums[0] = add(type, sums[0], load(input + at));
    const __m256i all = add(type, add(type, sums[0], sums[1]), add(type, sums[2], sums[3]));
    const __m256i after = add(type, cpu_vector_copies(type.size, total),
                              last_of_all(type, running_totals(type, all)));
    memcpy(total, &after, type.size);
    return bytes / type.size;
}

VECTOR_HELPER uint64_t scan_vectors(addend type, uint64_t count, const char *input, char *output,
                                    void *total, bool exclusive)
{
    const uint64_t bytes = count * type.size / sizeof(__m256i) * sizeof(__m256i);
    __m256i before = cpu_vector_copies(type.size, total);
#pragma GCC unroll 2
    for (uint64_t at = 0; at < bytes; at += sizeof(__m256i)) {
        const __m256i totals = running_totals(type, load(input + at));
        _mm256_storeu_si256((void *)(output + at),
                            add(type, before, exclusive ? one_place_later(type, totals) : totals));
        before = add(type, before, last_of_all(type, totals));
    }
    memcpy(total, &before, type.size);
    return bytes / type.size;
}

// clang-format off
#define DEFINE_LOOPS(T, is_float) \
    IMPEL__OPTIMIZED IMPEL__TARGET_1 static void reduce_##T( \
        const void *const *captures, uint64_t count, const void *input, void *total) \
    { \
        (void)captures; \
        uint64_t i = reduce_vectors((addend){sizeof(T), is_float}, count, input, total); \
        T sum = *(T *)total; \
        for (; i < count; i++) \
            sum = (T)(sum + ((const T *)input)[i]); \
        *(T *)total = sum; \
    } \
    IMPEL__OPTIMIZED IMPEL__TARGET_1 static void scan_##T( \
        const void *const *captures, uint64_t count, const void *input, void *output, void *total, \
        bool exclusive) \
    { \
        (void)captures; \
        uint64_t i = \
            scan_vectors((addend){sizeof(T), is_float}, count, input, output, total, exclusive); \
        T sum = *(T *)total; \
        for (; i < count; i++) { \
            const T before = sum; \
            sum = (T)(sum + ((const T *)input)[i]); \
            ((T *)output)[i] = exclusive ? before : sum; \
        } \
        *(T *)total = sum; \
    } \
    static const impel_loops loops_##T = {.reduce = reduce_##T, .scan = scan_##T};
// clang-format on
DEFINE_LOOPS(uint8_t, false)
DEFINE_LOOPS(uint16_t, false)
DEFINE_LOOPS(uint32_t, false)
DEFINE_LOOPS(uint64_t, false)
DEFINE_LOOPS(float, true)
DEFINE_LOOPS(double, true)

// Wrapping sums are the same with and without a sign.
static const impel_loops *loops_for(const impel_type *type)
{
    if (type_is_float(type))
        return type->size == sizeof(float) ? &loops_float : &loops_double;
    if (!type_is_integer(type))
        return NULL;
    return type->size == 1   ? &loops_uint8_t
           : type->size == 2 ? &loops_uint16_t
           : type->size == 4 ? &loops_uint32_t
                             : &loops_uint64_t;
}
#endif

bool cpu_use_vector_sums(const cpu_compiler *compiler IMPEL__MAYBE_UNUSED,
                         const impel_view *combine IMPEL__MAYBE_UNUSED,
                         impel_loops *loops IMPEL__MAYBE_UNUSED,
                         cpu_segments_loop *exclusive IMPEL__MAYBE_UNUSED)
{
#ifdef __x86_64__
    const impel_loops *vectors = loops_for(combine->type);
    if (compiler->level == 0 || !view_is_builtin(combine, IMPEL_BUILTIN_PLUS) || !loops->reduce ||
        !vectors)
        return false;
    loops->reduce = vectors->reduce;
    loops->scan = vectors->scan;
    const cpu_segment_loops segments = cpu_vector_segments(combine->type, compiler->has_avx512);
    loops->segments = segments.inclusive;
    *exclusive = segments.exclusive;
    return true;
#else
    return false;
#endif
}
