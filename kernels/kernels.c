// The table of generated primitives.
#include "kernels/kernels.h"

const impel_primitive_slots *kernel_primitive(impel_primitive primitive)
{
    static const impel_primitive_slots slots[IMPEL_PRIMITIVE_SLOTS] = {{0}};
    return &slots[primitive];
}
