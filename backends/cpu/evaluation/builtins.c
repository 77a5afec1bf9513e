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

// Wrapping arithmetic is the same with and without a sign, so only the unsigned types define it.
#define LOOPS_UNSIGNED(n, T, bits) \
    CPU_UNARY(negate_##bits, T, T, 0U - a) \
    CPU_UNARY(not_##bits, bool, T, a == 0) \
    CPU_BINARY(COMBINE, plus_##bits, T, T, a + b) \
    CPU_BINARY(MAP, minus_##bits, T, T, a - b) \
    CPU_BINARY(FOLD, multiplies_##bits, T, T, 1U * a * b) \
    CPU_BINARY(FOLD, and_##bits, T, T, a & b) \
    CPU_BINARY(FOLD, or_##bits, T, T, a | b) \
    CPU_BINARY(FOLD, xor_##bits, T, T, a ^ b) \
    CPU_BINARY(MAP, equal_##bits, bool, T, a == b) \
    CPU_BINARY(MAP, unequal_##bits, bool, T, a != b) \
    CPU_BINARY(MAP, divides_##n, T, T, b == 0 ? 0 : a / b) \
    ORDER(FOLD, n, T, INTEGER_LESS)

#define LOOPS_SIGNED(n, T, bits) \
    CPU_BINARY(MAP, divides_##n, T, T, \
               b == 0 ? 0 : b == -1 ? (T)(0U - (uint##bits##_t)a) : a / b) \
    ORDER(FOLD, n, T, INTEGER_LESS)

#define LOOPS_FLOAT(n, T, bits) \
    CPU_UNARY(negate_##n, T, T, -a) \
    CPU_UNARY(not_##n, bool, T, a == 0) \
    CPU_BINARY(COMBINE, plus_##n, T, T, a + b) \
    CPU_BINARY(MAP, minus_##n, T, T, a - b) \
    CPU_BINARY(COMBINE, multiplies_##n, T, T, a * b) \
    CPU_BINARY(MAP, equal_##n, bool, T, FLOAT_EQUAL(a, b)) \
    CPU_BINARY(MAP, unequal_##n, bool, T, !FLOAT_EQUAL(a, b)) \
    CPU_BINARY(MAP, divides_##n, T, T, a / b) \
    CPU_BINARY(COMPARE, below_##n, bool, T, a < b) \
    CPU_BINARY(COMPARE, above_##n, bool, T, a > b) \
    ORDER(COMBINE, n, T, FLOAT_LESS)

#define LOOPS_BOOLEAN(n, T, bits) CPU_UNARY(unchanged, uint8_t, uint8_t, a)

#define LOOPS(KIND, n, T, FAMILY, bits, ...) LOOPS_##FAMILY(n, T, bits)
NUMBER_TYPES(LOOPS, ~)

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
#define ROW_SIGNED(n, bits) \
    ARITHMETIC_ENTRIES(bits) EQUALITY_ENTRIES(bits) BIT_ENTRIES(bits) ORDER_ENTRIES(n)
#define ROW_UNSIGNED ROW_SIGNED
#define ROW_FLOAT(n, bits) ARITHMETIC_ENTRIES(n) EQUALITY_ENTRIES(n) ORDER_ENTRIES(n)
// As in C, a result that is not zero becomes true.
#define ROW_BOOLEAN(n, bits) \
    ENTRY(NEGATE, unchanged) ENTRY(PLUS, or_8) ENTRY(MINUS, xor_8) ENTRY(MULTIPLIES, and_8) \
    EQUALITY_ENTRIES(8) BIT_ENTRIES(8) ORDER_ENTRIES(u8)
#define ROW(KIND, n, T, FAMILY, bits, ...) [IMPEL_KIND_##KIND] = {ROW_##FAMILY(n, bits)},

static const impel_loops *const loops[NUMBER_KINDS][IMPEL_BUILTIN_GREATER + 1] = {
    NUMBER_TYPES(ROW, ~)
};

// clang-format on

const impel_loops *cpu_builtin_loops(impel_builtin builtin, impel_kind kind)
{
    return kind < NUMBER_KINDS && builtin <= IMPEL_BUILTIN_GREATER ? loops[kind][builtin] : NULL;
}

const impel_loops *cpu_loops_without_nans(impel_builtin builtin, impel_kind kind)
{
    const bool is_less = builtin == IMPEL_BUILTIN_LESS;
    if (kind == IMPEL_KIND_F32)
        return is_less ? impel__loops_below_f32 : impel__loops_above_f32;
    if (kind == IMPEL_KIND_F64)
        return is_less ? impel__loops_below_f64 : impel__loops_above_f64;
    return NULL;
}
