// The second source file, whose helper and operator have the names of the first one's.
#include "shared.h"

IMPEL_FUNCTION(int32_t, step, (int32_t x), { return x + 1; });
IMPEL_MAP(adjust, int32_t, (int32_t, x), { return step(x); });

impel_op other_adjust(void)
{
    return adjust;
}

impel_status other_span(impel_range input, span *result)
{
    return impel_transform_reduce(NULL, input, span_of, impel_value_of(span, {INT32_MAX, 0}), widen,
                                  impel_result_of(span, result));
}
