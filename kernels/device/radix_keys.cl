// What all the radix sorts share: how to get a digit from a key, and which buffer holds the data.
// Each pass moves the data between the caller's arrays, called home, and a spare copy in scratch.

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

// With MAPS_KEYS there is no array of keys. Each key is computed from its value when it is needed.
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

// Key i of the caller's arrays, not of the spare copy.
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

// The buffers that hold the data after `moves` passes have moved it.
IMPEL_FN buffers buffers_after(const params *p, u32 moves)
{
    buffers at;
    at.keys = moves % 2 == 0 ? p->keys : p->spare_keys;
    at.values = moves % 2 == 0 ? p->values : p->spare_values;
    return at;
}

// Copies the data from the spare buffers back to the caller's arrays, as is needed after an odd
// number of moves. The group copies blocks of GROUP * MOVED elements. They begin at `start`, are
// `groups` blocks apart, and end at `length`.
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

// Copies the whole input back, in a launch of `groups` groups.
IMPEL_FN void move_all_home(const params *p, u64 groups)
{
    move_home(p, (u64)impel_group() * GROUP * MOVED, groups, length_of(p));
}
