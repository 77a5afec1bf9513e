// In C++, what a name in an operator means depends on the namespace that the operator is written
// in.
#include <cmath>
#include <cstdio>
#include <impel/impel.h>

// Here `abs` and `fabs` are C's, which take an int and a double.
namespace plain
{
IMPEL_FUNCTION(float, magnitude, (float x), { return (float)abs((int)x) + sizeof(fabs(x)); });
IMPEL_STRUCT(rec, (int32_t, v));
IMPEL_MAP(halve, float, (rec, x), {
    const rec half = {x.v / 2};
    return (float)half.v;
});
} // namespace plain

namespace overloaded
{
using namespace std;
using plain::magnitude;
IMPEL_MAP(size_of, float, (float, x), { return abs(x) + sizeof(fabs(x)); });
IMPEL_MAP(with_plain_helper, float, (float, x), { return magnitude(x); });
IMPEL_STRUCT(rec, (float, v));
IMPEL_MAP(halve, float, (rec, x), {
    const rec half = {x.v / 2};
    return half.v;
});
} // namespace overloaded

// A namespace of this name must not disturb the macros, which look for overloads of <cmath>'s.
namespace program
{
namespace log
{
}
IMPEL_MAP(root, float, (float, x), { return std::sqrt(x); });
} // namespace program

static bool gives(const char *what, impel_op op, impel_range input, float wanted)
{
    float got = 0;
    const impel_status status = impel_transform(nullptr, input, impel_result(&got), op);
    if (status != IMPEL_OK)
        printf("%s: %s\n", what, impel_error());
    else if (got != wanted)
        printf("%s: %g, not %g\n", what, got, wanted);
    return status == IMPEL_OK && got == wanted;
}

static bool plain_struct_is_used()
{
    using namespace plain;
    const rec x = {3};
    return gives("the first rec", halve, impel_host_of(rec, &x, 1), 1);
}

static bool other_struct_is_used()
{
    using namespace overloaded;
    const rec x = {3};
    return gives("the second rec", halve, impel_host_of(rec, &x, 1), 1.5F);
}

int main()
{
    const float inputs[] = {-1.5F, 4};
    const impel_range negative = impel_host(inputs, 1);
    bool passes = gives("overloads", overloaded::size_of, negative, 1.5F + sizeof(float));
    passes &= gives("a helper", overloaded::with_plain_helper, negative, 1 + sizeof(double));
    passes &= gives("std::", program::root, impel_host(inputs + 1, 1), 2);
    passes &= plain_struct_is_used();
    passes &= other_struct_is_used();
    return passes ? 0 : 1;
}
