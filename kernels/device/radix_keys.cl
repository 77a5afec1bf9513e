// Turns a key into an unsigned number with the same order, and that number into digits. The radix
// sorts and the radix select all use this.

#define KEY_BITS (8 * sizeof(bits_t))
#define SIGN_BIT ((bits_t)1 << (KEY_BITS - 1))
#define FLOAT_KEYS (INFINITE_KEY != 0)
#define INFINITE_BITS ((bits_t)INFINITE_KEY)
#define DIGITS (1 << DIGIT_BITS)

// A key that sorts last in every digit, for padding the last tile.
IMPEL_FN bits_t last_key(const params *p)
{
#if FLOAT_KEYS
    return p->flip ? SIGN_BIT | INFINITE_BITS : ~(bits_t)0;
#else
    return (bits_t)~p->flip;
#endif
}

// Which bits of a key one pass sorts by. It holds all that digit_of needs.
typedef struct {
    u32 shift;
    u32 mask;
    u32 flip;
    bits_t size_bits; // the mask of a float's magnitude
} digit_place;

IMPEL_FN digit_place place_of(const params *p, u32 pass)
{
    digit_place place;
    place.shift = (u32)p->begin_bit + pass * DIGIT_BITS;
    place.mask = (1U << min32(DIGIT_BITS, (u32)p->end_bit - place.shift)) - 1;
    place.flip = (u32)(p->flip >> place.shift);
    place.size_bits = (bits_t)~SIGN_BIT;
    return place;
}

// Maps a key to an unsigned number that, after an XOR with p->flip, has the order that the key
// should. Both zeros of a float map to one number, and NaNs to the greatest. The keys themselves
// are moved unchanged.
IMPEL_FN bits_t number_of(digit_place place, bits_t key)
{
#if FLOAT_KEYS
    const bits_t size = key & place.size_bits;
    if (size > INFINITE_BITS)
        key = ~(bits_t)0;
    else
        key = key != size ? INFINITE_BITS - size : INFINITE_BITS + size;
#endif
    return key;
}

IMPEL_FN u32 digit_of(digit_place place, bits_t key)
{
    return ((u32)(number_of(place, key) >> place.shift) ^ place.flip) & place.mask;
}
