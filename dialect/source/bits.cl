// Operations on bits. The CPU's text compiler has macros for all of them, and a prelude may have
// one for impel_mul_high64.

#ifndef ctz32
IMPEL_FN u32 ctz32(u32 bits)
{
    return impel_popcount32(~bits & (bits - 1));
}

IMPEL_FN u32 ctz64(u64 bits)
{
    return popcount64(~bits & (bits - 1));
}
#endif

#ifndef impel_mul_high64
// Long multiplication, with digits of 32 bits. No sum here can overflow.
IMPEL_FN u64 impel_mul_high64(u64 a, u64 b)
{
    const u64 lowest = (u64)(u32)a * (u32)b;
    const u64 middle = (a >> 32) * (u32)b + (lowest >> 32);
    const u64 other_middle = (u32)a * (b >> 32) + (u32)middle;
    return (a >> 32) * (b >> 32) + (middle >> 32) + (other_middle >> 32);
}
#endif
