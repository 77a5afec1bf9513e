// What C, OpenCL C and the C++ of CUDA and HIP all have, but spell in different ways.

#ifdef __cplusplus
#define DEDUCED_TYPE auto
#define STATIC_ASSERT static_assert
#else
#define DEDUCED_TYPE __auto_type
#define STATIC_ASSERT _Static_assert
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

// The built-in functions take pointers to any address space. NVRTC has only the plain ones.
#if defined(__GNUC__) || defined(__clang__) || defined(__OPENCL_VERSION__)
#define COPY_BYTES __builtin_memcpy
#define SET_BYTES __builtin_memset
#else
#define COPY_BYTES memcpy
#define SET_BYTES memset
#endif

// Only a host's C compiler would want <stdio.h> for it.
#if defined(__cplusplus) || defined(__OPENCL_VERSION__)
#define PRINT printf
#else
#define PRINT __builtin_printf
#endif
