// What the sorts share: keys and values that move between their home and a spare copy.
#ifndef KERNELS_SORTED_H
#define KERNELS_SORTED_H

#include "kernels/primitives/primitives.h"

// Binds p->keys and p->spare_keys as `key_name`, and p->values and p->spare_values as value_t.
static inline void bind_sorted(kernel *built, const char *key_name, const impel_view *keys,
                               const impel_view *values, uint64_t spare_count)
{
    const impel_type *const value_type =
        values ? carried_type(values->type) : impel_type_number(IMPEL_KIND_U8);
    kernel_define(built, "HAS_VALUES", values != NULL);
    kernel_type(built, "value_t", value_type);
    kernel_pointer(built, "keys", key_name, &keys->as.memory);
    kernel_pointer(built, "values", "value_t", values ? &values->as.memory : NULL);
    kernel_scratch(built, "spare_keys", key_name, spare_count, keys->type->size);
    kernel_scratch(built, "spare_values", "value_t", values ? spare_count : 0, value_type->size);
}

#endif
