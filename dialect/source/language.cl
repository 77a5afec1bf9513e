// What C, OpenCL C and the C++ of CUDA and HIP all have, but spell in different ways.

#ifdef __cplusplus
#define DEDUCED_TYPE auto
#define STATIC_ASSERT static_assert
#else
#define DEDUCED_TYPE __auto_type
#define STATIC_ASSERT _Static_assert
#endif

// Where one thread runs a whole group, the group's arrays are ordinary variables.
#ifndef IN_GROUP
#define IN_GROUP
#endif

// A plain char has the sign that it had where the operator was written. Where that is this
// compiler's own, it stays plain, because C++ lets no other char point to a string.
#if '\xff' < 0
#define PLAIN_CHAR_SIGNED char
#define PLAIN_CHAR_UNSIGNED unsigned char
#else
#define PLAIN_CHAR_SIGNED signed char
#define PLAIN_CHAR_UNSIGNED char
#endif

// The built-in functions take pointers to any address space, but in OpenCL C their result is in
// none. NVRTC has only the plain functions.
#ifdef __OPENCL_VERSION__
// clang-format off
#define GIVING_TARGET(function, to, second, bytes) \
    ({ __typeof__((to) + 0) target = (to); function(target, second, bytes); target; })
// clang-format on
#define COPY_BYTES(to, from, bytes) GIVING_TARGET(__builtin_memcpy, to, from, bytes)
#define SET_BYTES(to, value, bytes) GIVING_TARGET(__builtin_memset, to, value, bytes)
#elif defined(__GNUC__) || defined(__clang__)
#define COPY_BYTES __builtin_memcpy
#define SET_BYTES __builtin_memset
#else
#define COPY_BYTES memcpy
#define SET_BYTES memset
#endif

// Only a host's C compiler would want <stdio.h> for it.
#if defined(__cplusplus) || defined(__OPENCL_VERSION__)
#define PRINT_FORMATTED printf
#else
#define PRINT_FORMATTED __builtin_printf
#endif
