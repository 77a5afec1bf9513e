// What a translated operator needs before it, for the host's C compiler. See dialect/declare.h.
// <impel/detail/atomics.h> comes first.
#include <math.h>

#define IMPEL_FN static inline
#define IMPEL_GLOBAL
#define IMPEL_MATH32(name) name##f
#define HAS_F64 1
#define ASSERT(claim, holds) _Static_assert(holds, #claim)
#define OFFSET_OF __builtin_offsetof

typedef int8_t i8;
typedef uint8_t u8;
typedef int16_t i16;
typedef uint16_t u16;
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;

#define impel_popcount32 __builtin_popcount
#define popcount64 __builtin_popcountl
#define impel_clz32 __builtin_clz
#define clz64 __builtin_clzl
#define ctz32 __builtin_ctz
#define ctz64 __builtin_ctzl
#define impel_mul_high64(a, b) ((u64)((__uint128_t)(u64)(a) * (u64)(b) >> 64))
