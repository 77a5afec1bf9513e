// A search starts from the shape in use, and changes one thing at a time.
#include "candidates.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_GROUP = 64,
    LEAST_ITEM_BYTES = 8,
    MOST_ITEM_BYTES = 256,
    MOST_WORK_ITEMS = 2048, // on a compute unit, if the device does not say
    AHEAD_KIB_A_UNIT = 32,
};

const char *size_name(uint64_t count)
{
    if (count <= UINT64_C(1) << 16)
        return "tiny";
    return count <= UINT64_C(1) << 21 ? "small" : "large";
}

bool shape_find(const char *text, const char *kernel, const char *size, tile_shape *found)
{
    char name[64];
    const size_t length = (size_t)snprintf(name, sizeof name, "%s/%s", kernel, size);
    while (*text != '\0' && strncmp(text, name, length) != 0) {
        text += strcspn(text, "\n");
        text += *text != '\0';
    }
    if (*text == '\0')
        return false;
    uint32_t *const numbers[] = {&found->group,      &found->item_bytes, &found->resident,
                                 &found->pack_bytes, &found->ahead_kib,  &found->crossover};
    char *at = (char *)text + length;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = (uint32_t)strtoul(at + 1, &at, 10);
    return true;
}

void shape_print(FILE *to, const char *kernel, const char *size, tile_shape shape)
{
    fprintf(to, "%s/%s:%" PRIu32 ":%" PRIu32 ":%" PRIu32 ":%" PRIu32 ":%" PRIu32 ":%" PRIu32,
            kernel, size, shape.group, shape.item_bytes, shape.resident, shape.pack_bytes,
            shape.ahead_kib, shape.crossover);
}

// Where any number of items will do, it changes by about a quarter, in whole pairs of 4 bytes.
static uint32_t resized(const workload *of, uint32_t item_bytes, bool grows)
{
    const uint32_t step = of->has_any_items ? (item_bytes / 32 + 1) * 8 : 0;
    if (step > 0)
        return grows ? item_bytes + step : item_bytes - (uint32_t)smaller(step, item_bytes);
    return grows ? 2 * item_bytes : item_bytes / 2;
}

// Most changes keep the registers that the resident groups need about the same.
static tile_shape changed(const impel_device_info *device, const workload *of, uint32_t change,
                          tile_shape shape)
{
    const uint32_t doubled = of->has_any_items ? shape.resident : 2 * shape.resident;
    const uint32_t halved = (shape.resident + 1) / 2;
    switch (change) {
    case 0:
        shape.item_bytes = resized(of, shape.item_bytes, true);
        break;
    case 1:
        shape.item_bytes = resized(of, shape.item_bytes, false);
        shape.resident = doubled;
        break;
    case 2:
        shape.ahead_kib = shape.ahead_kib > 0 ? 0 : device->compute_units * AHEAD_KIB_A_UNIT;
        break;
    case 3:
        shape.group *= 2;
        shape.resident = halved;
        break;
    case 4:
        shape.group /= 2;
        shape.resident *= 2;
        break;
    case 5:
        shape.resident++;
        break;
    case 6:
        shape.resident--;
        break;
    default:
        shape.pack_bytes = of->has_any_items ? 0 : shape.pack_bytes == 16 ? 32 : 16;
    }
    return shape;
}

bool shape_change(const impel_device_info *device, const workload *of, uint32_t change,
                  tile_shape *shape)
{
    const tile_shape before = *shape;
    *shape = changed(device, of, change, before);
    const uint32_t room = device->unit_work_items > 0 ? device->unit_work_items : MOST_WORK_ITEMS;
    shape->resident =
        (uint32_t)smaller(shape->resident, shape->group > 0 ? room / shape->group : 0);
    return shape->group >= LEAST_GROUP && shape->group <= device->max_group_size &&
           shape->item_bytes >= LEAST_ITEM_BYTES && shape->item_bytes <= MOST_ITEM_BYTES &&
           shape->resident > 0 && shape->pack_bytes > 0 &&
           memcmp(shape, &before, sizeof before) != 0;
}
