// What the IMPEL_ADOPT macros expand to. Nothing here is for direct use.
#ifndef IMPEL_DETAIL_ADOPT_H
#define IMPEL_DETAIL_ADOPT_H

#include "types.h"

// clang-format off

// IMPEL__KIND_OF(T) is a constant: the kind of a number type or an enum, or else 0.
#ifdef __cplusplus
extern "C++" {
namespace impel_detail {
template <class A, class B> struct same { static const bool value = false; };
template <class T> struct same<T, T> { static const bool value = true; };
template <class T> struct same<T, const T> { static const bool value = true; };

template <class T, bool is_enum = __is_enum(T)> struct kind_of { static const int value = 0; };
#define IMPEL__KIND_TRAIT(T, described) \
    template <> struct kind_of<T, false> { static const int value = impel__kind_##described; };
IMPEL__PLAIN_NUMBERS(IMPEL__KIND_TRAIT)
// C++ computes with most enums as `int`, whatever type holds them.
template <class T> char promotes_to_int(T, ...);
template <class T> auto promotes_to_int(T x, int) -> char (&)[1 + same<decltype(+x), int>::value];
template <class T> struct kind_of<T, true> {
    static const int value = sizeof(T) == sizeof(int) && sizeof(promotes_to_int(T(), 0)) > 1
                                 ? int(IMPEL_KIND_I32)
                                 : kind_of<__underlying_type(T)>::value;
};
} // namespace impel_detail
}
#define IMPEL__KIND_OF(T) impel_detail::kind_of<T>::value
#define IMPEL__HAS_TYPE(member, ...) impel_detail::same<__VA_ARGS__, __typeof__(member)>::value
#define IMPEL__START_ARRAY(name, first) {}
#else
#define IMPEL__ASSOCIATE_KIND(T, described) , T: impel__kind_##described
#define IMPEL__KIND_OF(T) _Generic(*(T *)0 IMPEL__PLAIN_NUMBERS(IMPEL__ASSOCIATE_KIND), default: 0)
#define IMPEL__HAS_TYPE(member, ...) __builtin_types_compatible_p(__typeof__(member), __VA_ARGS__)
#define IMPEL__START_ARRAY(name, first) {first = impel__given->name first}
#endif

#define IMPEL__ADOPT(T) IMPEL__SECOND(~ IMPEL__CHECK_TYPEDEF(T), IMPEL__ADOPT_)(T, ~)
#define IMPEL__ADOPT_(T, ...) \
    IMPEL__STATIC_ASSERT(IMPEL__KIND_OF(T) != 0, \
                         #T " is neither a number nor an enum; use IMPEL_ADOPT_STRUCT"); \
    static const impel_type IMPEL__DESCRIPTION(T)[1] = {{ \
        sizeof(impel_type), (impel_kind)IMPEL__KIND_OF(T), sizeof(T), sizeof(T), #T, IMPEL__NULL, \
        0, IMPEL__NULL, IMPEL__NULL}}; \
    IMPEL__REGISTER(T, IMPEL__DESCRIPTION(T), IMPEL__NULL, IMPEL__NULL, IMPEL__NULL)

#define IMPEL__ADOPT_ENUMERATOR(context, name) IMPEL__ENUMERATOR(name)
#define IMPEL__ADOPT_ENUM(T, ...) \
    IMPEL__STATIC_ASSERT(!IMPEL__HAS_OVER_64(__VA_ARGS__), \
                         #T ": list 64 enumerators, and give the others to IMPEL_CONSTANT"); \
    IMPEL__ADOPT(T) \
    IMPEL__EACH_WORD(IMPEL__ADOPT_ENUMERATOR, ~, __VA_ARGS__)

// Each macro below takes a field as (owner, type, name, lengths...). These two then choose by the
// number of lengths, and by whether the type is `void`.
#define IMPEL__BY_RANK(prefix, ...) IMPEL__BY_RANK_(prefix, __VA_ARGS__, 4, 3, 2, 1, 0, ~)(__VA_ARGS__)
#define IMPEL__BY_RANK_(prefix, name, a, b, c, d, rank, ...) prefix##rank
#define IMPEL__IS_CARRIED_void ~, _CARRIED
#define IMPEL__BY_USE(prefix, T) \
    IMPEL__JOIN(prefix, IMPEL__SECOND(IMPEL__JOIN(IMPEL__IS_CARRIED_, T), _TYPED))

#define IMPEL__MEMBER(owner, name) (((owner *)0)->name)
#define IMPEL__NAME_OF(...) IMPEL__NAME_OF_(__VA_ARGS__, ~)
#define IMPEL__NAME_OF_(name, ...) name
#define IMPEL__BOUNDS_0(name)
#define IMPEL__BOUNDS_1(name, a) [a]
#define IMPEL__BOUNDS_2(name, a, b) [a][b]
#define IMPEL__BOUNDS_3(name, a, b, c) [a][b][c]
#define IMPEL__BOUNDS_4(name, a, b, c, d) [a][b][c][d]
#define IMPEL__LENGTH_0(name) 0
#define IMPEL__LENGTH_1(name, a) (a)
#define IMPEL__LENGTH_2(name, a, b) (a) * (b)
#define IMPEL__LENGTH_3(name, a, b, c) (a) * (b) * (c)
#define IMPEL__LENGTH_4(name, a, b, c, d) (a) * (b) * (c) * (d)
#define IMPEL__INNER_0(name) 0
#define IMPEL__INNER_1(name, a) 0
#define IMPEL__INNER_2(name, a, ...) __VA_ARGS__
#define IMPEL__INNER_3 IMPEL__INNER_2
#define IMPEL__INNER_4 IMPEL__INNER_2

// A member's size. Linters take a plain `sizeof` of a pointer to a struct for a mistake.
#define IMPEL__BYTES(member) sizeof(__typeof__(__typeof__(member))[1])

// The twin has just the listed fields, in their order. If it is laid out otherwise, the list is wrong.
#define IMPEL__TWIN_MEMBER(owner, T, ...) IMPEL__TWIN_MEMBER_(owner, IMPEL__NAME_OF(__VA_ARGS__))
#define IMPEL__TWIN_MEMBER_(owner, name) \
    char name[IMPEL__BYTES(IMPEL__MEMBER(owner, name))] \
        __attribute__((aligned(__alignof__(IMPEL__MEMBER(owner, name)))));
#define IMPEL__SAME_OFFSET(owner, T, ...) \
    && offsetof(owner, IMPEL__NAME_OF(__VA_ARGS__)) == \
           offsetof(struct impel__twin_of_##owner, IMPEL__NAME_OF(__VA_ARGS__))

#define IMPEL__CHECK_TYPED_FIELD(owner, T, name, ...) \
    IMPEL__NEED_DESCRIPTION(~, T, ~) \
    IMPEL__STATIC_ASSERT(IMPEL__HAS_TYPE(IMPEL__MEMBER(owner, name), __VA_ARGS__), \
                         #owner ": field " IMPEL__TEXT(name) " is no " IMPEL__TEXT(__VA_ARGS__));

// A field that was left out may lie in what looks like padding. Only an initialiser shows that.
#define IMPEL__INITIAL(owner, T, ...) IMPEL__BY_RANK(IMPEL__INITIAL_, __VA_ARGS__),
#define IMPEL__INITIAL_0(name) impel__given->name
#define IMPEL__INITIAL_1(name, ...) IMPEL__START_ARRAY(name, [0])
#define IMPEL__INITIAL_2(name, ...) IMPEL__START_ARRAY(name, [0][0])
#define IMPEL__INITIAL_3(name, ...) IMPEL__START_ARRAY(name, [0][0][0])
#define IMPEL__INITIAL_4(name, ...) IMPEL__START_ARRAY(name, [0][0][0][0])
#define IMPEL__CHECK_NONE_LEFT_OUT(owner, ...) \
    _Pragma("GCC diagnostic push") \
    _Pragma("GCC diagnostic error \"-Wmissing-field-initializers\"") \
    _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"") \
    IMPEL__MAYBE_UNUSED static inline void impel__list_every_field_of_##owner(owner *impel__given) \
    { \
        const owner impel__listed = {IMPEL__EACH_TUPLE(IMPEL__INITIAL, owner, __VA_ARGS__)}; \
        (void)impel__given, (void)impel__listed; \
    } \
    _Pragma("GCC diagnostic pop")

// What is only carried is described as unsigned words, as wide as its size and alignment allow.
#define IMPEL__WORD_BYTES(member) \
    ((IMPEL__BYTES(member) | __alignof__(member) | 8) & (0 - (IMPEL__BYTES(member) | __alignof__(member) | 8)))
#define IMPEL__ENTRY_CARRIED(owner, T, name, length) \
    {IMPEL__TEXT(name), \
     IMPEL__WORD_BYTES(IMPEL__MEMBER(owner, name)) == 8   ? IMPEL_TYPE(uint64_t) \
     : IMPEL__WORD_BYTES(IMPEL__MEMBER(owner, name)) == 4 ? IMPEL_TYPE(uint32_t) \
     : IMPEL__WORD_BYTES(IMPEL__MEMBER(owner, name)) == 2 ? IMPEL_TYPE(uint16_t) \
                                                          : IMPEL_TYPE(uint8_t), \
     (length) == 0 && IMPEL__BYTES(IMPEL__MEMBER(owner, name)) == IMPEL__WORD_BYTES(IMPEL__MEMBER(owner, name)) \
         ? 0 \
         : IMPEL__BYTES(IMPEL__MEMBER(owner, name)) / (IMPEL__WORD_BYTES(IMPEL__MEMBER(owner, name))), \
     offsetof(owner, name)},
#define IMPEL__ENTRY_TYPED(owner, T, name, length) \
    {IMPEL__TEXT(name), IMPEL_TYPE(T), length, offsetof(owner, name)},
#define IMPEL__ADOPTED_ENTRY(owner, T, ...) \
    IMPEL__BY_USE(IMPEL__ENTRY, T)(owner, T, IMPEL__NAME_OF(__VA_ARGS__), \
                                   IMPEL__BY_RANK(IMPEL__LENGTH_, __VA_ARGS__))
#define IMPEL__SHAPE_CARRIED(...) 1, {0}
#define IMPEL__SHAPE_TYPED(...) 0, {IMPEL__BY_RANK(IMPEL__INNER_, __VA_ARGS__)}
#define IMPEL__ADOPTED_LAYOUT(owner, T, ...) \
    {__alignof__(IMPEL__MEMBER(owner, IMPEL__NAME_OF(__VA_ARGS__))), \
     IMPEL__BY_USE(IMPEL__SHAPE, T)(__VA_ARGS__)},
#define IMPEL__FIELD_CHECK_CARRIED(...)
#define IMPEL__FIELD_CHECK_TYPED(owner, T, ...) \
    IMPEL__CHECK_TYPED_FIELD(owner, T, IMPEL__NAME_OF(__VA_ARGS__), \
                             T IMPEL__BY_RANK(IMPEL__BOUNDS_, __VA_ARGS__))
#define IMPEL__FIELD_CHECK(owner, T, ...) IMPEL__BY_USE(IMPEL__FIELD_CHECK, T)(owner, T, __VA_ARGS__)

#define IMPEL__ADOPT_STRUCT(name, ...) \
    IMPEL__SECOND(~ IMPEL__CHECK_TYPEDEF(name) \
                  IMPEL__FORBID(IMPEL__HAS_OVER_64(__VA_ARGS__), IMPEL__TOO_MANY_FIELDS) \
                  IMPEL__EACH_TUPLE(IMPEL__CHECK_MEMBER, ~, __VA_ARGS__), IMPEL__ADOPT_STRUCT_) \
        (name, __VA_ARGS__)
#define IMPEL__ADOPT_STRUCT_(name, ...) \
    IMPEL__EACH_TUPLE(IMPEL__FIELD_CHECK, name, __VA_ARGS__) \
    struct __attribute__((aligned(__alignof__(name)))) impel__twin_of_##name { \
        IMPEL__EACH_TUPLE(IMPEL__TWIN_MEMBER, name, __VA_ARGS__) \
    }; \
    IMPEL__STATIC_ASSERT(sizeof(struct impel__twin_of_##name) == sizeof(name) \
                             IMPEL__EACH_TUPLE(IMPEL__SAME_OFFSET, name, __VA_ARGS__), \
                         #name ": list all of its fields, in their order"); \
    IMPEL__STATIC_ASSERT(__alignof__(name) <= IMPEL_MAX_ALIGNMENT, \
                         #name " is aligned to over 64 bytes"); \
    IMPEL__CHECK_NONE_LEFT_OUT(name, __VA_ARGS__) \
    static const impel_field impel__fields_##name[] = { \
        IMPEL__EACH_TUPLE(IMPEL__ADOPTED_ENTRY, name, __VA_ARGS__)}; \
    static const impel_field_layout impel__layouts_##name[] = { \
        IMPEL__EACH_TUPLE(IMPEL__ADOPTED_LAYOUT, name, __VA_ARGS__)}; \
    IMPEL__DESCRIBE_STRUCT(name, impel__layouts_##name) \
    IMPEL__REGISTER(name, IMPEL__DESCRIPTION(name), IMPEL__NULL, IMPEL__NULL, IMPEL__NULL) \
    struct impel__semicolon
// clang-format on

#endif
