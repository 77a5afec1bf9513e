// Division is slow on every device. Where the host knows the divisor and the numbers have 32 bits,
// a multiplication by its reciprocal gives the same quotient.
#include "algorithms/lowering/indices.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/function.h"
#include "algorithms/lowering/length.h"

// `reciprocal` is 2^64 / divisor, rounded up. If it is 0, the operator divides instead.
IMPEL_MAP(regrouped, uint64_t, (uint64_t, index), (uint64_t, divisor),
          IMPEL_CAPTURE(uint64_t, reciprocal), IMPEL_CAPTURE(uint64_t, quotient_step),
          IMPEL_CAPTURE(uint64_t, remainder_step), {
              const uint64_t narrow = index & 0xffffffffU;
              uint64_t quotient =
                  ((narrow * (reciprocal & 0xffffffffU) >> 32) + narrow * (reciprocal >> 32)) >> 32;
              if (reciprocal == 0 && divisor != 0)
                  quotient = index / divisor;
              return quotient * quotient_step + (index - quotient * divisor) * remainder_step;
          });

// (index / divisor) * quotient_step + (index % divisor) * remainder_step
static expr regroup(lowering *job, index_below index, expr divisor, uint64_t quotient_step,
                    uint64_t remainder_step)
{
    const bool is_known = divisor->kind == IMPEL_VIEW_CONSTANT && call_ok(job->call);
    const uint64_t number = is_known ? *(const uint64_t *)divisor->as.constant : 0;
    const bool is_narrow = number > 1 && max_u64(number, index.bound) <= UINT32_MAX;
    const impel_op op =
        regrouped(is_narrow ? UINT64_MAX / number + 1 : 0, quotient_step, remainder_step);
    return function_call(job, op, (expr[]){index.index, divisor}, 2);
}

expr index_quotient(lowering *job, index_below index, expr divisor)
{
    return regroup(job, index, divisor, 1, 0);
}

expr index_remainder(lowering *job, index_below index, expr divisor)
{
    return regroup(job, index, divisor, 0, 1);
}

expr matrix_rows(lowering *job, impel_length length, uint64_t columns)
{
    if (!length.count)
        return expr_u64(job, length.capacity / columns);
    return expr_binary(job, IMPEL_BUILTIN_DIVIDES, length_value(job, length),
                       expr_u64(job, columns));
}

expr index_transposed(lowering *job, index_below index, impel_length length, uint64_t columns)
{
    return regroup(job, index, matrix_rows(job, length, columns), 1, columns);
}
