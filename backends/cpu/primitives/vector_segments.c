// In each of a few steps, a lane adds the total of the lane twice as far back, unless a segment has
// started since then. Only the last step, which adds the total before the vector, waits for that.
#include "backends/cpu/primitives/vector_segments.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

// Word i gets the one `distance` places before it. The first ones get word 0.
CPU_SPECIALIZED IMPEL__TARGET_1 __m256i earlier(__m256i words, int32_t distance)
{
    const __m256i places =
        _mm256_sub_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(distance));
    return _mm256_permutevar8x32_epi32(words, _mm256_max_epi32(places, _mm256_setzero_si256()));
}

// `right`, with `left` added to it in the lanes where `stays` is not set.
CPU_SPECIALIZED IMPEL__TARGET_1 __m256i add_unless(impel_kind kind, __m256i left, __m256i right,
                                                   __m256i stays)
{
    if (kind == IMPEL_KIND_U32)
        return _mm256_add_epi32(_mm256_andnot_si256(stays, left), right);
    if (kind == IMPEL_KIND_U64)
        return _mm256_add_epi64(_mm256_andnot_si256(stays, left), right);
    // Adding zero would not do, since that turns -0 into +0.
    const __m256i sums = kind == IMPEL_KIND_F32 ? (__m256i)((__m256)left + (__m256)right)
                                                : (__m256i)((__m256d)left + (__m256d)right);
    return _mm256_blendv_epi8(sums, right, stays);
}

// Gives how many elements it has taken. The rest do not fill a vector.
CPU_SPECIALIZED IMPEL__TARGET_1 uint64_t scan_vectors(impel_kind kind, int32_t words,
                                                      uint64_t count, const bool *restarts,
                                                      const char *input, char *output, void *total)
{
    const uint64_t size = (uint64_t)words * sizeof(uint32_t);
    const uint64_t lanes = sizeof(__m256i) / size;
    const __m256i places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    const __m256i last = words == 1 ? _mm256_set1_epi32(7) : _mm256_set1_epi64x(0x700000006);
    __m256i before = words == 1 ? _mm256_broadcastd_epi32(_mm_loadu_si32(total))
                                : _mm256_broadcastq_epi64(_mm_loadl_epi64(total));
    uint64_t i = 0;
    for (; i + lanes <= count; i += lanes) {
        __m256i sums = _mm256_loadu_si256((const void *)(input + i * size));
        __m256i started =
            words == 1 ? _mm256_sub_epi32(
                             _mm256_setzero_si256(),
                             _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)(restarts + i))))
                       : -_mm256_cvtepu8_epi64(_mm_loadu_si32(restarts + i));
#pragma GCC unroll 3
        for (int32_t distance = words; distance < 8; distance *= 2) {
            const __m256i has_none = _mm256_cmpgt_epi32(_mm256_set1_epi32(distance), places);
            sums = add_unless(kind, earlier(sums, distance), sums, started | has_none);
            started |= earlier(started, distance);
        }
        _mm256_storeu_si256((void *)(output + i * size), add_unless(kind, before, sums, started));
        before = add_unless(kind, before, _mm256_permutevar8x32_epi32(sums, last),
                            _mm256_permutevar8x32_epi32(started, last));
    }
    memcpy(total, &before, size);
    return i;
}

// clang-format off
#define DEFINE_LOOP(KIND, T) \
    IMPEL__OPTIMIZED IMPEL__TARGET_1 static void segments_##KIND( \
        const void *const *captures, uint64_t count, const bool *restarts, const void *input, \
        void *output, void *total) \
    { \
        (void)captures; \
        uint64_t i = scan_vectors(IMPEL_KIND_##KIND, (int32_t)sizeof(T) / 4, count, restarts, \
                                  input, output, total); \
        for (T *sum = total; i < count; i++) { \
            const T next = ((const T *)input)[i]; \
            ((T *)output)[i] = *sum = restarts[i] ? next : *sum + next; \
        } \
    }
// clang-format on
DEFINE_LOOP(U32, uint32_t)
DEFINE_LOOP(U64, uint64_t)
DEFINE_LOOP(F32, float)
DEFINE_LOOP(F64, double)

// The same for bytes, in half a vector, since a shift cannot cross its middle.
IMPEL__OPTIMIZED IMPEL__TARGET_1 static void segments_of_bytes(const void *const *captures,
                                                               uint64_t count, const bool *restarts,
                                                               const void *input, void *output,
                                                               void *total)
{
    (void)captures;
    const uint8_t *const terms = input;
    uint8_t *const totals = output;
    const __m128i last = _mm_set1_epi8(sizeof(__m128i) - 1);
    __m128i before = _mm_set1_epi8(*(const char *)total);
    uint64_t i = 0;
    for (; i + sizeof(__m128i) <= count; i += sizeof(__m128i)) {
        __m128i sums = _mm_loadu_si128((const void *)(terms + i));
        __m128i started =
            _mm_sub_epi8(_mm_setzero_si128(), _mm_loadu_si128((const void *)(restarts + i)));
#define ADD_EARLIER(distance)                                                             \
    sums = _mm_add_epi8(sums, _mm_andnot_si128(started, _mm_slli_si128(sums, distance))); \
    started |= _mm_slli_si128(started, distance)
        ADD_EARLIER(1);
        ADD_EARLIER(2);
        ADD_EARLIER(4);
        ADD_EARLIER(8);
#undef ADD_EARLIER
        sums = _mm_add_epi8(sums, _mm_andnot_si128(started, before));
        _mm_storeu_si128((void *)(totals + i), sums);
        before = _mm_shuffle_epi8(sums, last);
    }
    uint8_t sum = (uint8_t)_mm_cvtsi128_si32(before);
    for (; i < count; i++)
        totals[i] = sum = restarts[i] ? terms[i] : (uint8_t)(sum + terms[i]);
    *(uint8_t *)total = sum;
}
#endif

cpu_segments_loop cpu_vector_segments(const impel_view *combine IMPEL__MAYBE_UNUSED,
                                      uint32_t level IMPEL__MAYBE_UNUSED)
{
#ifdef __x86_64__
    const impel_type *type = combine->type;
    if (level == 0 || combine->kind != IMPEL_VIEW_BUILTIN ||
        combine->as.builtin != IMPEL_BUILTIN_PLUS)
        return NULL;
    if (type->size < sizeof(uint32_t))
        return type_is_integer(type) && type->size == 1 ? segments_of_bytes : NULL;
    if (type->size == sizeof(uint32_t))
        return type_is_float(type) ? segments_F32 : segments_U32;
    return type_is_float(type) ? segments_F64 : segments_U64;
#else
    return NULL;
#endif
}
