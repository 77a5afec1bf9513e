// Struct elements. Their operators do not commute, and their orders ignore part of each element,
// so swapped operands and unstable sorts show.
#include "element.h"

// The function x -> scale * x + shift. With an odd scale, no element is ever forgotten.
IMPEL_STRUCT(affine, (uint32_t, scale), (uint32_t, shift));
IMPEL_STRUCT(pair, (uint8_t, major), (int64_t, minor));
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding is what it tests
IMPEL_STRUCT(padded, (uint8_t, tag), (affine, step), (uint16_t, codes, 3), (uint64_t, weight),
             (bool, flag));
IMPEL_STRUCT(bulky, (affine, step), (uint32_t, words, 33));
// Sixteen bytes, which a GPU's compiler may merge into one load.
IMPEL_STRUCT(bytes, (int8_t, items, 16));

IMPEL_FUNCTION(affine, affine_chained, (affine a, affine b), {
    affine both = {a.scale * b.scale, a.shift * b.scale + b.shift};
    return both;
});
IMPEL_FUNCTION(affine, affine_moved, (affine x, uint32_t amount), {
    x.shift += amount;
    return x;
});
IMPEL_FUNCTION(uint32_t, affine_rank, (affine x), { return x.scale; });

IMPEL_FUNCTION(padded, padded_chained, (padded a, padded b), {
    a.step = affine_chained(a.step, b.step);
    a.codes[1] ^= b.codes[1];
    a.codes[2] = b.codes[2];
    a.weight += b.weight;
    a.flag = a.flag != b.flag;
    return a;
});
IMPEL_FUNCTION(padded, padded_moved, (padded x, uint32_t amount), {
    x.codes[x.tag % 3] = (uint16_t)amount;
    return x;
});
IMPEL_FUNCTION(uint32_t, padded_rank, (padded x), { return x.step.scale; });

IMPEL_FUNCTION(bulky, bulky_chained, (bulky a, bulky b), {
    a.step = affine_chained(a.step, b.step);
    for (uint32_t i = 0; i < 33; i++)
        a.words[i] += b.words[i];
    return a;
});
IMPEL_FUNCTION(bulky, bulky_moved, (bulky x, uint32_t amount), {
    x.words[32] ^= amount;
    return x;
});
IMPEL_FUNCTION(uint32_t, bulky_rank, (bulky x), { return x.step.scale; });

// These compare 8-bit sums, so their results are wrong if a compiler leaves out the wrap-around.
IMPEL_FUNCTION(bytes, bytes_chained, (bytes a, bytes b), {
    for (uint32_t i = 0; i < 16; i++) {
        if ((int8_t)(b.items[i] + 3) < (int8_t)(a.items[i] + 3))
            a.items[i] = b.items[i];
    }
    return a;
});
IMPEL_FUNCTION(bytes, bytes_moved, (bytes x, uint32_t amount), {
    for (uint32_t i = 0; i < 16; i++)
        x.items[i] = (int8_t)((int8_t)(x.items[i] + 7) < (int8_t)amount ? x.items[i] : 1);
    return x;
});
IMPEL_FUNCTION(int8_t, bytes_rank, (bytes x), { return (int8_t)(x.items[0] + 5); });

// Types as a program might have them already.
typedef uint32_t code;
typedef enum shade {
    SHADE_LIGHT,
    SHADE_DARK = 7,
} shade;
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the gaps are what it tests
typedef struct adopted {
    shade tone;
    _Alignas(32) affine step;
    code grid[2][3];
    const void *owner;
} adopted;
typedef struct __attribute__((packed)) packed {
    uint8_t major;
    int64_t minor;
    uint16_t last;
} packed;
// In an array, `time` is only aligned to 2 bytes. A compiler that loads it whole crashes.
typedef struct __attribute__((packed)) stamped {
    int64_t time;
    int16_t source;
} stamped;

IMPEL_ADOPT(code);
IMPEL_ADOPT_ENUM(shade, SHADE_LIGHT, SHADE_DARK);
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
IMPEL_ADOPT_STRUCT(adopted, (shade, tone), (affine, step), (code, grid, 2, 3), (void, owner));
IMPEL_ADOPT_STRUCT(packed, (uint8_t, major), (int64_t, minor), (uint16_t, last));
IMPEL_ADOPT_STRUCT(stamped, (int64_t, time), (int16_t, source));

IMPEL_FUNCTION(adopted, adopted_chained, (adopted a, adopted b), {
    a.tone = a.tone == b.tone ? SHADE_LIGHT : SHADE_DARK;
    a.step = affine_chained(a.step, b.step);
    a.grid[1][0] += b.grid[1][0];
    a.grid[0][2] = b.grid[0][2];
    return a;
});
IMPEL_FUNCTION(adopted, adopted_moved, (adopted x, code amount), {
    x.grid[x.tone == SHADE_DARK][1] = amount;
    return x;
});
IMPEL_FUNCTION(uint32_t, adopted_rank, (adopted x), { return x.step.scale; });

enum {
    AMOUNT = 12345
};

// The operators of T, and their serial twins, from its three functions above.
#define STRUCT_OPERATORS(T)                                                    \
    IMPEL_MAP(T##_map, T, (T, x), IMPEL_CAPTURE(uint32_t, amount),             \
              { return T##_moved(x, amount); });                               \
    IMPEL_COMBINE(T##_combine, T, { return T##_chained(a, b); });              \
    IMPEL_COMPARE(T##_less, T, { return T##_rank(a) < T##_rank(b); });         \
    IMPEL_COMPARE(T##_equal, T, { return T##_rank(a) == T##_rank(b); });       \
    IMPEL_PREDICATE(T##_predicate, (T, x), IMPEL_CAPTURE(uint32_t, variant),   \
                    { return (T##_rank(x) >> variant & 2) != 0; });            \
    static void T##_serial_map(const void *a, const void *b, void *result)     \
    {                                                                          \
        (void)b;                                                               \
        *(T *)result = T##_moved(*(const T *)a, AMOUNT);                       \
    }                                                                          \
    static void T##_serial_combine(const void *a, const void *b, void *result) \
    {                                                                          \
        *(T *)result = T##_chained(*(const T *)a, *(const T *)b);              \
    }                                                                          \
    static bool T##_serial_less(const void *a, const void *b)                  \
    {                                                                          \
        return T##_rank(*(const T *)a) < T##_rank(*(const T *)b);              \
    }                                                                          \
    static bool T##_serial_equal(const void *a, const void *b)                 \
    {                                                                          \
        return T##_rank(*(const T *)a) == T##_rank(*(const T *)b);             \
    }                                                                          \
    static bool T##_holds(const void *x, uint32_t variant)                     \
    {                                                                          \
        return (T##_rank(*(const T *)x) >> variant & 2) != 0;                  \
    }                                                                          \
    static impel_status T##_operators(operators *ops)                          \
    {                                                                          \
        ops->map = (operation){T##_map(AMOUNT), .serial = T##_serial_map};     \
        ops->combine = (operation){T##_combine, .serial = T##_serial_combine}; \
        ops->binary = ops->combine;                                            \
        ops->less = (relation){T##_less, .serial = T##_serial_less};           \
        ops->equal = (relation){T##_equal, .serial = T##_serial_equal};        \
        return IMPEL_OK;                                                       \
    }

// For a T that uses the built-in operators: a predicate on a bit of `field`, and its serial twin.
#define FIELD_PREDICATE(T, field)                                            \
    IMPEL_PREDICATE(T##_predicate, (T, x), IMPEL_CAPTURE(uint32_t, variant), \
                    { return ((uint64_t)x.field >> variant & 1) != 0; });    \
    static bool T##_holds(const void *x, uint32_t variant)                   \
    {                                                                        \
        return ((uint64_t)((const T *)x)->field >> variant & 1) != 0;        \
    }

// clang-format off
STRUCT_OPERATORS(affine)
STRUCT_OPERATORS(padded)
STRUCT_OPERATORS(bulky)
STRUCT_OPERATORS(bytes)
STRUCT_OPERATORS(adopted)
FIELD_PREDICATE(pair, minor)
FIELD_PREDICATE(packed, minor)
FIELD_PREDICATE(stamped, time)
// clang-format on

static affine affine_from(uint64_t key, uint64_t noise)
{
    return (affine){(uint32_t)key | 1, (uint32_t)noise};
}

static void make_affine(const impel_type *type, uint64_t key, uint64_t noise, void *out)
{
    (void)type;
    *(affine *)out = affine_from(key, noise);
}

static void make_padded(const impel_type *type, uint64_t key, uint64_t noise, void *out)
{
    (void)type;
    *(padded *)out = (padded){
        .tag = (uint8_t)(noise >> 8),
        .step = affine_from(key, noise),
        .codes = {(uint16_t)(noise >> 16), (uint16_t)(noise >> 32), (uint16_t)(noise >> 48)},
        .weight = scramble(noise),
        .flag = noise >> 63 != 0,
    };
}

static void make_bulky(const impel_type *type, uint64_t key, uint64_t noise, void *out)
{
    (void)type;
    bulky *made = out;
    made->step = affine_from(key, noise);
    for (uint32_t i = 0; i < COUNT_OF(made->words); i++)
        made->words[i] = (uint32_t)(noise >> i);
}

static void make_bytes(const impel_type *type, uint64_t key, uint64_t noise, void *out)
{
    (void)type;
    bytes *made = out;
    for (uint32_t i = 0; i < COUNT_OF(made->items); i++)
        made->items[i] = (int8_t)(i == 0 ? key : scramble(noise + i));
}

static void make_adopted(const impel_type *type, uint64_t key, uint64_t noise, void *out)
{
    (void)type;
    const code low = (code)noise;
    const code high = (code)(noise >> 32);
    *(adopted *)out = (adopted){low % 2 ? SHADE_DARK : SHADE_LIGHT,
                                affine_from(key, noise),
                                {{low, high, low ^ high}, {~low, ~high, low + high}},
                                (const void *)(uintptr_t)scramble(noise)};
}

static void make_packed(const impel_type *type, uint64_t key, uint64_t noise, void *out)
{
    (void)type;
    (void)noise;
    *(packed *)out =
        (packed){(uint8_t)(scramble(key) % 5 * 60), (int64_t)key, (uint16_t)(key >> 7)};
}

static void make_stamped(const impel_type *type, uint64_t key, uint64_t noise, void *out)
{
    (void)type;
    (void)noise;
    *(stamped *)out = (stamped){(int64_t)key / 4, (int16_t)key};
}

static void make_pair(const impel_type *type, uint64_t key, uint64_t noise, void *out)
{
    (void)type;
    (void)noise;
    *(pair *)out = (pair){(uint8_t)(scramble(key) % 5 * 60), (int64_t)key};
}

IMPEL_MAP(short_key, int16_t, (affine, x), { return (int16_t)((int32_t)(x.scale >> 16) - 32768); });

static bool short_key_is_greater(const void *a, const void *b)
{
    return ((const affine *)a)->scale >> 16 > ((const affine *)b)->scale >> 16;
}

static impel_status order_by_short_key(operators *ops)
{
    IMPEL_TRY(affine_operators(ops));
    ops->less = (relation){impel_by(short_key, IMPEL_GREATER), .serial = short_key_is_greater};
    return IMPEL_OK;
}

#define STRUCT(T, Payload, Index)                                                      \
    .type = IMPEL_TYPE(T), .payload = IMPEL_TYPE(Payload), .index = IMPEL_TYPE(Index), \
    .make = make_##T, .predicate = T##_predicate, .holds = T##_holds

const element struct_elements[] = {
    {"affine", STRUCT(affine, uint32_t, uint32_t), .customize = affine_operators},
    {"extracted", STRUCT(affine, uint32_t, uint64_t), .customize = order_by_short_key},
    {"pair", STRUCT(pair, affine, uint64_t)},
    {"padded", STRUCT(padded, pair, int64_t), .customize = padded_operators},
    {"packed", STRUCT(packed, packed, uint32_t)},
    {"stamped", STRUCT(stamped, stamped, uint64_t)},
    {"bytes", STRUCT(bytes, bytes, uint32_t), .customize = bytes_operators},
    {"adopted", STRUCT(adopted, adopted, uint32_t), .customize = adopted_operators},
    {"bulky", STRUCT(bulky, bulky, uint32_t), .customize = bulky_operators},
    {0},
};
