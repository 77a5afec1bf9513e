// Conversions between every two number types.
#include "backends/cpu/evaluation/numbers.h"

// clang-format off

#define TO_BOOL_AND_FLOATS(n, T) \
    CPU_UNARY(n##_to_bool, bool, T, a != 0) \
    CPU_UNARY(n##_to_f32, float, T, a) \
    CPU_UNARY(n##_to_f64, double, T, a)

// The bits of the result do not depend on whether it has a sign.
#define FROM_INTEGER(n, T) \
    TO_BOOL_AND_FLOATS(n, T) \
    CPU_UNARY(n##_to_u8, uint8_t, T, a) \
    CPU_UNARY(n##_to_u16, uint16_t, T, a) \
    CPU_UNARY(n##_to_u32, uint32_t, T, a) \
    CPU_UNARY(n##_to_u64, uint64_t, T, a)

// Where a float cannot hold `high`, it rounds to the first value that is out of range.
#define SATURATING(name, R, T, low, high) \
    CPU_UNARY(name, R, T, a >= (T)(high) ? (R)(high) : a > (T)(low) ? (R)a : a == a ? (R)(low) : 0)
#define TO_WIDTH(n, T, bits) \
    SATURATING(n##_to_i##bits, int##bits##_t, T, INT##bits##_MIN, INT##bits##_MAX) \
    SATURATING(n##_to_u##bits, uint##bits##_t, T, 0, UINT##bits##_MAX)
#define FROM_FLOAT(n, T) \
    TO_BOOL_AND_FLOATS(n, T) TO_WIDTH(n, T, 8) TO_WIDTH(n, T, 16) TO_WIDTH(n, T, 32) \
    TO_WIDTH(n, T, 64)

FROM_INTEGER(i8, int8_t)
FROM_INTEGER(u8, uint8_t)
FROM_INTEGER(i16, int16_t)
FROM_INTEGER(u16, uint16_t)
FROM_INTEGER(i32, int32_t)
FROM_INTEGER(u32, uint32_t)
FROM_INTEGER(i64, int64_t)
FROM_INTEGER(u64, uint64_t)
FROM_FLOAT(f32, float)
FROM_FLOAT(f64, double)

// `sign` is the letter of the loops that give signed integers.
#define ENTRY(KIND, n, to) [IMPEL_KIND_##KIND] = impel__loops_##n##_to_##to,
#define ROW(n, sign) { \
    ENTRY(BOOL, n, bool) ENTRY(F32, n, f32) ENTRY(F64, n, f64) \
    ENTRY(I8, n, sign##8) ENTRY(I16, n, sign##16) ENTRY(I32, n, sign##32) ENTRY(I64, n, sign##64) \
    ENTRY(U8, n, u8) ENTRY(U16, n, u16) ENTRY(U32, n, u32) ENTRY(U64, n, u64)}

static const impel_loops *const loops[IMPEL_KIND_F64 + 1][IMPEL_KIND_F64 + 1] = {
    [IMPEL_KIND_BOOL] = ROW(u8, u),
    [IMPEL_KIND_I8] = ROW(i8, u),
    [IMPEL_KIND_U8] = ROW(u8, u),
    [IMPEL_KIND_I16] = ROW(i16, u),
    [IMPEL_KIND_U16] = ROW(u16, u),
    [IMPEL_KIND_I32] = ROW(i32, u),
    [IMPEL_KIND_U32] = ROW(u32, u),
    [IMPEL_KIND_I64] = ROW(i64, u),
    [IMPEL_KIND_U64] = ROW(u64, u),
    [IMPEL_KIND_F32] = ROW(f32, i),
    [IMPEL_KIND_F64] = ROW(f64, i),
};

// clang-format on

const impel_loops *cpu_cast_loops(impel_kind from, impel_kind to)
{
    return from <= IMPEL_KIND_F64 && to <= IMPEL_KIND_F64 ? loops[from][to] : NULL;
}
