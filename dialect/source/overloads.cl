// Chooses a function by its arguments' types, as C++ and <tgmath.h> do. The devices' own overloads
// will not do: they differ on integers and on mixed arguments, and plain C has none.
//
// BY_TYPES_n(narrow, wide, ...) calls `narrow` if all n arguments are floats, and else `wide`.
// BY_FIRST_TYPE asks that of the first of two. REAL_TYPE(is_float) is float or double.

// Adding a long leaves only a float at four bytes.
#define IS_FLOAT(x) (sizeof((x) + 0L) == 4)

#if HAS_F64
typedef double widest_float;
#else
typedef float widest_float;
#endif

// clang-format off
#ifdef __cplusplus

template <bool is_float> struct real_type { typedef widest_float type; };
template <> struct real_type<true> { typedef float type; };
#define REAL_TYPE(is_float) real_type<(is_float)>::type

template <bool is_float, class N, N &narrow, class W, W &wide> struct chosen_form {
    template <class... A> IMPEL_FN widest_float call(A... a) { return wide(a...); }
};
template <class N, N &narrow, class W, W &wide> struct chosen_form<true, N, narrow, W, wide> {
    template <class... A> IMPEL_FN float call(A... a) { return narrow(a...); }
};
#define CHOSEN_FORM(is_float, narrow, wide) \
    (chosen_form<(is_float), decltype(narrow), narrow, decltype(wide), wide>::call)
#define BY_TYPES_1(narrow, wide, x) CHOSEN_FORM(IS_FLOAT(x), narrow, wide)(x)
#define BY_TYPES_2(narrow, wide, x, y) CHOSEN_FORM(IS_FLOAT(x) && IS_FLOAT(y), narrow, wide)(x, y)
#define BY_TYPES_3(narrow, wide, x, y, z) \
    CHOSEN_FORM(IS_FLOAT(x) && IS_FLOAT(y) && IS_FLOAT(z), narrow, wide)(x, y, z)
#define BY_FIRST_TYPE(narrow, wide, x, n) CHOSEN_FORM(IS_FLOAT(x), narrow, wide)(x, n)

template <class A, class B> IMPEL_FN auto any_min(A a, B b) -> decltype(a + b)
{ return b < a ? b : a; }
template <class A, class B> IMPEL_FN auto any_max(A a, B b) -> decltype(a + b)
{ return a < b ? b : a; }
template <class A> IMPEL_FN auto any_abs(A a) -> decltype(+a) { return a < 0 ? -a : +a; }
IMPEL_FN float any_abs(float a) { return IMPEL_MATH32(fabs)(a); }
#if HAS_F64
IMPEL_FN double any_abs(double a) { return fabs(a); }
#endif

#else

// OpenCL C lets no expression choose between two functions, only between two calls. Each argument
// is copied first, or the text of nested calls would triple at each level.
#define CHOOSE_EXPR __builtin_choose_expr
#define COPY_ARGUMENT(name, x) const __typeof__(+(x)) name = (x)
#define REAL_TYPE(is_float) __typeof__(CHOOSE_EXPR(is_float, 0.0f, (widest_float)0))

#define BY_TYPES_1(narrow, wide, x) \
    ({ COPY_ARGUMENT(a, x); CHOOSE_EXPR(IS_FLOAT(a), narrow(a), wide(a)); })
#define BY_TYPES_2(narrow, wide, x, y) \
    ({ COPY_ARGUMENT(a, x); COPY_ARGUMENT(b, y); \
       CHOOSE_EXPR(IS_FLOAT(a) && IS_FLOAT(b), narrow(a, b), wide(a, b)); })
#define BY_TYPES_3(narrow, wide, x, y, z) \
    ({ COPY_ARGUMENT(a, x); COPY_ARGUMENT(b, y); COPY_ARGUMENT(c, z); \
       CHOOSE_EXPR(IS_FLOAT(a) && IS_FLOAT(b) && IS_FLOAT(c), narrow(a, b, c), wide(a, b, c)); })
#define BY_FIRST_TYPE(narrow, wide, x, n) \
    ({ COPY_ARGUMENT(a, x); COPY_ARGUMENT(b, n); \
       CHOOSE_EXPR(IS_FLOAT(a), narrow(a, b), wide(a, b)); })

#define any_min(x, y) ({ COPY_ARGUMENT(a, x); COPY_ARGUMENT(b, y); b < a ? b : a; })
#define any_max(x, y) ({ COPY_ARGUMENT(a, x); COPY_ARGUMENT(b, y); a < b ? b : a; })
#define any_abs(x) \
    ({ COPY_ARGUMENT(a, x); \
       CHOOSE_EXPR(IS_FLOAT(a), IMPEL_MATH32(fabs)((float)a), \
                   CHOOSE_EXPR(sizeof(a + 0.0f) == 8, fabs((widest_float)a), a < 0 ? -a : a)); })

#endif

// For modf, the pointer decides.
#define ANY_MODF(x, whole) \
    MODF_FOR(sizeof(*(whole)) == 4)((REAL_TYPE(sizeof(*(whole)) == 4))(x), whole)
#if defined(__cplusplus) || defined(__OPENCL_VERSION__)
#define MODF_FOR(is_float) modf
#else
#define MODF_FOR(is_float) CHOOSE_EXPR(is_float, modff, modf)
#endif
// clang-format on
