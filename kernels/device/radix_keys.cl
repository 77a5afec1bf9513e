// How both radix sorts see keys, and which of their two buffers holds the data.

#define KEY_BITS (8 * sizeof(bits_t))
#define SIGN_BIT ((bits_t)1 << (KEY_BITS - 1))
#define INFINITE_BITS ((bits_t)(KEY_BITS == 32 ? 0x7f800000UL : 0x7ff0000000000000UL))
#define DIGITS (1 << DIGIT_BITS)

// An unsigned number that sorts as the key should. Keys themselves move unchanged.
IMPEL_FN bits_t ordered(const params *p, bits_t key)
{
#if FLOAT_KEYS
    const bits_t size = key & ~SIGN_BIT;
    if (size > INFINITE_BITS)
        key = ~(bits_t)0;
    else
        key = key & SIGN_BIT ? INFINITE_BITS - size : INFINITE_BITS + size;
#endif
    return key ^ (bits_t)p->flip;
}

// A key whose every digit is the greatest, to pad the last tile with.
IMPEL_FN bits_t last_key(const params *p)
{
#if FLOAT_KEYS
    return p->flip ? SIGN_BIT | INFINITE_BITS : ~(bits_t)0;
#else
    return (bits_t)~p->flip;
#endif
}

typedef struct {
    u32 shift;
    u32 mask;
} digit_place;

IMPEL_FN digit_place place_of(const params *p, u32 pass)
{
    digit_place place;
    place.shift = (u32)p->begin_bit + pass * DIGIT_BITS;
    place.mask = (1U << min32(DIGIT_BITS, (u32)p->end_bit - place.shift)) - 1;
    return place;
}

IMPEL_FN u32 digit_of(const params *p, digit_place place, bits_t key)
{
    return (u32)(ordered(p, key) >> place.shift) & place.mask;
}

typedef struct {
    IMPEL_GLOBAL bits_t *keys;
    IMPEL_GLOBAL value_t *values;
} buffers;

// Where the data is after it has moved so many times.
IMPEL_FN buffers buffers_after(const params *p, u32 moves)
{
    buffers at;
    at.keys = moves % 2 == 0 ? p->keys : p->spare_keys;
    at.values = moves % 2 == 0 ? p->values : p->spare_values;
    return at;
}

// Brings the data home after an odd number of moves. The launch has p->sweepers groups.
IMPEL_FN void move_home(const params *p)
{
    const u64 length = length_of(p);
    for (u64 first = (u64)impel_group() * TILE; first < length; first += p->sweepers * TILE) {
        bits_t keys[ITEMS];
        value_t values[ITEMS];
        UNROLLED (item, ITEMS) {
            const u64 i = min64(first + item * GROUP + impel_thread(), length - 1);
            keys[item] = p->spare_keys[i];
            if (HAS_VALUES)
                values[item] = p->spare_values[i];
        }
        UNROLLED (item, ITEMS) {
            const u64 i = first + item * GROUP + impel_thread();
            if (i < length)
                p->keys[i] = keys[item];
            if (i < length && HAS_VALUES)
                p->values[i] = values[item];
        }
    }
}
