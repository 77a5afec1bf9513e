// Finds a definition of the wrong shape before it is expanded, so that the compiler gives one plain
// message in place of hundreds about the expansion. Nothing here is for direct use.
//
// A check expands to nothing, or to the name of a complaint between commas. The first
// complaint is then called in place of the macro that defines.
#ifndef IMPEL_DETAIL_MISTAKES_H
#define IMPEL_DETAIL_MISTAKES_H

#include "preprocessor.h"

// clang-format off

#define IMPEL__COMPLAIN(name, message) IMPEL__STATIC_ASSERT(0, #name ": " message)
#define IMPEL__NO_TYPE(name, ...) \
    IMPEL__COMPLAIN(name, "the result type must follow the name")
#define IMPEL__NO_PARAMETER(name, ...) \
    IMPEL__COMPLAIN(name, "a (type, name) must follow the name, with no result type")
#define IMPEL__NO_COMMA(name, ...) \
    IMPEL__COMPLAIN(name, "write (type, name), with a comma")
#define IMPEL__NOT_ONE_WORD(name, ...) \
    IMPEL__COMPLAIN(name, "a type is one word, as in (uint64_t, x), (float, y)")
#define IMPEL__OWN_ARGUMENTS(name, ...) \
    IMPEL__COMPLAIN(name, "the arguments are always a and b, so list only captures")
#define IMPEL__TOO_MANY(name, ...) \
    IMPEL__COMPLAIN(name, "there are over 16 parameters")
#define IMPEL__NOT_FIELDS(name, ...) \
    IMPEL__COMPLAIN(name, "list 1 to 16 fields, each (type, name) or (type, name, length)")
#define IMPEL__NOT_A_TYPEDEF(name, ...) \
    IMPEL__COMPLAIN(name, "give this type a name of one word with typedef, and adopt that");
#define IMPEL__TOO_MANY_FIELDS(name, ...) IMPEL__COMPLAIN(name, "there are over 64 fields")

#define IMPEL__REQUIRE(bit, complaint) IMPEL__JOIN(IMPEL__WHEN_0_, bit)(complaint)
#define IMPEL__FORBID(bit, complaint) IMPEL__JOIN(IMPEL__WHEN_1_, bit)(complaint)
#define IMPEL__WHEN_0_0(complaint) , complaint,
#define IMPEL__WHEN_0_1(complaint)
#define IMPEL__WHEN_1_0(complaint)
#define IMPEL__WHEN_1_1(complaint) , complaint,

// 1 if the list has nothing after its first n members, else 0.
#define IMPEL__ENDS_AFTER(n, ...) \
    IMPEL__ENDS_AFTER_(IMPEL__SECOND(~, IMPEL__DROP(n, __VA_ARGS__, IMPEL__IS_TUPLE_)))
#define IMPEL__ENDS_AFTER_(next) IMPEL__SECOND(next(), 0)

// Each word that can start a longer type gives way to what follows it.
#define IMPEL__AFTER_char ~,
#define IMPEL__AFTER_const ~,
#define IMPEL__AFTER_double ~,
#define IMPEL__AFTER_enum ~,
#define IMPEL__AFTER_float ~,
#define IMPEL__AFTER_int ~,
#define IMPEL__AFTER_int32_t ~,
#define IMPEL__AFTER_int64_t ~,
#define IMPEL__AFTER_long ~,
#define IMPEL__AFTER_short ~,
#define IMPEL__AFTER_signed ~,
#define IMPEL__AFTER_struct ~,
#define IMPEL__AFTER_uint32_t ~,
#define IMPEL__AFTER_uint64_t ~,
#define IMPEL__AFTER_union ~,
#define IMPEL__AFTER_unsigned ~,
#define IMPEL__IS_ONE_WORD(T) IMPEL__IS_TUPLE(IMPEL__SECOND(IMPEL__JOIN(IMPEL__AFTER_, T) (), ()))
#define IMPEL__CHECK_WORD(T) IMPEL__REQUIRE(IMPEL__IS_ONE_WORD(T), IMPEL__NOT_ONE_WORD)
#define IMPEL__CHECK_TYPEDEF(T) IMPEL__REQUIRE(IMPEL__IS_ONE_WORD(T), IMPEL__NOT_A_TYPEDEF)

#define IMPEL__CHECK_MEMBER(context, ...) \
    IMPEL__FORBID(IMPEL__ENDS_AFTER(1, __VA_ARGS__), IMPEL__NO_COMMA) \
    IMPEL__CHECK_WORD(IMPEL__SECOND(~, __VA_ARGS__))
#define IMPEL__CHECK_CAPTURE(context, ...) \
    IMPEL__FORBID(IMPEL__ENDS_AFTER(3, __VA_ARGS__, ~), IMPEL__OWN_ARGUMENTS)

#define IMPEL__CHECK_STRUCT(n, ...) \
    IMPEL__REQUIRE(IMPEL__ENDS_AFTER(n, __VA_ARGS__), IMPEL__NOT_FIELDS) \
    IMPEL__EACH(n, IMPEL__CHECK_MEMBER, ~, __VA_ARGS__)

#define IMPEL__CHECK_OPERATOR(check_form, R, n, ...) \
    IMPEL__IF_TUPLE(R, IMPEL__CHECK_UNTYPED, IMPEL__CHECK_TYPED)(check_form, R, n, __VA_ARGS__)
#define IMPEL__CHECK_UNTYPED(...) , IMPEL__NO_TYPE,
#define IMPEL__CHECK_TYPED(check_form, R, n, ...) \
    IMPEL__CHECK_WORD(R) \
    IMPEL__EACH(n, IMPEL__CHECK_MEMBER, ~, __VA_ARGS__) \
    IMPEL__FORBID(IMPEL__IS_TUPLE(IMPEL__SECOND(~, IMPEL__DROP(n, __VA_ARGS__))), IMPEL__TOO_MANY) \
    check_form(__VA_ARGS__)

#define IMPEL__CHECK_MAP(...)
#define IMPEL__CHECK_ACTION(...) \
    IMPEL__REQUIRE(IMPEL__IS_TUPLE(IMPEL__SECOND(~, __VA_ARGS__)), IMPEL__NO_PARAMETER)
#define IMPEL__CHECK_PREDICATE IMPEL__CHECK_ACTION
#define IMPEL__CHECK_COMBINE(a, b, ...) \
    IMPEL__EACH(IMPEL__TUPLES(__VA_ARGS__), IMPEL__CHECK_CAPTURE, ~, __VA_ARGS__)
#define IMPEL__CHECK_COMPARE IMPEL__CHECK_COMBINE
// clang-format on

#endif
