// How both radix sorts see keys, and which of their two buffers holds the data.

#define KEY_BITS (8 * sizeof(bits_t))
#define SIGN_BIT ((bits_t)1 << (KEY_BITS - 1))
#define FLOAT_KEYS (INFINITE_KEY != 0)
#define INFINITE_BITS ((bits_t)INFINITE_KEY)
#define DIGITS (1 << DIGIT_BITS)

// A key whose every digit is the greatest, to pad the last tile with.
IMPEL_FN bits_t last_key(const params *p)
{
#if FLOAT_KEYS
    return p->flip ? SIGN_BIT | INFINITE_BITS : ~(bits_t)0;
#else
    return (bits_t)~p->flip;
#endif
}

// All that digit_of needs to know.
typedef struct {
    u32 shift;
    u32 mask;
    u32 flip;
    bits_t size_bits; // of a float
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

// An unsigned number that, once flipped, sorts as the key should. Keys themselves move unchanged.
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

// With MAPS_KEYS there is no array of keys. Each is worked out from its value when it is needed.
#if MAPS_KEYS
IMPEL_FN bits_t key_of(const params *p, value_t value)
{
    union {
        mapped_t number;
        bits_t bits;
    } key;
    key.number = mapped(p, value, value);
    return key.bits;
}
#endif

// Of the data in the caller's arrays.
IMPEL_FN bits_t key_at(const params *p, u64 i)
{
#if MAPS_KEYS
    return key_of(p, p->values[i]);
#else
    return p->keys[i];
#endif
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

// Brings the data home after an odd number of moves. The group takes blocks of GROUP * MOVED
// elements that start at `start` and are `groups` blocks apart, up to `length`.
#define MOVED (HAS_VALUES ? 4 : 8)
IMPEL_FN void move_home(const params *p, u64 start, u64 groups, u64 length)
{
    for (u64 first = start + impel_thread(); first < length; first += groups * GROUP * MOVED) {
        bits_t keys[MOVED];
        value_t values[MOVED];
        UNROLLED (item, MOVED) {
            const u64 i = min64(first + item * GROUP, length - 1);
            if (!MAPS_KEYS)
                keys[item] = p->spare_keys[i];
            if (HAS_VALUES)
                values[item] = p->spare_values[i];
        }
        UNROLLED (item, MOVED) {
            const u64 i = first + item * GROUP;
            if (i < length && !MAPS_KEYS)
                p->keys[i] = keys[item];
            if (i < length && HAS_VALUES)
                p->values[i] = values[item];
        }
    }
}

// All of it, by a launch of `groups` groups.
IMPEL_FN void move_all_home(const params *p, u64 groups)
{
    move_home(p, (u64)impel_group() * GROUP * MOVED, groups, length_of(p));
}
