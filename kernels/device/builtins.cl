// The built-in operators, on numbers of type T. Integers wrap, by working in the unsigned type W.

#define int_negate(T, W, a, b) (T)((W)0 - (W)a)
#define int_logical_not(T, W, a, b) (a == 0)
#define int_plus(T, W, a, b) (T)((W)a + (W)b)
#define int_minus(T, W, a, b) (T)((W)a - (W)b)
#define int_multiplies(T, W, a, b) (T)((W)a * (W)b)
#define int_divides(T, W, a, b) \
    (b == 0 ? (T)0 : (T)-1 < (T)0 && b == (T)-1 ? int_negate(T, W, a, b) : (T)(a / b))
#define int_min(T, W, a, b) (b < a ? b : a)
#define int_max(T, W, a, b) (a < b ? b : a)
#define int_bit_and(T, W, a, b) (T)(a & b)
#define int_bit_or(T, W, a, b) (T)(a | b)
#define int_bit_xor(T, W, a, b) (T)(a ^ b)
#define int_equal(T, W, a, b) (a == b)
#define int_not_equal(T, W, a, b) (a != b)
#define int_less(T, W, a, b) (a < b)
#define int_greater(T, W, a, b) (b < a)

#define float_negate(T, W, a, b) (-a)
#define float_logical_not(T, W, a, b) (a == 0)
#define float_plus(T, W, a, b) (a + b)
#define float_minus(T, W, a, b) (a - b)
#define float_multiplies(T, W, a, b) (a * b)
#define float_divides(T, W, a, b) (a / b)
#define float_min(T, W, a, b) (float_less(T, W, b, a) ? b : a)
#define float_max(T, W, a, b) (float_less(T, W, a, b) ? b : a)
#define float_equal(T, W, a, b) (a == b || (a != a && b != b))
#define float_not_equal(T, W, a, b) (!float_equal(T, W, a, b))
#define float_less(T, W, a, b) (a == a && !(a >= b))
#define float_greater(T, W, a, b) float_less(T, W, b, a)

// Converts x from the float type F to the integer type T, clamping it to T's range. NaN gives 0. If
// F cannot hold `highest` exactly, it rounds up to a power of two, so the test is still right.
#define saturate(T, F, x, lowest, highest) \
    (x != x ? (T)0 : x <= (F)(lowest) ? (T)(lowest) : x >= (F)(highest) ? (T)(highest) : (T)x)
#define saturate_unsigned(T, F, x) saturate(T, F, x, 0, (T)~0UL)
#define saturate_signed(T, F, x) saturate(T, F, x, -highest_signed(T) - 1, highest_signed(T))
#define highest_signed(T) (i64)(~0UL >> (65 - 8 * sizeof(T)))
