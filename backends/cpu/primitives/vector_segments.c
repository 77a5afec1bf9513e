// In each of a few steps, a lane adds the total of the lane twice as far back, unless a segment has
// started since then. Only the last step, which adds the total before the vector, waits for that.
//
// An exclusive loop does the same with the initial value in place of each segment's last term, and
// writes the totals one place later.
#include "backends/cpu/primitives/vector_segments.h"

#include "backends/cpu/primitives/vector_copies.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

typedef struct segment_scan {
    uint64_t count;
    const bool *edges;
    const char *input;
    char *output;
    void *total;
    const void *initial; // of an exclusive loop
} segment_scan;

CPU_SPECIALIZED int32_t words_of(impel_kind kind)
{
    return kind == IMPEL_KIND_U32 || kind == IMPEL_KIND_F32 ? 1 : 2;
}

// Word i gets the one `distance` places before it. The first ones get word 0.
CPU_SPECIALIZED IMPEL__TARGET_1 __m256i earlier(__m256i words, int32_t distance)
{
    const __m256i places =
        _mm256_sub_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(distance));
    return _mm256_permutevar8x32_epi32(words, _mm256_max_epi32(places, _mm256_setzero_si256()));
}

CPU_SPECIALIZED IMPEL__TARGET_1 __m256i first_words(int32_t count)
{
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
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
CPU_SPECIALIZED IMPEL__TARGET_1 uint64_t scan_avx2(impel_kind kind, bool exclusive, segment_scan s)
{
    const int32_t words = words_of(kind);
    const uint64_t size = (uint64_t)words * sizeof(uint32_t);
    const uint64_t lanes = sizeof(__m256i) / size;
    const __m256i last = words == 1 ? _mm256_set1_epi32(7) : _mm256_set1_epi64x(0x700000006);
    __m256i before = cpu_vector_copies(size, s.total);
    const __m256i initials = exclusive ? cpu_vector_copies(size, s.initial) : before;
    uint64_t i = 0;
    for (; i + lanes <= s.count; i += lanes) {
        __m256i sums = _mm256_loadu_si256((const void *)(s.input + i * size));
        __m256i started =
            words == 1 ? _mm256_sub_epi32(
                             _mm256_setzero_si256(),
                             _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)(s.edges + i))))
                       : -_mm256_cvtepu8_epi64(_mm_loadu_si32(s.edges + i));
        if (exclusive)
            sums = _mm256_blendv_epi8(sums, initials, started);
#pragma GCC unroll 3
        for (int32_t distance = words; distance < 8; distance *= 2) {
            sums = add_unless(kind, earlier(sums, distance), sums, started | first_words(distance));
            started |= earlier(started, distance);
        }
        __m256i totals = add_unless(kind, before, sums, started);
        if (exclusive)
            totals = _mm256_blendv_epi8(earlier(totals, words), before, first_words(words));
        _mm256_storeu_si256((void *)(s.output + i * size), totals);
        before = add_unless(kind, before, _mm256_permutevar8x32_epi32(sums, last),
                            _mm256_permutevar8x32_epi32(started, last));
    }
    memcpy(s.total, &before, size);
    return i;
}

// Takes as many whole rows at a time as a vector holds. Which lanes add is then always the same,
// and no total is carried on. The lanes after those rows are written too, with the input's values,
// which is harmless in place as well.
CPU_SPECIALIZED IMPEL__TARGET_1 uint64_t scan_tiny_rows(impel_kind kind, uint64_t length,
                                                        uint64_t count, const char *input,
                                                        char *output)
{
    const int32_t words = words_of(kind);
    const uint64_t size = (uint64_t)words * sizeof(uint32_t);
    const uint64_t lanes = sizeof(__m256i) / size;
    const uint64_t taken = lanes - lanes % length;
    const int32_t row_words = (int32_t)length * words;
    int32_t places[8] = {0}; // of each word in its row
    for (int32_t word = 1; word < (int32_t)taken * words; word++)
        places[word] = places[word - 1] + 1 == row_words ? 0 : places[word - 1] + 1;
    const __m256i place = _mm256_loadu_si256((const void *)places);
    if (count < lanes)
        return 0;
    // Each vector is loaded before the one before it is stored, since the two may overlap.
    __m256i next = _mm256_loadu_si256((const void *)input);
    uint64_t i = 0;
    for (; i + taken + lanes <= count; i += taken) {
        __m256i sums = next;
        next = _mm256_loadu_si256((const void *)(input + (i + taken) * size));
#pragma GCC unroll 3
        for (int32_t distance = words; distance < 8; distance *= 2) {
            if (distance < row_words)
                sums = add_unless(kind, earlier(sums, distance), sums,
                                  _mm256_cmpgt_epi32(_mm256_set1_epi32(distance), place));
        }
        _mm256_storeu_si256((void *)(output + i * size), sums);
    }
    return i;
}

IMPEL__OPTIMIZED IMPEL__TARGET_1 static uint64_t
scan_tiny_rows_of(impel_kind kind, uint64_t length, uint64_t count, const char *input, char *output)
{
    switch (kind) {
    case IMPEL_KIND_I32:
    case IMPEL_KIND_U32:
        return scan_tiny_rows(IMPEL_KIND_U32, length, count, input, output);
    case IMPEL_KIND_I64:
    case IMPEL_KIND_U64:
        return scan_tiny_rows(IMPEL_KIND_U64, length, count, input, output);
    case IMPEL_KIND_F32:
        return scan_tiny_rows(IMPEL_KIND_F32, length, count, input, output);
    default:
        return scan_tiny_rows(IMPEL_KIND_F64, length, count, input, output);
    }
}

CPU_SPECIALIZED IMPEL__TARGET_1 __m128i narrow_copies_of(uint64_t size, const void *element)
{
    return _mm256_castsi256_si128(cpu_vector_copies(size, element));
}

CPU_SPECIALIZED IMPEL__TARGET_1 __m128i add_narrow(uint64_t size, __m128i a, __m128i b)
{
    return size == 1 ? _mm_add_epi8(a, b) : _mm_add_epi16(a, b);
}

// The same for integers of 1 or 2 bytes, in half a vector, since a shift cannot cross its middle.
CPU_SPECIALIZED IMPEL__TARGET_1 uint64_t scan_narrow(impel_kind kind, bool exclusive,
                                                     segment_scan s)
{
    const uint64_t size = kind == IMPEL_KIND_U8 ? 1 : 2;
    const uint64_t lanes = sizeof(__m128i) / size;
    const __m128i last = size == 1 ? _mm_set1_epi8(0x0f) : _mm_set1_epi16(0x0f0e);
    __m128i before = narrow_copies_of(size, s.total);
    const __m128i initials = exclusive ? narrow_copies_of(size, s.initial) : before;
    uint64_t i = 0;
    for (; i + lanes <= s.count; i += lanes) {
        __m128i sums = _mm_loadu_si128((const void *)(s.input + i * size));
        __m128i flags = size == 1 ? _mm_loadu_si128((const void *)(s.edges + i))
                                  : _mm_loadl_epi64((const void *)(s.edges + i));
        flags = size == 1 ? flags : _mm_unpacklo_epi8(flags, flags);
        __m128i started = _mm_sub_epi8(_mm_setzero_si128(), flags);
        if (exclusive)
            sums = _mm_blendv_epi8(sums, initials, started);
#define ADD_EARLIER(distance)                                                                 \
    sums = add_narrow(size, sums, _mm_andnot_si128(started, _mm_slli_si128(sums, distance))); \
    started |= _mm_slli_si128(started, distance)
        if (size == 1) {
            ADD_EARLIER(1);
        }
        ADD_EARLIER(2);
        ADD_EARLIER(4);
        ADD_EARLIER(8);
#undef ADD_EARLIER
        sums = add_narrow(size, sums, _mm_andnot_si128(started, before));
        const __m128i later =
            size == 1 ? _mm_alignr_epi8(sums, before, 15) : _mm_alignr_epi8(sums, before, 14);
        _mm_storeu_si128((void *)(s.output + i * size), exclusive ? later : sums);
        before = _mm_shuffle_epi8(sums, last);
    }
    memcpy(s.total, &before, size);
    return i;
}

CPU_SPECIALIZED CPU_TARGET_AVX512 __m512i wide_copies_of(int32_t words, const void *element)
{
    return words == 1 ? _mm512_broadcastd_epi32(_mm_loadu_si32(element))
                      : _mm512_broadcastq_epi64(_mm_loadl_epi64(element));
}

// `right`, with `left` added to it in the lanes that `adds` has.
CPU_SPECIALIZED CPU_TARGET_AVX512 __m512i add_where(impel_kind kind, __m512i left, __m512i right,
                                                    uint32_t adds)
{
    if (kind == IMPEL_KIND_U32)
        return _mm512_mask_add_epi32(right, (__mmask16)adds, left, right);
    if (kind == IMPEL_KIND_U64)
        return _mm512_mask_add_epi64(right, (__mmask8)adds, left, right);
    if (kind == IMPEL_KIND_F32)
        return (__m512i)_mm512_mask_add_ps((__m512)right, (__mmask16)adds, (__m512)left,
                                           (__m512)right);
    return (__m512i)_mm512_mask_add_pd((__m512d)right, (__mmask8)adds, (__m512d)left,
                                       (__m512d)right);
}

// The same as scan_avx2. Which lanes add is worked out in the bits of a number.
CPU_SPECIALIZED CPU_TARGET_AVX512 uint64_t scan_avx512(impel_kind kind, bool exclusive,
                                                       segment_scan s)
{
    const int32_t words = words_of(kind);
    const uint64_t size = (uint64_t)words * sizeof(uint32_t);
    const uint32_t lanes = (uint32_t)(sizeof(__m512i) / size);
    const __m512i places = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m512i last = words == 1 ? _mm512_set1_epi32(15) : _mm512_set1_epi64(0xf0000000e);
    __m512i before = wide_copies_of(words, s.total);
    const __m512i initials = exclusive ? wide_copies_of(words, s.initial) : before;
    uint64_t i = 0;
    for (; i + lanes <= s.count; i += lanes) {
        const __m128i flags = words == 1 ? _mm_loadu_si128((const void *)(s.edges + i))
                                         : _mm_loadl_epi64((const void *)(s.edges + i));
        const uint32_t starts = (uint32_t)_mm_movemask_epi8(_mm_slli_epi16(flags, 7));
        __m512i sums = _mm512_loadu_si512(s.input + i * size);
        if (exclusive)
            sums = words == 1 ? _mm512_mask_mov_epi32(sums, (__mmask16)starts, initials)
                              : _mm512_mask_mov_epi64(sums, (__mmask8)starts, initials);
        uint32_t adds = ~(starts | 1);
#pragma GCC unroll 4
        for (int32_t distance = 1; distance < (int32_t)lanes; distance *= 2) {
            const __m512i sources = _mm512_sub_epi32(places, _mm512_set1_epi32(distance * words));
            sums = add_where(kind, _mm512_permutexvar_epi32(sources, sums), sums, adds);
            adds &= adds << distance;
        }
        const uint32_t before_first_start = (starts - 1) & ~starts;
        __m512i totals = add_where(kind, before, sums, before_first_start);
        if (exclusive)
            totals = words == 1 ? _mm512_alignr_epi32(totals, before, 15)
                                : _mm512_alignr_epi64(totals, before, 7);
        _mm512_storeu_si512(s.output + i * size, totals);
        before = add_where(kind, before, _mm512_permutexvar_epi32(last, sums),
                           0 - (before_first_start >> lanes & 1));
    }
    memcpy(s.total, &before, size);
    return i;
}

// clang-format off
#define DEFINE_LOOP(name, exclusive, scan, TARGET, KIND, T) \
    IMPEL__OPTIMIZED TARGET static void name(const void *const *captures, uint64_t count, \
                                             const bool *edges, const void *input, void *output, \
                                             void *total) \
    { \
        const T *const initial = (exclusive) ? captures[0] : NULL; \
        uint64_t i = scan(IMPEL_KIND_##KIND, exclusive, \
                          (segment_scan){count, edges, input, output, total, initial}); \
        for (T *sum = total; i < count; i++) { \
            const T before = *sum; \
            const T next = ((const T *)input)[i]; \
            *sum = !edges[i] ? (T)(before + next) : (exclusive) ? *initial : next; \
            ((T *)output)[i] = (exclusive) ? before : *sum; \
        } \
    }
#define DEFINE_LOOPS(scan, TARGET, KIND, T) \
    DEFINE_LOOP(inclusive_##scan##_##KIND, false, scan, TARGET, KIND, T) \
    DEFINE_LOOP(exclusive_##scan##_##KIND, true, scan, TARGET, KIND, T) \
    static const cpu_segment_loops scan##_##KIND = {inclusive_##scan##_##KIND, \
                                                    exclusive_##scan##_##KIND};
// clang-format on
DEFINE_LOOPS(scan_narrow, IMPEL__TARGET_1, U8, uint8_t)
DEFINE_LOOPS(scan_narrow, IMPEL__TARGET_1, U16, uint16_t)
DEFINE_LOOPS(scan_avx2, IMPEL__TARGET_1, U32, uint32_t)
DEFINE_LOOPS(scan_avx2, IMPEL__TARGET_1, U64, uint64_t)
DEFINE_LOOPS(scan_avx2, IMPEL__TARGET_1, F32, float)
DEFINE_LOOPS(scan_avx2, IMPEL__TARGET_1, F64, double)
DEFINE_LOOPS(scan_avx512, CPU_TARGET_AVX512, U32, uint32_t)
DEFINE_LOOPS(scan_avx512, CPU_TARGET_AVX512, U64, uint64_t)
DEFINE_LOOPS(scan_avx512, CPU_TARGET_AVX512, F32, float)
DEFINE_LOOPS(scan_avx512, CPU_TARGET_AVX512, F64, double)

cpu_segment_loops cpu_vector_segments(const impel_type *type, bool has_avx512)
{
    static const cpu_segment_loops *const loops[2][2][2] = {
        {{&scan_avx2_U32, &scan_avx2_F32}, {&scan_avx2_U64, &scan_avx2_F64}},
        {{&scan_avx512_U32, &scan_avx512_F32}, {&scan_avx512_U64, &scan_avx512_F64}},
    };
    if (type->size < sizeof(uint32_t))
        return type->size == 1 ? scan_narrow_U8 : scan_narrow_U16;
    return *loops[has_avx512][type->size == sizeof(uint64_t)][type_is_float(type)];
}
#endif

uint64_t cpu_scan_tiny_rows(const impel_type *type IMPEL__MAYBE_UNUSED,
                            uint64_t length IMPEL__MAYBE_UNUSED, uint64_t count IMPEL__MAYBE_UNUSED,
                            const void *input IMPEL__MAYBE_UNUSED, void *output IMPEL__MAYBE_UNUSED)
{
#ifdef __x86_64__
    if (cpu_rows_are_tiny(type->size, length))
        return scan_tiny_rows_of(type->kind, length, count, input, output);
#endif
    return 0;
}
