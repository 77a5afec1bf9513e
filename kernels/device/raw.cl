// What the generated code uses to keep a struct as 32-bit words. generator/raw.h says why. Every
// `at` and `size` here counts bytes, and is a constant once the code is inlined and unrolled.

IMPEL_FN u8 hide_byte(u32 byte)
{
#ifdef impel_hide
    u32 unused = 0;
    impel_hide(byte, unused);
#endif
    return (u8)byte;
}

// Returns up to four bytes, in the low part of the result. The rest of the result means nothing.
IMPEL_FN u32 get_bits(const u32 *words, u32 at, u32 size)
{
    const u32 low = words[at / 4] >> at % 4 * 8;
    return at % 4 + size > 4 ? low | words[at / 4 + 1] << (4 - at % 4) * 8 : low;
}

// Adds up to four bytes to words in which they are still zero.
IMPEL_FN void put_bits(u32 *words, u32 at, u32 size, u32 bits)
{
    words[at / 4] |= bits << at % 4 * 8;
    if (at % 4 + size > 4)
        words[at / 4 + 1] |= bits >> (4 - at % 4) * 8;
}

// clang-format off

#define KEEP_AS_STRUCT(T) \
    typedef T T##_raw; \
    IMPEL_FN T T##_from_raw(T raw) { return raw; } \
    IMPEL_FN T T##_to_raw(T value) { return value; }

// These declare `words` for a T, and hide them in pairs. If a T has an odd number, the last is
// paired with the one before it, and the array has a spare word.
#define EMPTY_WORDS(T) \
    u32 words[2 * WORD_COUNT(T, u64)]; \
    UNROLLED (i, 2 * WORD_COUNT(T, u64)) \
        words[i] = 0;
#define HIDE_WORDS(T) \
    UNROLLED (i, WORD_COUNT(T, u64)) { \
        u32 partner = words[i > 0 && 2 * i + 1 == WORD_COUNT(T, u32) ? 2 * i - 1 : 2 * i + 1]; \
        impel_hide(words[2 * i], partner); \
        words[2 * i + 1] = partner; \
    }

// These move one member, of type T, out of `words` or into them. W is the unsigned integer of T's
// size. A member of one byte is copied as a u8, so that a bool keeps whatever byte it holds.
#define GET_BYTE(member, at) *(u8 *)&member = (u8)get_bits(words, at, 1);
#define PUT_BYTE(member, at) put_bits(words, at, 1, *(const u8 *)&member);
#define GET_STRUCT(T, member, at) member = T##_get(words, at);
#define PUT_STRUCT(T, member, at) T##_put(words, at, member);
#define GET_NUMBER(T, W, member, at) { \
        const u64 high = sizeof(T) > 4 ? get_bits(words, at + 4, 4) : 0; \
        WORDS_OF(T, W) bits; \
        bits.words[0] = (W)(high << 32 | get_bits(words, at, min32(sizeof(T), 4))); \
        member = bits.value; \
    }
#define PUT_NUMBER(T, W, member, at) { \
        WORDS_OF(T, W) bits; \
        bits.value = member; \
        put_bits(words, at, min32(sizeof(T), 4), (u32)bits.words[0]); \
        if (sizeof(T) > 4) \
            put_bits(words, at + 4, 4, (u32)((u64)bits.words[0] >> 32)); \
    }
// clang-format on
