// List handling for the definition macros. Nothing here is for direct use.
#ifndef IMPEL_DETAIL_PREPROCESSOR_H
#define IMPEL_DETAIL_PREPROCESSOR_H

// clang-format off
#define IMPEL__JOIN(a, b) IMPEL__JOIN_(a, b)
#define IMPEL__JOIN_(a, b) a##b
#define IMPEL__TEXT(...) IMPEL__TEXT_(__VA_ARGS__)
#define IMPEL__TEXT_(...) #__VA_ARGS__
#define IMPEL__SPREAD(...) __VA_ARGS__
#define IMPEL__SECOND(...) IMPEL__SECOND_(__VA_ARGS__, ~)
#define IMPEL__SECOND_(a, b, ...) b
#define IMPEL__THIRD(...) IMPEL__THIRD_(__VA_ARGS__, ~)
#define IMPEL__THIRD_(a, b, c, ...) c
#define IMPEL__REST(...) IMPEL__REST_(__VA_ARGS__)
#define IMPEL__REST_(a, ...) __VA_ARGS__

// 1 if x starts with a parenthesis, else 0.
#define IMPEL__IS_TUPLE(x) IMPEL__SECOND(IMPEL__IS_TUPLE_ x, 0)
#define IMPEL__IS_TUPLE_(...) ~, 1, ~

// How many leading arguments, up to 16, are parenthesised.
#define IMPEL__TUPLES(...) IMPEL__TUPLES_0(__VA_ARGS__, ~, ~)
#define IMPEL__IF_TUPLE(x, yes, no) IMPEL__JOIN(IMPEL__IF_, IMPEL__IS_TUPLE(x))(yes, no)
#define IMPEL__IF_0(yes, no) no
#define IMPEL__IF_1(yes, no) yes
#define IMPEL__TUPLES_0(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_1, 0 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_1(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_2, 1 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_2(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_3, 2 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_3(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_4, 3 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_4(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_5, 4 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_5(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_6, 5 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_6(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_7, 6 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_7(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_8, 7 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_8(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_9, 8 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_9(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_10, 9 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_10(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_11, 10 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_11(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_12, 11 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_12(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_13, 12 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_13(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_14, 13 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_14(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_15, 14 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_15(x, ...) IMPEL__IF_TUPLE(x, IMPEL__TUPLES_16, 15 IMPEL__EAT)(__VA_ARGS__)
#define IMPEL__TUPLES_16(...) 16
#define IMPEL__EAT(...)

// Applies m(context, members...) to each of the first n arguments, which are tuples.
#define IMPEL__EACH(n, m, context, ...) IMPEL__JOIN(IMPEL__EACH_, n)(m, context, __VA_ARGS__, ~)
#define IMPEL__ONE(m, c, x) IMPEL__ONE_(m, c, IMPEL__SPREAD x)
#define IMPEL__ONE_(m, ...) m(__VA_ARGS__)
#define IMPEL__EACH_0(...)
#define IMPEL__EACH_1(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_0(m, c, __VA_ARGS__)
#define IMPEL__EACH_2(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_1(m, c, __VA_ARGS__)
#define IMPEL__EACH_3(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_2(m, c, __VA_ARGS__)
#define IMPEL__EACH_4(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_3(m, c, __VA_ARGS__)
#define IMPEL__EACH_5(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_4(m, c, __VA_ARGS__)
#define IMPEL__EACH_6(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_5(m, c, __VA_ARGS__)
#define IMPEL__EACH_7(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_6(m, c, __VA_ARGS__)
#define IMPEL__EACH_8(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_7(m, c, __VA_ARGS__)
#define IMPEL__EACH_9(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_8(m, c, __VA_ARGS__)
#define IMPEL__EACH_10(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_9(m, c, __VA_ARGS__)
#define IMPEL__EACH_11(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_10(m, c, __VA_ARGS__)
#define IMPEL__EACH_12(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_11(m, c, __VA_ARGS__)
#define IMPEL__EACH_13(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_12(m, c, __VA_ARGS__)
#define IMPEL__EACH_14(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_13(m, c, __VA_ARGS__)
#define IMPEL__EACH_15(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_14(m, c, __VA_ARGS__)
#define IMPEL__EACH_16(m, c, x, ...) IMPEL__ONE(m, c, x) IMPEL__EACH_15(m, c, __VA_ARGS__)

// The arguments after the first n.
#define IMPEL__DROP(n, ...) IMPEL__JOIN(IMPEL__DROP_, n)(__VA_ARGS__)
#define IMPEL__DROP_0(...) __VA_ARGS__
#define IMPEL__DROP_1(x, ...) IMPEL__DROP_0(__VA_ARGS__)
#define IMPEL__DROP_2(x, ...) IMPEL__DROP_1(__VA_ARGS__)
#define IMPEL__DROP_3(x, ...) IMPEL__DROP_2(__VA_ARGS__)
#define IMPEL__DROP_4(x, ...) IMPEL__DROP_3(__VA_ARGS__)
#define IMPEL__DROP_5(x, ...) IMPEL__DROP_4(__VA_ARGS__)
#define IMPEL__DROP_6(x, ...) IMPEL__DROP_5(__VA_ARGS__)
#define IMPEL__DROP_7(x, ...) IMPEL__DROP_6(__VA_ARGS__)
#define IMPEL__DROP_8(x, ...) IMPEL__DROP_7(__VA_ARGS__)
#define IMPEL__DROP_9(x, ...) IMPEL__DROP_8(__VA_ARGS__)
#define IMPEL__DROP_10(x, ...) IMPEL__DROP_9(__VA_ARGS__)
#define IMPEL__DROP_11(x, ...) IMPEL__DROP_10(__VA_ARGS__)
#define IMPEL__DROP_12(x, ...) IMPEL__DROP_11(__VA_ARGS__)
#define IMPEL__DROP_13(x, ...) IMPEL__DROP_12(__VA_ARGS__)
#define IMPEL__DROP_14(x, ...) IMPEL__DROP_13(__VA_ARGS__)
#define IMPEL__DROP_15(x, ...) IMPEL__DROP_14(__VA_ARGS__)
#define IMPEL__DROP_16(x, ...) IMPEL__DROP_15(__VA_ARGS__)
// clang-format on

#define IMPEL__MAYBE_UNUSED __attribute__((unused))

// Stops gcc from warning that a variable is uninitialised when only its address is kept.
#if __GNUC__ >= 11 && !defined(__clang__)
#define IMPEL__ADDRESS_ONLY(position) __attribute__((access(none, position)))
#else
#define IMPEL__ADDRESS_ONLY(position)
#endif

// In C++, g++ warns of each field that a designated initialiser leaves out.
// clang-format off
#if defined(__cplusplus) && !defined(__clang__)
#define IMPEL__POLICY(...) \
    ([&] { \
        _Pragma("GCC diagnostic push") \
        _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"") \
        const impel_policy impel__policy = {__VA_ARGS__}; \
        _Pragma("GCC diagnostic pop") \
        return impel__policy; \
    }())
#else
#define IMPEL__POLICY(...) ((impel_policy){__VA_ARGS__})
#endif
// clang-format on

#ifdef __cplusplus
#define IMPEL__NULL nullptr
#define IMPEL__ALIGNOF(T) alignof(T)
#define IMPEL__STATIC_ASSERT static_assert
#else
#define IMPEL__NULL NULL
#define IMPEL__ALIGNOF(T) _Alignof(T)
#define IMPEL__STATIC_ASSERT _Static_assert
#endif

#endif
