// Type inference for the range macros, in C and in C++. Nothing here is for direct use.
#ifndef IMPEL_DETAIL_GENERIC_H
#define IMPEL_DETAIL_GENERIC_H

#include "../range.h"

// clang-format off
#ifdef __cplusplus
extern "C++" {
namespace impel_detail {
#define IMPEL__OVERLOAD(T, described) \
    static inline const impel_type *type_at(const T *) { return IMPEL_TYPE(described); }
IMPEL__NUMBERS(IMPEL__OVERLOAD)
template <class Pointer> struct access { static const bool is_mutable = true; };
template <class T> struct access<const T *> { static const bool is_mutable = false; };
template <class Pointer> access<Pointer> access_through(Pointer);
template <class T> const T *checked(const T *pointer) { return pointer; }
template <class T> const T *address_of(const T &value) { return &value; }
template <class T, size_t count> struct list {
    T all[count];
    const T *first() const { return all; }
};
template <class T, class... Items> list<T, sizeof...(Items)> list_of(const Items &...items)
{
    return {{items...}};
}
} // namespace impel_detail
}
#define IMPEL__TYPE_AT(pointer) impel_detail::type_at(decltype(&*(pointer))())
#define IMPEL__TYPE_OF(value) impel_detail::type_at(static_cast<__typeof__(value) *>(nullptr))
#define IMPEL__IS_MUTABLE(pointer) decltype(impel_detail::access_through(pointer))::is_mutable
#define IMPEL__CHECKED(T, pointer) impel_detail::checked<T>(pointer)
#define IMPEL__ADDRESS_OF(T, ...) impel_detail::address_of<T>(__VA_ARGS__)
#define IMPEL__LIST(T, ...) \
    impel_detail::list_of<T>(__VA_ARGS__).first(), \
    sizeof(impel_detail::list_of<T>(__VA_ARGS__).all) / sizeof(T)
#else
#define IMPEL__ASSOCIATE(T, described) , T: IMPEL_TYPE(described)
// The name is what a compiler shows when impel_host, say, is given a struct.
struct impel__not_a_number_so_use_the_macro_that_ends_in_of { char unused; };
#define IMPEL__TYPE_OF(value) \
    _Generic((value) IMPEL__NUMBERS(IMPEL__ASSOCIATE), \
             default: (struct impel__not_a_number_so_use_the_macro_that_ends_in_of){0})
#define IMPEL__TYPE_AT(pointer) IMPEL__TYPE_OF(*(pointer))
#define IMPEL__IS_MUTABLE(pointer) \
    _Generic(1 ? (__typeof__(((void)0, (pointer))))1 : (void *)1, void *: true, default: false)
#define IMPEL__CHECKED(T, pointer) _Generic(*(pointer), T: (pointer))
#define IMPEL__ADDRESS_OF(T, ...) ((T[]){__VA_ARGS__})
#define IMPEL__LIST(T, ...) \
    (const T[]){__VA_ARGS__}, sizeof((const T[]){__VA_ARGS__}) / sizeof(T)
#endif
#define IMPEL__RANGES(...) IMPEL__LIST(impel_range, __VA_ARGS__)
// clang-format on

#endif
