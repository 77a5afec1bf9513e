// Walks along lists of up to 64 members, and checks that a type has a description. Nothing here is
// for direct use.
//
// As a system header, its macros are left out of the notes that follow a compiler's error.
#ifndef IMPEL_DETAIL_LISTS_H
#define IMPEL_DETAIL_LISTS_H

#pragma GCC system_header

#include "preprocessor.h"

// clang-format off

// Expands visit(m, context, member) for each member, and for `filler` in the places after the last.
#define IMPEL__WALK(visit, filler, m, c, ...) \
    IMPEL__WALK_1(visit, m, c, __VA_ARGS__, IMPEL__EIGHT(IMPEL__EIGHT(filler)))
#define IMPEL__WALK_1(...) IMPEL__WALK_1_(__VA_ARGS__)
#define IMPEL__EIGHT(...) \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define IMPEL__VISIT(v, m, c, x0, x1, x2, x3, x4, x5, x6, x7, ...) \
    v(m, c, x0) v(m, c, x1) v(m, c, x2) v(m, c, x3) v(m, c, x4) v(m, c, x5) v(m, c, x6) v(m, c, x7)
#define IMPEL__AFTER_8(x0, x1, x2, x3, x4, x5, x6, x7, ...) __VA_ARGS__
#define IMPEL__WALK_1_(v, m, c, ...) \
    IMPEL__WALK_2(v, m, c, __VA_ARGS__) IMPEL__WALK_2(v, m, c, IMPEL__AFTER_32(__VA_ARGS__))
#define IMPEL__WALK_2(v, m, c, ...) \
    IMPEL__WALK_3(v, m, c, __VA_ARGS__) IMPEL__WALK_3(v, m, c, IMPEL__AFTER_16(__VA_ARGS__))
#define IMPEL__WALK_3(v, m, c, ...) \
    IMPEL__WALK_4(v, m, c, __VA_ARGS__) IMPEL__WALK_4(v, m, c, IMPEL__AFTER_8(__VA_ARGS__))
#define IMPEL__WALK_4(...) IMPEL__VISIT(__VA_ARGS__)
#define IMPEL__AFTER_16(...) IMPEL__AFTER_16_(IMPEL__AFTER_8(__VA_ARGS__))
#define IMPEL__AFTER_16_(...) IMPEL__AFTER_8(__VA_ARGS__)
#define IMPEL__AFTER_32(...) IMPEL__AFTER_32_(IMPEL__AFTER_16(__VA_ARGS__))
#define IMPEL__AFTER_32_(...) IMPEL__AFTER_16(__VA_ARGS__)
#define IMPEL__AFTER_64(...) IMPEL__AFTER_64_(IMPEL__AFTER_32(__VA_ARGS__))
#define IMPEL__AFTER_64_(...) IMPEL__AFTER_32(__VA_ARGS__)

// m(context, members...) for each member that is in parentheses, and m(context, word) for each that
// is not.
#define IMPEL__EACH_TUPLE(m, c, ...) IMPEL__WALK(IMPEL__VISIT_TUPLE, ~, m, c, __VA_ARGS__)
#define IMPEL__EACH_WORD(m, c, ...) IMPEL__WALK(IMPEL__VISIT_WORD, (), m, c, __VA_ARGS__)
#define IMPEL__VISIT_TUPLE(m, c, x) IMPEL__IF_TUPLE(x, IMPEL__ON_MEMBERS, IMPEL__EAT)(m, c, x)
#define IMPEL__VISIT_WORD(m, c, x) IMPEL__IF_TUPLE(x, IMPEL__EAT, m)(c, x)
#define IMPEL__ON_MEMBERS(m, c, x) IMPEL__ON_MEMBERS_(m, c, IMPEL__MEMBERS_OF x)
#define IMPEL__ON_MEMBERS_(m, ...) m(__VA_ARGS__)
#define IMPEL__MEMBERS_OF(...) __VA_ARGS__

// 1 if the list has over 64 members, else 0.
#define IMPEL__HAS_OVER_64(...) IMPEL__HAS_OVER_64_(__VA_ARGS__, IMPEL__EIGHT(IMPEL__EIGHT(IMPEL__END)), ~)
#define IMPEL__HAS_OVER_64_(...) IMPEL__IS_MEMBER(IMPEL__SECOND(~, IMPEL__AFTER_64(__VA_ARGS__)))
#define IMPEL__IS_MEMBER(x) IMPEL__SECOND(x(), 1)
#define IMPEL__END() ~, 0

// A type's description is an array of one. Its name is what a compiler shows if there is none.
#define IMPEL__DESCRIPTION(T) IMPEL__DESCRIPTION_(T)
#define IMPEL__DESCRIPTION_(T) impel__first_use_IMPEL_ADOPT_on_##T

// Gives one error for a type that has no description, however often it is used. C lets an array be
// declared again without its length, and one that has none yet is compatible with every length.
// In C++, such a declaration in a namespace would hide the real one.
#ifdef __cplusplus
#define IMPEL__NEED_DESCRIPTION(...)
#else
#define IMPEL__NEED_DESCRIPTION(context, T, ...) \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wredundant-decls\"") \
    extern const impel_type IMPEL__DESCRIPTION(T)[]; \
    _Static_assert(!__builtin_types_compatible_p(__typeof__(IMPEL__DESCRIPTION(T)), impel_type[2]), \
                   "put IMPEL_ADOPT(" #T ") or IMPEL_ADOPT_STRUCT(" #T ", fields) before this"); \
    extern const impel_type IMPEL__DESCRIPTION(T)[1]; \
    _Pragma("GCC diagnostic pop")
#endif
// clang-format on

#endif
