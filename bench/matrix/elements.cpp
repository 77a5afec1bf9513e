// One definition for each element type. To add a type, define it here and in peer_types.h, and name
// it in the lists of that file and of grid.cpp.
#include "elements.h"

#include "../stir.h"

#include <stdexcept>

#define ITSELF(element) (element)
#define KEY_FIELD(element) (element).key

// Defines the Element `name`, of type T. KEY gives an element's key, of type K.
#define ELEMENT(name, T, K, KEY, drawn_bits, SUM, ...)                                           \
    IMPEL_MAP(name##_from_draw, T, (uint64_t, draw), __VA_ARGS__);                               \
    IMPEL_MAP(name##_key, K, (T, x), { return KEY(x); });                                        \
    IMPEL_COMBINE(name##_plus, T, {SUM(T)});                                                     \
    IMPEL_COMPARE(name##_less, T, { return KEY(a) < KEY(b); });                                  \
    IMPEL_MAP(name##_affine, T, (T, x), {                                                        \
        T y = x;                                                                                 \
        KEY(y) = (K)(3 * KEY(y) + 1);                                                            \
        return y;                                                                                \
    });                                                                                          \
    IMPEL_MAP(name##_three_rounds, T, (T, x), {                                                  \
        T y = x;                                                                                 \
        for (uint32_t i = 0; i < 3; i++)                                                         \
            KEY(y) = (K)(3 * KEY(y) + 1);                                                        \
        return y;                                                                                \
    });                                                                                          \
    IMPEL_PREDICATE(name##_below, (T, x), IMPEL_CAPTURE(K, limit), { return KEY(x) < limit; });  \
    IMPEL_PREDICATE(name##_not_below, (T, x), IMPEL_CAPTURE(K, limit),                           \
                    { return !(KEY(x) < limit); });                                              \
    static const Element name = {                                                                \
        #name,                                                                                   \
        IMPEL_TYPE(T),                                                                           \
        drawn_bits,                                                                              \
        name##_from_draw,                                                                        \
        name##_key,                                                                              \
        name##_plus,                                                                             \
        name##_less,                                                                             \
        name##_affine,                                                                           \
        name##_three_rounds,                                                                     \
        [](const void *pivot) { return name##_below(KEY(*static_cast<const T *>(pivot))); },     \
        [](const void *pivot) { return name##_not_below(KEY(*static_cast<const T *>(pivot))); }, \
    }

#define NUMBER_SUM(T) return (T)(a + b);
#define NUMBER(name, T, value) \
    ELEMENT(name, T, T, ITSELF, 8 * sizeof(T), NUMBER_SUM, { return (T)(value); })

// Moves a draw to the signed range, in order.
#define CENTRED(draw) ((int64_t)((draw) ^ 0x8000000000000000))

NUMBER(u8, uint8_t, draw >> 56);
NUMBER(i16, int16_t, CENTRED(draw) >> 48);
NUMBER(u32, uint32_t, draw >> 32);
NUMBER(u64, uint64_t, draw);
NUMBER(f32, float, (float)(int32_t)(CENTRED(draw) >> 32) / 1024);
NUMBER(f64, double, (double)CENTRED(draw) / 1024);

// Halves are only ever given the built-in operators.
#define HALF(name)                                                                                 \
    IMPEL_MAP(name##_from_draw, impel_##name, (uint64_t, draw),                                    \
              { return impel_f32_to_##name((float)(int32_t)(CENTRED(draw) >> 32) / (1 << 20)); }); \
    static const Element name = {#name,       IMPEL_TYPE(impel_##name),                            \
                                 16,          name##_from_draw,                                    \
                                 no_operator, no_operator,                                         \
                                 no_operator, no_operator,                                         \
                                 no_operator, nullptr,                                             \
                                 nullptr}

static const impel_op no_operator{};
HALF(f16);
HALF(bf16);

// The structs are named for their bytes.
IMPEL_STRUCT(bytes8, (uint32_t, key), (uint32_t, second));
IMPEL_STRUCT(bytes12, (uint32_t, key), (uint32_t, second), (uint32_t, third));
IMPEL_STRUCT(bytes16, (uint64_t, key), (uint64_t, second));
IMPEL_STRUCT(bytes32, (uint64_t, key), (uint64_t, second), (uint64_t, third), (uint64_t, fourth));

#define RETURN_STRUCT(T, ...)     \
    const T made = {__VA_ARGS__}; \
    return made;
#define SUM_OF_2(T) RETURN_STRUCT(T, a.key + b.key, a.second + b.second)
#define SUM_OF_3(T) RETURN_STRUCT(T, a.key + b.key, a.second + b.second, a.third + b.third)
#define SUM_OF_4(T) \
    RETURN_STRUCT(T, a.key + b.key, a.second + b.second, a.third + b.third, a.fourth + b.fourth)

// s8 is a compound key, and is only ever ordered by both of its fields.
ELEMENT(s8, bytes8, uint32_t, KEY_FIELD, 64, SUM_OF_2,
        {RETURN_STRUCT(bytes8, (uint32_t)(draw >> 32), (uint32_t)draw)});
ELEMENT(s12, bytes12, uint32_t, KEY_FIELD, 32, SUM_OF_3, {
    const uint64_t rest = stir(draw >> 32);
    RETURN_STRUCT(bytes12, (uint32_t)(draw >> 32), (uint32_t)(rest >> 32), (uint32_t)rest)
});
ELEMENT(s16, bytes16, uint64_t, KEY_FIELD, 64, SUM_OF_2,
        {RETURN_STRUCT(bytes16, draw, stir(draw))});
ELEMENT(s32, bytes32, uint64_t, KEY_FIELD, 64, SUM_OF_4,
        {RETURN_STRUCT(bytes32, draw, stir(draw), stir(draw + 1), stir(draw + 2))});

const Element &element_named(const std::string &name)
{
    for (const Element *element :
         {&u8, &i16, &u32, &u64, &f16, &bf16, &f32, &f64, &s8, &s12, &s16, &s32})
        if (name == element->name)
            return *element;
    throw std::runtime_error("no element type is named " + name);
}
