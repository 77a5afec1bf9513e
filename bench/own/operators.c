// Compiled as a user would compile it, with nothing but -O2.
#include "operators.h"

IMPEL_MAP(negate, uint32_t, (uint32_t, x), { return 0 - x; });
IMPEL_COMBINE(add, uint32_t, { return a + b; });
IMPEL_COMBINE(add_floats, float, { return a + b; });
IMPEL_PREDICATE(is_not_zero, (uint32_t, x), { return x != 0; });

#ifdef __clang__
const user_operators built_by_clang = {&negate, &add, &add_floats, &is_not_zero};
#else
const user_operators built_by_gcc = {&negate, &add, &add_floats, &is_not_zero};
#endif
