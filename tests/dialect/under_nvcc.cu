// Every kind of operator, which nvcc must compile without a warning.
#include <impel/impel.h>

IMPEL_MAP(twice, int32_t, (int32_t, x), { return 2 * x; });
IMPEL_PREDICATE(is_odd, (int32_t, x), { return x % 2 != 0; });
IMPEL_PREDICATE(are_close, (int32_t, x), (int32_t, y), { return x / 4 == y / 4; });
IMPEL_COMBINE(sum, int32_t, { return a + b; });
IMPEL_COMPARE(ascending, int32_t, { return a < b; });
IMPEL_ACTION(mark, (int32_t, x), IMPEL_WRITES(int32_t, marks), { marks[x] = 1; });

// clang-format off
IMPEL_GROUP_KERNEL(number, IMPEL_WRITES(int32_t, numbers), {
    IMPEL_EACH(i, 8) {
        numbers[group.x * 8 + i] = i;
    }
});
// clang-format on
