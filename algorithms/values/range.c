// Ranges that wrap no other: host arrays, constants and the discard. Also how any range is opened.
#include "algorithms/values/record.h"

#include "base/type.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    HEADER_WORDS = sizeof(range_record) / sizeof(uint64_t)
};

impel_status range_open(const impel_range *range, const range_record **record)
{
    const range_record *root = (const range_record *)range->opaque;
    *record = root;
    if (root->kind == RANGE_FAILED) {
        const failure *carried = (const failure *)root->held;
        return fail(carried->status, "%s", carried->message);
    }
    if (root->kind == RANGE_ZEROED)
        return fail(IMPEL_ERROR_ARGUMENT, "the range is zeroed; for no output use impel_discard");
    if (root->type != range->type || root->count != range->count) {
        return fail(IMPEL_ERROR_ARGUMENT,
                    "the range's type or count was changed; use impel_slice or impel_reinterpret");
    }
    return IMPEL_OK;
}

impel_status impel_range_check(const impel_range *ranges, uint32_t range_count)
{
    if (!ranges && range_count != 0)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_check: `ranges` is NULL");
    const range_record *record = NULL;
    for (uint32_t i = 0; i < range_count; i++)
        IMPEL_TRY(range_open(&ranges[i], &record));
    return IMPEL_OK;
}

impel_status range_start(impel_range *range, range_kind kind, const impel_type *type,
                         uint64_t count, uint32_t flags, const void *held, size_t held_bytes)
{
    const size_t words = HEADER_WORDS + words_for(held_bytes);
    if (words > COUNT_OF(range->opaque)) {
        return fail(IMPEL_ERROR_LIMIT, "a range can hold a value of %zu bytes, not %zu",
                    sizeof(range->opaque) - sizeof(range_record), held_bytes);
    }
    if (count > INT64_MAX && (flags & RANGE_READABLE))
        return fail(IMPEL_ERROR_LIMIT, "a length of %" PRIu64 " is not below 2^63", count);
    range->type = type;
    range->count = count;
    range->opaque[words - 1] = 0; // clear the padding, since records are compared as words
    range_record *record = (range_record *)range->opaque;
    *record = (range_record){
        .kind = (uint8_t)kind,
        .flags = (uint8_t)flags,
        .own_words = (uint16_t)words,
        .words = (uint16_t)words,
        .type = type,
        .count = count,
    };
    if (held_bytes != 0)
        memcpy(record->held, held, held_bytes);
    return IMPEL_OK;
}

impel_range range_or_failure(impel_status status, impel_range *range)
{
    if (status != IMPEL_OK) {
        range_start(range, RANGE_FAILED, NULL, 0, 0, NULL, 0);
        failure *carried = (failure *)((range_record *)range->opaque)->held;
        carried->status = status;
        const size_t room = sizeof(range->opaque) - sizeof(range_record) - sizeof(failure);
        (void)snprintf(carried->message, room, "%s", impel_error());
    }
    return *range;
}

impel_status range_measure(const impel_type **type, uint64_t count, uint64_t *bytes)
{
    IMPEL_TRY(type_canonical(*type, type));
    if (count > INT64_MAX / (*type)->size) {
        return fail(IMPEL_ERROR_LIMIT, "the size of %" PRIu64 " elements of %s overflows", count,
                    (*type)->name);
    }
    *bytes = count * (*type)->size;
    return IMPEL_OK;
}

impel_status range_tuple(const impel_type *const *columns, uint32_t count, const impel_type **tuple)
{
    IMPEL_TRY(type_tuple(columns, count, tuple));
    if ((*tuple)->size > IMPEL_MAX_ELEMENT_BYTES) {
        return fail(IMPEL_ERROR_LIMIT, "an element of %s has %" PRIu32 " bytes; the limit is %d",
                    (*tuple)->name, (*tuple)->size, IMPEL_MAX_ELEMENT_BYTES);
    }
    return IMPEL_OK;
}

impel_status range_check_single(const range_record *record, const char *role)
{
    if (!(record->flags & RANGE_READABLE))
        return fail(IMPEL_ERROR_ARGUMENT, "%s is a range that can only be written", role);
    if (record->flags & RANGE_COUNTED)
        return fail(IMPEL_ERROR_LENGTH, "%s must have length 1, not a length on the device", role);
    if (record->count != 1)
        return fail(IMPEL_ERROR_LENGTH, "%s must have length 1, not %" PRIu64, role, record->count);
    return IMPEL_OK;
}

IMPEL__ADDRESS_ONLY(3)
static impel_status make_host(impel_range *range, const impel_type *type, const void *elements,
                              uint64_t count, bool writable)
{
    uint64_t bytes = 0;
    IMPEL_TRY(range_measure(&type, count, &bytes));
    if (!elements && count != 0) {
        return fail(IMPEL_ERROR_ARGUMENT, "impel_host: a NULL pointer to %" PRIu64 " elements",
                    count);
    }
    if ((uintptr_t)elements % type->alignment != 0)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_host: the pointer is misaligned for %s",
                    type->name);

    const storage where = {.handle = (void *)elements};
    const uint32_t flags = RANGE_READABLE | (writable ? RANGE_WRITABLE : 0);
    return range_start(range, RANGE_MEMORY, type, count, flags, &where, sizeof(where));
}

impel_range impel_range_host(const impel_type *type, const void *elements, uint64_t count,
                             bool writable)
{
    impel_range range;
    return range_or_failure(make_host(&range, type, elements, count, writable), &range);
}

static impel_status make_constant(impel_range *range, const impel_type *type, const void *value,
                                  uint64_t count)
{
    IMPEL_TRY(type_canonical(type, &type));
    if (!value)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_constant: the value is NULL");
    return range_start(range, RANGE_CONSTANT, type, count, RANGE_READABLE, value, type->size);
}

impel_range impel_range_constant(const impel_type *type, const void *value, uint64_t count)
{
    impel_range range;
    return range_or_failure(make_constant(&range, type, value, count), &range);
}

impel_range impel_discard(void)
{
    impel_range range;
    const uint32_t flags = RANGE_WRITABLE | RANGE_ENDLESS;
    return range_or_failure(range_start(&range, RANGE_DISCARD, NULL, UINT64_MAX, flags, NULL, 0),
                            &range);
}

static impel_status make_reinterpreted(impel_range *range, const impel_type *type,
                                       const impel_range *original)
{
    const range_record *memory = NULL;
    IMPEL_TRY(range_open(original, &memory));
    IMPEL_TRY(type_canonical(type, &type));
    if (memory->kind != RANGE_MEMORY)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_reinterpret needs a buffer or a host array");

    const storage *where = range_storage(memory);
    const uint64_t bytes = memory->count * memory->type->size;
    if (bytes % type->size != 0) {
        return fail(IMPEL_ERROR_LENGTH,
                    "impel_reinterpret: %" PRIu64 " bytes are not a whole number of %s", bytes,
                    type->name);
    }
    // A handle that is not an address is a pointer to the vendor's object, and so is aligned.
    if (((uintptr_t)where->handle + where->offset) % type->alignment != 0) {
        return fail(IMPEL_ERROR_ARGUMENT, "impel_reinterpret: the memory is misaligned for %s",
                    type->name);
    }
    return range_start(range, RANGE_MEMORY, type, bytes / type->size,
                       memory->flags & (RANGE_READABLE | RANGE_WRITABLE), where, sizeof(*where));
}

impel_range impel_range_reinterpret(const impel_type *type, impel_range range)
{
    impel_range result;
    return range_or_failure(make_reinterpreted(&result, type, &range), &result);
}
