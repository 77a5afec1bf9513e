// Element moves, each with a version for every common size.
#include "backends/cpu/evaluation/moves.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    FIRST_FILL_BYTES = 256,
    MAX_FILL_BYTES = 2048,
};

CPU_SPECIALIZED void copy_pitched(uint32_t size, uint64_t count, char *to, uint64_t to_pitch,
                                  const char *from, uint64_t from_pitch)
{
#pragma GCC unroll 4
    for (uint64_t i = 0; i < count; i++)
        memcpy(to + (int64_t)(i * to_pitch), from + (int64_t)(i * from_pitch), size);
}

// With constant pitches, these loops vectorise.
CPU_SPECIALIZED void pack(uint32_t size, uint64_t count, char *to, const char *from, uint64_t pitch)
{
    uint64_t held; // a local copy, so that the compiler need not load it again after each store
    if (pitch == 2 * (uint64_t)size)
        copy_pitched(size, count, to, size, from, 2 * (uint64_t)size);
    else if (pitch == 0 - (uint64_t)size)
        copy_pitched(size, count, to, size, from, 0 - (uint64_t)size);
    else if (pitch == 0 && count > 0)
        copy_pitched(size, count, to, size, memcpy(&held, from, size), 0);
    else
        copy_pitched(size, count, to, size, from, pitch);
}

IMPEL__OPTIMIZED void cpu_copy_pitched(uint32_t size, uint64_t count, void *to, uint64_t to_pitch,
                                       const void *from, uint64_t from_pitch)
{
    if (to_pitch == size && from_pitch == size)
        memmove(to, from, count * size);
    else if (to_pitch == size && size == 1)
        pack(1, count, to, from, from_pitch);
    else if (to_pitch == size && size == 2)
        pack(2, count, to, from, from_pitch);
    else if (to_pitch == size && size == 4)
        pack(4, count, to, from, from_pitch);
    else if (to_pitch == size && size == 8)
        pack(8, count, to, from, from_pitch);
    else
        CPU_BY_SIZE(copy_pitched, size, count, to, to_pitch, from, from_pitch);
}

void cpu_fill(uint32_t size, uint64_t count, void *to, const void *element)
{
    if (size == 1) {
        memset(to, *(const uint8_t *)element, count);
        return;
    }
    // After the first few, each copy doubles what is there, while that stays in the nearest cache.
    uint64_t done = min_u64(count, divide_up(FIRST_FILL_BYTES, size));
    cpu_copy_pitched(size, done, to, size, element, 0);
    for (uint64_t piece = done; done < count;
         piece = done * size <= MAX_FILL_BYTES ? done : piece) {
        const uint64_t copied = min_u64(piece, count - done);
        memcpy((char *)to + done * size, to, copied * size);
        done += copied;
    }
}

CPU_SPECIALIZED void interleave(uint32_t size, uint64_t count, char *restrict to, const char *first,
                                const char *second)
{
    for (uint64_t i = 0; i < count; i++) {
        memcpy(to + 2 * i * size, first + i * size, size);
        memcpy(to + (2 * i + 1) * size, second + i * size, size);
    }
}

IMPEL__OPTIMIZED void cpu_interleave(uint32_t size, uint64_t count, void *to, const void *first,
                                     const void *second)
{
    CPU_BY_SIZE(interleave, size, count, to, first, second);
}

CPU_SPECIALIZED void gather(uint32_t size, uint64_t count, char *to, const char *from,
                            uint64_t from_pitch, const uint64_t *indices)
{
#pragma GCC unroll 4
    for (uint64_t i = 0; i < count; i++)
        memcpy(to + i * size, from + indices[i] * from_pitch, size);
}

void cpu_gather(uint32_t size, uint64_t count, void *to, const void *from, uint64_t from_pitch,
                const uint64_t *indices)
{
    CPU_BY_SIZE(gather, size, count, to, from, from_pitch, indices);
}

CPU_SPECIALIZED void scatter(uint32_t size, uint64_t count, char *to, uint64_t to_pitch,
                             const uint64_t *indices, const char *from)
{
#pragma GCC unroll 4
    for (uint64_t i = 0; i < count; i++)
        cpu_move_element(size, to + indices[i] * to_pitch, from + i * size);
}

void cpu_scatter(uint32_t size, uint64_t count, void *to, uint64_t to_pitch,
                 const uint64_t *indices, const void *from)
{
    CPU_BY_SIZE(scatter, size, count, to, to_pitch, indices, from);
}

CPU_SPECIALIZED bool gather_checked(uint32_t size, uint64_t count, char *to, cpu_indexed from)
{
    bool are_valid = true;
#pragma GCC unroll 4
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t index = from.indices[i];
        if (__builtin_expect(index < from.length, true)) {
            memcpy(to + i * size, from.elements + index * size, size);
        } else {
            memset(to + i * size, 0, size);
            are_valid = false;
        }
    }
    return are_valid;
}

bool cpu_gather_checked(uint32_t size, uint64_t count, void *to, cpu_indexed from)
{
    return CPU_BY_SIZE(gather_checked, size, count, to, from);
}

CPU_SPECIALIZED bool scatter_checked(uint32_t size, uint64_t count, cpu_indexed to,
                                     const char *from)
{
    bool are_valid = true;
#pragma GCC unroll 4
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t index = to.indices[i];
        if (__builtin_expect(index < to.length, true))
            cpu_move_element(size, to.elements + index * size, from + i * size);
        else
            are_valid = false;
    }
    return are_valid;
}

bool cpu_scatter_checked(uint32_t size, uint64_t count, cpu_indexed to, const void *from)
{
    return CPU_BY_SIZE(scatter_checked, size, count, to, from);
}

CPU_SPECIALIZED void weave(uint32_t size, uint64_t count, char *to, const char *first,
                           const char *second, const bool *from_second)
{
    // Each side is found from the count taken of one, which is the only chain between elements.
    uint64_t seconds = 0;
#pragma GCC unroll 4
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t take = from_second[i];
        memcpy(to + i * size,
               IMPEL__PICK(char, take, second + seconds * size, first + (i - seconds) * size),
               size);
        seconds += take;
    }
}

void cpu_weave(uint32_t size, uint64_t count, void *to, const void *first, const void *second,
               const bool *from_second)
{
    CPU_BY_SIZE(weave, size, count, to, first, second, from_second);
}

void cpu_stream(void *to, const void *from, uint64_t bytes)
{
    uint64_t done = 0;
#ifdef __SSE2__
    done = min_u64(bytes, -(uintptr_t)to % CPU_LINE_BYTES);
    if (done > 0)
        memcpy(to, from, done);
    for (const uint64_t end = bytes - (bytes - done) % CPU_LINE_BYTES; done < end;
         done += sizeof(__m128i))
        _mm_stream_si128((void *)((char *)to + done),
                         _mm_loadu_si128((const void *)((const char *)from + done)));
#endif
    if (done < bytes)
        memcpy((char *)to + done, (const char *)from + done, bytes - done);
}

void cpu_stream_fence(void)
{
#ifdef __SSE2__
    _mm_sfence();
#endif
}
