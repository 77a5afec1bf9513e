// Views of random numbers. Each maps the indices through one of the functions of impel/random.h.
#include <impel/random.h>

#include "algorithms/values/record.h"
#include "base/type.h"

#define DEFINE_DRAW(name, T)                                         \
    IMPEL_MAP(name, T, (uint64_t, i), IMPEL_CAPTURE(uint64_t, seed), \
              { return impel_##name(seed, i); })

DEFINE_DRAW(random_u64, uint64_t);
DEFINE_DRAW(random_f32, float);
DEFINE_DRAW(random_f64, double);
DEFINE_DRAW(normal_f32, float);
DEFINE_DRAW(normal_f64, double);

static impel_range draws(const char *name, bool is_normal, const impel_type *type, uint64_t seed,
                         uint64_t count)
{
    impel_range failed;
    const impel_status status = type_canonical(type, &type);
    if (status != IMPEL_OK)
        return range_or_failure(status, &failed);
    const impel_range indices = impel_counting(uint64_t, 0, count);
    if (type->kind == IMPEL_KIND_F32)
        return impel_map((is_normal ? normal_f32 : random_f32)(seed), indices);
    if (type->kind == IMPEL_KIND_F64)
        return impel_map((is_normal ? normal_f64 : random_f64)(seed), indices);
    if (type_is_integer(type) && !is_normal)
        return impel_range_cast(type, impel_map(random_u64(seed), indices));
    return range_or_failure(fail(IMPEL_ERROR_TYPE, "%s draws %sfloat or double, not %s", name,
                                 is_normal ? "" : "integers, ", type->name),
                            &failed);
}

impel_range impel_range_random(const impel_type *type, uint64_t seed, uint64_t count)
{
    return draws("impel_random", false, type, seed, count);
}

impel_range impel_range_normal(const impel_type *type, uint64_t seed, uint64_t count)
{
    return draws("impel_normal", true, type, seed, count);
}
