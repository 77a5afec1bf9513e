// Which buffer holds the data of a radix sort. Each pass moves the data between the caller's
// arrays, called home, and a spare copy in scratch.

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
