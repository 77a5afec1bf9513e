// Each layout is here twice: as the view that the call gets, and as plain index arithmetic.
#include "store.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GUARD = 64, // slots on each side; keeps any element's alignment at 64 bytes
    STRIDE = 3,
};

bool can_zip(const impel_type *type)
{
    return !is_number(type) && !has_array_field(type) && type->field_count <= MAX_STORES;
}

// Successive arrays get successive views, so that two mistakes cannot cancel.
static layout choose_layout(const trial *t, const array *of)
{
    static const layout views[] = {LAYOUT_REVERSED, LAYOUT_STRIDED, LAYOUT_MAPPED, LAYOUT_PERMUTED,
                                   LAYOUT_COLUMN};
    if ((of->usage & USAGE_VALUE) != 0)
        return twisted(t, TWIST_RESIDENT) ? LAYOUT_PLAIN : LAYOUT_CONSTANT;
    if ((of->usage & USAGE_PLAIN) != 0)
        return LAYOUT_PLAIN;
    if (twisted(t, TWIST_ZIPPED) && can_zip(of->type))
        return LAYOUT_ZIPPED;
    if (!twisted(t, TWIST_VIEWS))
        return LAYOUT_PLAIN;
    const layout view = views[(t->first_view + (size_t)(of - t->arrays)) % COUNT_OF(views)];
    const bool one_way = (of->usage & USAGE_READ) == 0 || (of->usage & USAGE_WRITTEN) == 0;
    const bool negates =
        is_number(of->type) && !is_float(of->type) && of->type->kind != IMPEL_KIND_BOOL;
    const bool allowed = view == LAYOUT_MAPPED ? one_way && negates : view != LAYOUT_PERMUTED;
    // An input and an output may not overlap through a permutation.
    const layout otherwise =
        twisted(t, TWIST_IN_PLACE) && !one_way ? LAYOUT_STRIDED : LAYOUT_PERMUTED;
    return allowed ? view : otherwise;
}

static uint64_t slot_count(const array *of)
{
    return of->layout == LAYOUT_STRIDED && of->capacity > 0 ? STRIDE * (of->capacity - 1) + 1
                                                            : of->capacity;
}

static uint64_t slot_of(const array *of, uint64_t i)
{
    switch (of->layout) {
    case LAYOUT_REVERSED:
        return of->capacity - 1 - i;
    case LAYOUT_STRIDED:
        return STRIDE * i;
    case LAYOUT_PERMUTED:
        return (i * 2654435761U + 7) % of->capacity; // a prime above any capacity
    default:
        return i;
    }
}

// How many elements can be copied at once.
static uint64_t run_length(const array *of)
{
    return of->layout == LAYOUT_PLAIN ? of->capacity : 1;
}

static uint64_t store_bytes(const store *of)
{
    return of->whole.count * of->whole.type->size;
}

static uint8_t *slot_in(uint8_t *image, const store *of, uint64_t slot)
{
    return image + (of->front + slot) * of->whole.type->size + of->slot_offset;
}

static impel_range host_range(const store *of, uint8_t *image)
{
    return impel_range_host(of->whole.type, image, of->whole.count, true);
}

static void add_store(trial *t, array *to, const impel_type *slot, store made)
{
    made.front = GUARD + (twisted(t, TWIST_UNALIGNED) ? 1 + draw_below(&t->shape, 7) : 0);
    const uint64_t count = made.front + slot_count(to) + GUARD;
    if (twisted(t, TWIST_HOST)) {
        made.host = allocate(count, slot->size);
        made.whole = impel_range_host(slot, made.host, count, true);
    } else {
        made.whole = impel_range_alloc(NULL, slot, count);
        if (!trial_check(t, impel_check(made.whole)))
            return;
    }
    to->stores[to->store_count++] = made;
}

static void add_stores(trial *t, array *to)
{
    const impel_type *type = to->type;
    if (to->layout == LAYOUT_ZIPPED) {
        for (uint32_t i = 0; i < type->field_count; i++) {
            const impel_field *field = &type->fields[i];
            add_store(t, to, field->type,
                      (store){.bytes = field->type->size, .element_offset = field->offset});
        }
    } else if (to->layout == LAYOUT_COLUMN) {
        const impel_field fields[] = {
            {.name = "left", .type = IMPEL_TYPE(uint8_t)},
            {.name = "middle", .type = type},
            {.name = "right", .type = IMPEL_TYPE(uint16_t)},
        };
        char name[64];
        snprintf(name, sizeof name, "around_%s", type->name);
        const impel_type *row = NULL;
        if (trial_check(t, impel_type_struct(name, fields, COUNT_OF(fields), &row)))
            add_store(t, to, row,
                      (store){.bytes = type->size, .slot_offset = row->fields[1].offset});
    } else if (to->layout != LAYOUT_CONSTANT) {
        add_store(t, to, type, (store){.bytes = type->size});
    }
}

static void upload(trial *t, const array *from, const store *to)
{
    uint8_t *image = to->host != NULL ? to->host : allocate(store_bytes(to), 1);
    memset(image, POISON, store_bytes(to));
    for (uint64_t i = 0; i < from->capacity; i += run_length(from)) {
        uint8_t *slot = slot_in(image, to, slot_of(from, i));
        memcpy(slot, (const uint8_t *)at(from, i) + to->element_offset,
               run_length(from) * to->bytes);
        if (from->layout == LAYOUT_MAPPED)
            value_apply(from->type, IMPEL_BUILTIN_NEGATE, slot, slot, slot);
    }
    if (to->host == NULL) {
        trial_check(t, impel_copy(NULL, host_range(to, image), to->whole));
        free(image);
    }
}

static impel_range slots_of(const array *of, uint32_t column)
{
    const store *from = &of->stores[column];
    impel_range whole = from->whole;
    if (from->host != NULL && (of->usage & USAGE_WRITTEN) == 0)
        whole = impel_range_host(whole.type, from->host, whole.count, false);
    return impel_slice(whole, from->front, slot_count(of));
}

static void fill_stores(trial *t, array *of)
{
    of->layout = choose_layout(t, of);
    if (of->store_count == 0)
        add_stores(t, of);
    for (uint32_t i = 0; i < of->store_count; i++)
        upload(t, of, &of->stores[i]);
}

// Places the indices or the length that a view needs.
static void place_plain(trial *t, array *placed)
{
    fill_stores(t, placed);
    if (trial_ok(t))
        placed->range = slots_of(placed, 0);
}

static impel_range permutation_for(trial *t, const array *of)
{
    array *indices = declare(t, IMPEL_TYPE(uint32_t), of->capacity, USAGE_READ | USAGE_PLAIN);
    for (uint64_t i = 0; i < of->capacity; i++)
        store_integer(indices->type, slot_of(of, i), at(indices, i));
    place_plain(t, indices);
    return indices->range;
}

static impel_range zip_of(const array *of)
{
    impel_range columns[MAX_STORES];
    for (uint32_t i = 0; i < of->store_count; i++)
        columns[i] = slots_of(of, i);
    return impel_range_zip(columns, of->store_count);
}

static impel_range view_of(trial *t, const array *of)
{
    switch (of->layout) {
    case LAYOUT_REVERSED:
        return impel_reversed(slots_of(of, 0));
    case LAYOUT_STRIDED:
        return impel_strided(slots_of(of, 0), STRIDE);
    case LAYOUT_PERMUTED:
        return impel_permuted(slots_of(of, 0), permutation_for(t, of));
    case LAYOUT_MAPPED:
        return (of->usage & USAGE_READ) != 0 ? impel_map(IMPEL_NEGATE, slots_of(of, 0))
                                             : impel_map_into(IMPEL_NEGATE, slots_of(of, 0));
    case LAYOUT_COLUMN:
        return impel_column(slots_of(of, 0), 1);
    case LAYOUT_ZIPPED:
        return zip_of(of);
    case LAYOUT_CONSTANT:
        return impel_range_constant(of->type, of->before, 1);
    default:
        return slots_of(of, 0);
    }
}

// Arrays of one length share the count on the device.
static const array *length_for(trial *t, const array *of)
{
    for (const array *earlier = t->arrays; earlier < of; earlier++) {
        if (earlier->length != NULL && earlier->count == of->count)
            return earlier->length;
    }
    array *length = declare(t, t->element->index, 1, USAGE_READ | USAGE_PLAIN);
    const uint64_t excess = of->count % 2 == 0 ? 1 : 1000000000;
    store_integer(length->type, of->count + (twisted(t, TWIST_OVERCOUNT) ? excess : 0),
                  at(length, 0));
    place_plain(t, length);
    return length;
}

void array_place(trial *t, array *placed)
{
    fill_stores(t, placed);
    if (!trial_ok(t))
        return;
    placed->range = view_of(t, placed);
    if ((placed->usage & USAGE_COUNTED) != 0 && twisted(t, TWIST_RESIDENT)) {
        placed->length = length_for(t, placed);
        placed->range = impel_first(placed->range, placed->length->range);
    }
}

static void check_guards(trial *t, const array *of, const store *in, const uint8_t *image)
{
    const uint64_t bytes = store_bytes(in);
    if (image[0] == POISON && memcmp(image, image + 1, bytes - 1) == 0)
        return;
    uint64_t first = 0;
    while (image[first] == POISON)
        first++;
    const array_label label = array_describe(t, of);
    trial_fail(t, "%s: a write outside the range, at index %" PRId64 " of its memory", label.text,
               (int64_t)(first / in->whole.type->size) - (int64_t)in->front);
}

static void download(trial *t, array *to, const store *from)
{
    uint8_t *image = allocate(store_bytes(from), 1);
    if (from->host != NULL)
        memcpy(image, from->host, store_bytes(from));
    else
        trial_check(t, impel_copy(&t->reading, from->whole, host_range(from, image)));
    for (uint64_t i = 0; i < to->capacity; i += run_length(to)) {
        uint8_t *slot = slot_in(image, from, slot_of(to, i));
        if (to->layout == LAYOUT_MAPPED)
            value_apply(to->type, IMPEL_BUILTIN_NEGATE, slot, slot, slot);
        memcpy(to->seen + i * to->type->size + from->element_offset, slot,
               run_length(to) * from->bytes);
        memset(slot, POISON, run_length(to) * from->bytes);
    }
    check_guards(t, to, from, image);
    free(image);
}

bool array_fetch(trial *t, array *fetched)
{
    if (!trial_ok(t) || fetched->store_count == 0)
        return false;
    if (fetched->seen == NULL)
        fetched->seen = allocate(fetched->capacity, fetched->type->size);
    for (uint32_t i = 0; i < fetched->store_count; i++)
        download(t, fetched, &fetched->stores[i]);
    return trial_ok(t);
}

void array_release(trial *t, array *released)
{
    for (uint32_t i = 0; i < released->store_count; i++) {
        const store *each = &released->stores[i];
        if (each->host != NULL)
            free(each->host);
        else
            trial_check(t, impel_free(NULL, each->whole));
    }
    released->store_count = 0;
}

array_label array_describe(const trial *t, const array *of)
{
    static const char *const layouts[] = {
        [LAYOUT_PLAIN] = "plain",     [LAYOUT_REVERSED] = "reversed",
        [LAYOUT_STRIDED] = "strided", [LAYOUT_PERMUTED] = "permuted",
        [LAYOUT_MAPPED] = "mapped",   [LAYOUT_COLUMN] = "column",
        [LAYOUT_ZIPPED] = "zipped",   [LAYOUT_CONSTANT] = "constant",
    };
    array_label label;
    snprintf(label.text, sizeof label.text, "array %td (%s %s of %" PRIu64 " %s)", of - t->arrays,
             layouts[of->layout], (of->usage & USAGE_WRITTEN) != 0 ? "output" : "input",
             of->capacity, of->type->name);
    return label;
}
