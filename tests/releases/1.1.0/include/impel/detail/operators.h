// What the operator macros expand to. Nothing here is for direct use, but compiled programs hold
// these structs, so they only grow at the end.
#ifndef IMPEL_DETAIL_OPERATORS_H
#define IMPEL_DETAIL_OPERATORS_H

#include "../operator.h"
#include "language.h"
#include "loops.h"

struct impel_op_definition {
    uint32_t struct_size;
    uint32_t line;
    const char *file;
    const char *name;
    const char *body;
    const impel_type *result; // NULL for an action
    const impel_parameter *parameters;
    uint32_t parameter_count;
    uint32_t level_count;
    const impel_loops *loops; // one set for each of `level_count` instruction set levels
    const impel_definition *const *definitions;
    const void **memo; // where the library remembers that it has seen this operator
    uint64_t language; // see language.h
};

// clang-format off

// Expands prefix##ROLE(type, name) for each parameter.
#define IMPEL__PARAMETERS(prefix, n, ...) IMPEL__EACH(n, IMPEL__BY_ROLE, prefix, __VA_ARGS__)
#define IMPEL__BY_ROLE(...) IMPEL__BY_ROLE_(__VA_ARGS__, IMPEL__ARGUMENT, ~)
#define IMPEL__BY_ROLE_(prefix, T, name, role, ...) prefix##role(T, name)

#define IMPEL__DECLARE_IMPEL__ARGUMENT(T, name) , T name IMPEL__MAYBE_UNUSED
#define IMPEL__DECLARE_IMPEL__VALUE(T, name) , T name IMPEL__MAYBE_UNUSED
#define IMPEL__DECLARE_IMPEL__READS(T, name) , const T *name IMPEL__MAYBE_UNUSED
#define IMPEL__DECLARE_IMPEL__WRITES(T, name) , T *name IMPEL__MAYBE_UNUSED

#define IMPEL__DESCRIBE_IMPEL__ARGUMENT(T, name) {#name, IMPEL_TYPE(T), IMPEL_ROLE_ARGUMENT},
#define IMPEL__DESCRIBE_IMPEL__VALUE(T, name) {#name, IMPEL_TYPE(T), IMPEL_ROLE_VALUE},
#define IMPEL__DESCRIBE_IMPEL__READS(T, name) {#name, IMPEL_TYPE(T), IMPEL_ROLE_READS},
#define IMPEL__DESCRIBE_IMPEL__WRITES(T, name) {#name, IMPEL_TYPE(T), IMPEL_ROLE_WRITES},

#define IMPEL__ACCEPT_IMPEL__ARGUMENT(T, name)
#define IMPEL__ACCEPT_IMPEL__VALUE(T, name) , T name
#define IMPEL__ACCEPT_IMPEL__READS(T, name) , impel_range name
#define IMPEL__ACCEPT_IMPEL__WRITES(T, name) , impel_range name

#define IMPEL__ADDRESS_IMPEL__ARGUMENT(T, name)
#define IMPEL__ADDRESS_IMPEL__VALUE(T, name) &name,
#define IMPEL__ADDRESS_IMPEL__READS(T, name) &name,
#define IMPEL__ADDRESS_IMPEL__WRITES(T, name) &name,

#define IMPEL__PROBE_IMPEL__ARGUMENT(T, name)
#define IMPEL__PROBE_IMPEL__VALUE(T, name) , IMPEL__FACTORY,
#define IMPEL__PROBE_IMPEL__READS(T, name) , IMPEL__FACTORY,
#define IMPEL__PROBE_IMPEL__WRITES(T, name) , IMPEL__FACTORY,

#define IMPEL__RESULT_MAP(T) IMPEL_TYPE(T)
#define IMPEL__RESULT_PREDICATE(T) IMPEL_TYPE(T)
#define IMPEL__RESULT_COMBINE(T) IMPEL_TYPE(T)
#define IMPEL__RESULT_COMPARE(T) IMPEL_TYPE(T)
#define IMPEL__RESULT_ACTION(T) IMPEL__NULL

#define IMPEL__NEED_RESULT_MAP IMPEL__NEED_DESCRIPTION
#define IMPEL__NEED_RESULT_PREDICATE(...)
#define IMPEL__NEED_RESULT_COMBINE(...)
#define IMPEL__NEED_RESULT_COMPARE(...)
#define IMPEL__NEED_RESULT_ACTION(...)

#define IMPEL__PLAIN(name, n, ...) \
    static const impel_op name IMPEL__MAYBE_UNUSED = {&impel__op_##name, {0}};

#define IMPEL__FACTORY(name, n, ...) \
    IMPEL__MAYBE_UNUSED static inline impel_op name( \
        IMPEL__REST(~ IMPEL__PARAMETERS(IMPEL__ACCEPT_, n, __VA_ARGS__))) \
    { \
        const void *const impel__captures[] = { \
            IMPEL__PARAMETERS(IMPEL__ADDRESS_, n, __VA_ARGS__)}; \
        return impel_op_bind(&impel__op_##name, impel__captures); \
    }

#define IMPEL__OPERATOR(form, name, R, ...) \
    IMPEL__SECOND(~ IMPEL__CHECK_OPERATOR(IMPEL__CHECK_##form, R, IMPEL__TUPLES(__VA_ARGS__), \
                                          __VA_ARGS__), IMPEL__OPERATOR_) \
        (name, _##form, R, IMPEL__TUPLES(__VA_ARGS__), __VA_ARGS__)
#define IMPEL__OPERATOR_(name, form, R, n, ...) \
    IMPEL__NEED_RESULT##form(~, R, ~) \
    IMPEL__EACH(n, IMPEL__NEED_DESCRIPTION, ~, __VA_ARGS__) \
    IMPEL__WARN_OF_FLAGS \
    IMPEL__FIND_LANGUAGE(name) \
    IMPEL__INLINE R impel__body_##name( \
        int impel__nothing IMPEL__MAYBE_UNUSED IMPEL__PARAMETERS(IMPEL__DECLARE_, n, __VA_ARGS__)) \
    { \
        IMPEL__EXACT IMPEL__DROP(n, __VA_ARGS__) \
    } \
    IMPEL__LOOPS(IMPEL__LOOPS##form, IMPEL__SET##form, name, R, n, __VA_ARGS__) \
    IMPEL__AVOID_FUSING(name) \
    static const impel_parameter impel__parameters_##name[] = { \
        IMPEL__PARAMETERS(IMPEL__DESCRIBE_, n, __VA_ARGS__) \
        {IMPEL__NULL, IMPEL__NULL, IMPEL_ROLE_ARGUMENT}}; \
    static const void *impel__op_memo_##name; \
    static const impel_op_definition impel__op_##name = { \
        sizeof(impel_op_definition), __LINE__, __FILE__, #name, \
        IMPEL__TEXT(IMPEL__DROP(n, __VA_ARGS__)), IMPEL__RESULT##form(R), \
        impel__parameters_##name, n, IMPEL__LEVEL_COUNT, impel__loops_##name, \
        &impel__definitions, &impel__op_memo_##name, IMPEL__LANGUAGE_OF(name)}; \
    IMPEL__SECOND(~ IMPEL__PARAMETERS(IMPEL__PROBE_, n, __VA_ARGS__), IMPEL__PLAIN) \
        (name, n, __VA_ARGS__) \
    struct impel__semicolon

#define IMPEL__FUNCTION(R, name, parameters, ...) \
    IMPEL__MAYBE_UNUSED IMPEL__HELPER R name parameters { IMPEL__EXACT __VA_ARGS__ } \
    IMPEL__FIND_LANGUAGE(name) \
    static uint64_t impel__language_##name = IMPEL__LANGUAGE_OF(name); \
    IMPEL__REGISTER(name, IMPEL__NULL, IMPEL__TEXT(R name parameters __VA_ARGS__), IMPEL__NULL, \
                    &impel__language_##name) \
    struct impel__semicolon

#define IMPEL__ENUMERATOR(name) \
    enum { impel__must_be_an_enumerator_##name = name }; \
    IMPEL__STATIC_ASSERT((int64_t)(name) == (int32_t)(name), #name " must fit in an int"); \
    static const int32_t impel__value_##name = name; \
    IMPEL__REGISTER(name, IMPEL__NULL, IMPEL__NULL, &impel__value_##name, IMPEL__NULL)
// clang-format on

#endif
