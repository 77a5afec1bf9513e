// The built-in operators on every number type.
#include "backends/cpu/evaluation/numbers.h"

// clang-format off

// What depends on the order of a type, given `less`, a macro of two numbers.
#define ORDER(form, n, T, less) \
    CPU_BINARY(form, min_##n, T, T, less(b, a) ? b : a) \
    CPU_BINARY(form, max_##n, T, T, less(a, b) ? b : a) \
    CPU_BINARY(COMPARE, less_##n, bool, T, less(a, b)) \
    CPU_BINARY(COMPARE, greater_##n, bool, T, less(b, a))
#define INTEGER_LESS(a, b) ((a) < (b))
#define FLOAT_LESS(a, b) (!((a) >= (b)) & ((a) == (a)))
#define FLOAT_EQUAL(a, b) (((a) == (b)) | (((a) != (a)) & ((b) != (b))))

// Wrapping arithmetic is the same with and without a sign, so each width has it once.
#define INTEGERS(bits, U, S) \
    CPU_UNARY(negate_##bits, U, U, 0U - a) \
    CPU_UNARY(not_##bits, bool, U, a == 0) \
    CPU_BINARY(FOLD, plus_##bits, U, U, a + b) \
    CPU_BINARY(MAP, minus_##bits, U, U, a - b) \
    CPU_BINARY(FOLD, multiplies_##bits, U, U, 1U * a * b) \
    CPU_BINARY(FOLD, and_##bits, U, U, a & b) \
    CPU_BINARY(FOLD, or_##bits, U, U, a | b) \
    CPU_BINARY(FOLD, xor_##bits, U, U, a ^ b) \
    CPU_BINARY(MAP, equal_##bits, bool, U, a == b) \
    CPU_BINARY(MAP, unequal_##bits, bool, U, a != b) \
    CPU_BINARY(MAP, divides_u##bits, U, U, b == 0 ? 0 : a / b) \
    CPU_BINARY(MAP, divides_i##bits, S, S, b == 0 ? 0 : b == -1 ? (S)(0U - (U)a) : a / b) \
    ORDER(FOLD, u##bits, U, INTEGER_LESS) \
    ORDER(FOLD, i##bits, S, INTEGER_LESS)

#define FLOATS(n, T) \
    CPU_UNARY(negate_##n, T, T, -a) \
    CPU_UNARY(not_##n, bool, T, a == 0) \
    CPU_BINARY(COMBINE, plus_##n, T, T, a + b) \
    CPU_BINARY(MAP, minus_##n, T, T, a - b) \
    CPU_BINARY(COMBINE, multiplies_##n, T, T, a * b) \
    CPU_BINARY(MAP, equal_##n, bool, T, FLOAT_EQUAL(a, b)) \
    CPU_BINARY(MAP, unequal_##n, bool, T, !FLOAT_EQUAL(a, b)) \
    CPU_BINARY(MAP, divides_##n, T, T, a / b) \
    ORDER(COMBINE, n, T, FLOAT_LESS)

INTEGERS(8, uint8_t, int8_t)
INTEGERS(16, uint16_t, int16_t)
INTEGERS(32, uint32_t, int32_t)
INTEGERS(64, uint64_t, int64_t)
FLOATS(f32, float)
FLOATS(f64, double)
CPU_UNARY(unchanged, uint8_t, uint8_t, a)

#define ENTRY(BUILTIN, name) [IMPEL_BUILTIN_##BUILTIN] = impel__loops_##name,
#define ARITHMETIC_ENTRIES(n) \
    ENTRY(NEGATE, negate_##n) ENTRY(PLUS, plus_##n) ENTRY(MINUS, minus_##n) \
    ENTRY(MULTIPLIES, multiplies_##n)
#define EQUALITY_ENTRIES(n) \
    ENTRY(LOGICAL_NOT, not_##n) ENTRY(EQUAL, equal_##n) ENTRY(NOT_EQUAL, unequal_##n)
#define BIT_ENTRIES(n) ENTRY(BIT_AND, and_##n) ENTRY(BIT_OR, or_##n) ENTRY(BIT_XOR, xor_##n)
#define ORDER_ENTRIES(n) \
    ENTRY(DIVIDES, divides_##n) ENTRY(MIN, min_##n) ENTRY(MAX, max_##n) ENTRY(LESS, less_##n) \
    ENTRY(GREATER, greater_##n)
#define INTEGER_ROW(n, bits) \
    {ARITHMETIC_ENTRIES(bits) EQUALITY_ENTRIES(bits) BIT_ENTRIES(bits) ORDER_ENTRIES(n)}
#define FLOAT_ROW(n) {ARITHMETIC_ENTRIES(n) EQUALITY_ENTRIES(n) ORDER_ENTRIES(n)}

static const impel_loops *const loops[IMPEL_KIND_F64 + 1][IMPEL_BUILTIN_GREATER + 1] = {
    // As in C, a result that is not zero becomes true.
    [IMPEL_KIND_BOOL] = {
        ENTRY(NEGATE, unchanged) ENTRY(PLUS, or_8) ENTRY(MINUS, xor_8) ENTRY(MULTIPLIES, and_8)
        EQUALITY_ENTRIES(8) BIT_ENTRIES(8) ORDER_ENTRIES(u8)},
    [IMPEL_KIND_I8] = INTEGER_ROW(i8, 8),
    [IMPEL_KIND_U8] = INTEGER_ROW(u8, 8),
    [IMPEL_KIND_I16] = INTEGER_ROW(i16, 16),
    [IMPEL_KIND_U16] = INTEGER_ROW(u16, 16),
    [IMPEL_KIND_I32] = INTEGER_ROW(i32, 32),
    [IMPEL_KIND_U32] = INTEGER_ROW(u32, 32),
    [IMPEL_KIND_I64] = INTEGER_ROW(i64, 64),
    [IMPEL_KIND_U64] = INTEGER_ROW(u64, 64),
    [IMPEL_KIND_F32] = FLOAT_ROW(f32),
    [IMPEL_KIND_F64] = FLOAT_ROW(f64),
};

// clang-format on

const impel_loops *cpu_builtin_loops(impel_builtin builtin, impel_kind kind)
{
    return kind <= IMPEL_KIND_F64 && builtin <= IMPEL_BUILTIN_GREATER ? loops[kind][builtin] : NULL;
}
