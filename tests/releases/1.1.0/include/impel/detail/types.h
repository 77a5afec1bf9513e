// What IMPEL_TYPE and IMPEL_STRUCT expand to. Nothing here is for direct use.
#ifndef IMPEL_DETAIL_TYPES_H
#define IMPEL_DETAIL_TYPES_H

#include "../type.h"
#include "mistakes.h"

// The definitions of this source file, newest first.
static const impel_definition *impel__definitions IMPEL__MAYBE_UNUSED;

// clang-format off
#define IMPEL__REGISTER(name, type, text, constant, language) \
    __attribute__((constructor(101))) static void impel__register_##name(void) \
    { \
        static impel_definition impel__entry = { \
            IMPEL__NULL, #name, type, text, constant, __FILE__, __LINE__, {language}}; \
        impel__entry.next = impel__definitions; \
        impel__definitions = &impel__entry; \
    }

#define IMPEL__NUMBER(T, kind) \
    enum { impel__kind_##T = (kind) }; \
    static const impel_type impel__first_use_IMPEL_ADOPT_on_##T[1] IMPEL__MAYBE_UNUSED = {{ \
        sizeof(impel_type), kind, sizeof(T), sizeof(T), #T, IMPEL__NULL, 0, IMPEL__NULL, \
        IMPEL__NULL}};
IMPEL__NUMBER(int8_t, IMPEL_KIND_I8)
IMPEL__NUMBER(uint8_t, IMPEL_KIND_U8)
IMPEL__NUMBER(int16_t, IMPEL_KIND_I16)
IMPEL__NUMBER(uint16_t, IMPEL_KIND_U16)
IMPEL__NUMBER(int32_t, IMPEL_KIND_I32)
IMPEL__NUMBER(uint32_t, IMPEL_KIND_U32)
IMPEL__NUMBER(int64_t, IMPEL_KIND_I64)
IMPEL__NUMBER(uint64_t, IMPEL_KIND_U64)
IMPEL__NUMBER(float, IMPEL_KIND_F32)
IMPEL__NUMBER(double, IMPEL_KIND_F64)
IMPEL__NUMBER(char, (char)-1 < 0 ? IMPEL_KIND_I8 : IMPEL_KIND_U8)
IMPEL__NUMBER(short, IMPEL_KIND_I16)
IMPEL__NUMBER(int, IMPEL_KIND_I32)
IMPEL__NUMBER(unsigned, IMPEL_KIND_U32)
IMPEL__NUMBER(long, IMPEL_KIND_I64)
IMPEL__NUMBER(size_t, IMPEL_KIND_U64)
IMPEL__NUMBER(bool, IMPEL_KIND_BOOL)
// `bool` is a macro before C23.
#define impel__first_use_IMPEL_ADOPT_on__Bool impel__first_use_IMPEL_ADOPT_on_bool

// Every spelling of a number type that C tells apart, with its description.
#define IMPEL__NUMBERS(m) IMPEL__PLAIN_NUMBERS(m) m(impel_f16, impel_f16) m(impel_bf16, impel_bf16)
#define IMPEL__PLAIN_NUMBERS(m) \
    m(bool, bool) m(char, char) m(signed char, int8_t) m(unsigned char, uint8_t) \
    m(short, int16_t) m(unsigned short, uint16_t) m(int, int32_t) m(unsigned, uint32_t) \
    m(long, int64_t) m(unsigned long, uint64_t) m(long long, int64_t) \
    m(unsigned long long, uint64_t) m(float, float) m(double, double)

#define IMPEL__FIELD_MEMBER(owner, T, ...) T IMPEL__FIELD_MEMBER_(__VA_ARGS__, 1, 0, ~);
#define IMPEL__FIELD_MEMBER_(name, length, is_array, ...) name IMPEL__FIELD_BOUND_##is_array(length)
#define IMPEL__FIELD_BOUND_0(length)
#define IMPEL__FIELD_BOUND_1(length) [length]
#define IMPEL__FIELD_ENTRY(owner, T, ...) IMPEL__FIELD_ENTRY_(owner, T, __VA_ARGS__, 0, ~)
#define IMPEL__FIELD_ENTRY_(owner, T, name, length, ...) \
    {#name, IMPEL_TYPE(T), length, offsetof(owner, name)},

// Follows the array impel__fields_NAME.
#define IMPEL__DESCRIBE_STRUCT(name, layouts) \
    static const void *impel__struct_memo_##name; \
    static const impel_type IMPEL__DESCRIPTION(name)[1] IMPEL__MAYBE_UNUSED = {{ \
        sizeof(impel_type), IMPEL_KIND_STRUCT, sizeof(name), IMPEL__ALIGNOF(name), #name, \
        impel__fields_##name, sizeof impel__fields_##name / sizeof(impel_field), \
        &impel__struct_memo_##name, layouts}};

// For a struct of Impel's own, which the library lets every operator name.
#define IMPEL__OWN_STRUCT(name, ...) \
    static const impel_field impel__fields_##name[] = { \
        IMPEL__EACH_TUPLE(IMPEL__FIELD_ENTRY, name, __VA_ARGS__)}; \
    IMPEL__DESCRIBE_STRUCT(name, IMPEL__NULL)

#define IMPEL__STRUCT(name, n, ...) \
    IMPEL__SECOND(~ IMPEL__CHECK_STRUCT(n, __VA_ARGS__), IMPEL__STRUCT_)(name, n, __VA_ARGS__)
#define IMPEL__STRUCT_(name, n, ...) \
    IMPEL__EACH_TUPLE(IMPEL__NEED_DESCRIPTION, ~, __VA_ARGS__) \
    typedef struct name { IMPEL__EACH(n, IMPEL__FIELD_MEMBER, name, __VA_ARGS__) } name; \
    IMPEL__OWN_STRUCT(name, __VA_ARGS__) \
    IMPEL__REGISTER(name, IMPEL__DESCRIPTION(name), IMPEL__NULL, IMPEL__NULL, IMPEL__NULL) \
    struct impel__semicolon

IMPEL__OWN_STRUCT(impel_f16, (uint16_t, bits))
IMPEL__OWN_STRUCT(impel_bf16, (uint16_t, bits))
// clang-format on

#endif
