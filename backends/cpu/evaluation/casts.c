// Conversions between every two number types.
#include "backends/cpu/evaluation/numbers.h"

// clang-format off

// How a number of each family converts. Bools and signed results of integers define no loops: a
// bool converts as the byte that holds it, and a result's bits do not depend on its having a sign.
#define INTEGER_TO_BOOLEAN(loop, R, bits, T) CPU_UNARY(loop, R, T, a != 0)
#define INTEGER_TO_SIGNED(loop, R, bits, T)
#define INTEGER_TO_UNSIGNED(loop, R, bits, T) CPU_UNARY(loop, R, T, a)
#define INTEGER_TO_FLOAT INTEGER_TO_UNSIGNED
#define FLOAT_TO_BOOLEAN INTEGER_TO_BOOLEAN
#define FLOAT_TO_SIGNED(loop, R, bits, T) SATURATING(loop, R, T, INT##bits##_MIN, INT##bits##_MAX)
#define FLOAT_TO_UNSIGNED(loop, R, bits, T) SATURATING(loop, R, T, 0, UINT##bits##_MAX)
#define FLOAT_TO_FLOAT INTEGER_TO_UNSIGNED

// Where a float cannot hold `high`, it rounds to the first value that is out of range.
#define SATURATING(loop, R, T, low, high) \
    CPU_UNARY(loop, R, T, a >= (T)(high) ? (R)(high) : a > (T)(low) ? (R)a : a == a ? (R)(low) : 0)

// A macro cannot be used inside its own expansion. So each row of the list leaves behind a use of
// the list that is not yet expanded, and ONCE_MORE then expands those.
#define NOTHING()
#define THE_LIST() NUMBER_TYPES
#define EACH_TARGET(...) THE_LIST NOTHING()()(__VA_ARGS__)
#define ONCE_MORE(...) __VA_ARGS__

#define LOOP(KIND, to, R, FAMILY, bits, digits, device_name, features, FROM, from, T) \
    FROM##_TO_##FAMILY(from##_to_##to, R, bits, T)
#define LOOPS_FROM_BOOLEAN(from, T)
#define LOOPS_FROM_SIGNED(from, T) EACH_TARGET(LOOP, INTEGER, from, T)
#define LOOPS_FROM_UNSIGNED LOOPS_FROM_SIGNED
#define LOOPS_FROM_FLOAT(from, T) EACH_TARGET(LOOP, FLOAT, from, T)
#define LOOPS_FROM(KIND, from, T, FAMILY, ...) LOOPS_FROM_##FAMILY(from, T)
ONCE_MORE(NUMBER_TYPES(LOOPS_FROM, ~))

// `sign` is the letter of the loops that give signed integers.
#define LOOP_TO_BOOLEAN(from, to, sign, bits) impel__loops_##from##_to_##to
#define LOOP_TO_SIGNED(from, to, sign, bits) impel__loops_##from##_to_##sign##bits
#define LOOP_TO_UNSIGNED LOOP_TO_BOOLEAN
#define LOOP_TO_FLOAT LOOP_TO_BOOLEAN
#define ENTRY(KIND, to, R, FAMILY, bits, digits, device_name, features, from, sign) \
    [IMPEL_KIND_##KIND] = LOOP_TO_##FAMILY(from, to, sign, bits),
#define ROW_BOOLEAN(from) EACH_TARGET(ENTRY, u8, u)
#define ROW_SIGNED(from) EACH_TARGET(ENTRY, from, u)
#define ROW_UNSIGNED ROW_SIGNED
#define ROW_FLOAT(from) EACH_TARGET(ENTRY, from, i)
#define ROW(KIND, from, T, FAMILY, ...) [IMPEL_KIND_##KIND] = {ROW_##FAMILY(from)},

static const impel_loops *const loops[NUMBER_KINDS][NUMBER_KINDS] = {
    ONCE_MORE(NUMBER_TYPES(ROW, ~))
};

// clang-format on

const impel_loops *cpu_cast_loops(impel_kind from, impel_kind to)
{
    return from < NUMBER_KINDS && to < NUMBER_KINDS ? loops[from][to] : NULL;
}
