// Overlap between ranges, decided from the bytes that each of their leaves touches.
#include "algorithms/lowering/overlap.h"

// `count` pieces of `width` bytes, `stride` apart from `start` on.
typedef struct footprint {
    struct footprint *next;
    const char *name;
    const void *space; // what the addresses are relative to
    uint64_t start;
    uint64_t stride; // modulo 2^64
    uint64_t width;
    uint64_t count;
    const impel_type *type; // while the range's elements are these pieces, unchanged
} footprint;

enum {
    // A range has room for no more leaves of memory.
    MAX_FOOTPRINTS = sizeof(impel_range) / (sizeof(range_record) + sizeof(storage)),
};

typedef struct footprints {
    uint32_t count;
    footprint each[MAX_FOOTPRINTS];
} footprints;

static footprint memory_footprint(const range_record *memory)
{
    const storage *where = range_storage(memory);
    const uint32_t size = memory->type->size;
    footprint print = {.start = (uintptr_t)where->handle + where->offset,
                       .stride = size,
                       .width = size,
                       .count = memory->count,
                       .type = memory->type};
    if (storage_address(where) || !where->device)
        return print;

    const bool has_addresses =
        impel_device_describe(where->device)->features & IMPEL_FEATURE_ADDRESSES;
    print.space = has_addresses ? (const void *)where->device : where->handle;
    return print;
}

static void move_by_view(footprint *print, const range_record *view)
{
    if (view->kind == RANGE_AFFINE || view->kind == RANGE_REVERSED) {
        const affine indices = view->kind == RANGE_AFFINE ? *range_affine(view)
                                                          : (affine){view->count - 1, UINT64_MAX};
        print->start += indices.start * print->stride;
        print->stride *= indices.stride;
        print->count = view->count;
    } else if (view->kind == RANGE_COLUMN && print->type) {
        const impel_field *field = &print->type->fields[view->held[0]];
        print->start += field->offset;
        print->width = field->type->size;
        print->type = field->type;
    } else if (view->kind != RANGE_FIRST) {
        print->type = NULL;
    }
}

static void collect(footprints *found, const range_record *range, bool is_written)
{
    const uint32_t first = found->count;
    switch (range->kind) {
    case RANGE_MEMORY:
        found->each[found->count++] = memory_footprint(range);
        return;
    case RANGE_CONSTANT:
    case RANGE_COUNTING:
    case RANGE_DISCARD:
        return;
    case RANGE_PERMUTED:
        if (!is_written)
            collect(found, range_child(range, 1), false);
        break;
    case RANGE_ZIP:
        for (uint32_t i = 0; i < range->child_count; i++)
            collect(found, range_child(range, i), is_written);
        break;
    default:
        collect(found, range_child(range, 0), is_written);
        break;
    }
    // Which leaves a column of a zip uses is not tracked.
    if (range->kind == RANGE_COLUMN && found->count > first + 1)
        found->count = first;
    for (uint32_t i = first; i < found->count; i++)
        move_by_view(&found->each[i], range);
}

static bool runs_backward(const footprint *print)
{
    return print->stride > INT64_MAX;
}

static uint64_t pitch(const footprint *print)
{
    if (print->count == 1)
        return print->width;
    return runs_backward(print) ? 0 - print->stride : print->stride;
}

static uint64_t lowest(const footprint *print)
{
    return print->start + (runs_backward(print) ? (print->count - 1) * print->stride : 0);
}

static uint64_t past_highest(const footprint *print)
{
    return lowest(print) + (print->count - 1) * pitch(print) + print->width;
}

// Whether any piece meets the bytes from `begin` to `end` - 1.
static bool touches(const footprint *print, uint64_t begin, uint64_t end)
{
    const uint64_t first_end = lowest(print) + print->width;
    const uint64_t piece = begin < first_end ? 0 : (begin - first_end) / pitch(print) + 1;
    return piece < print->count && lowest(print) + piece * pitch(print) < end;
}

// Exact if one has no gaps, or if both have the same pitch; otherwise only the ends are tried.
static bool meet(const footprint *a, const footprint *b)
{
    if (pitch(a) == a->width)
        return touches(b, lowest(a), past_highest(a));
    if (pitch(b) == b->width)
        return touches(a, lowest(b), past_highest(b));
    return touches(a, lowest(b), lowest(b) + b->width) ||
           touches(b, lowest(a), lowest(a) + a->width);
}

static overlap_kind compare(const footprint *a, const footprint *b)
{
    if (a->space != b->space || a->count == 0 || b->count == 0 || !meet(a, b))
        return OVERLAP_NONE;
    const uint64_t begin = min_u64(a->start, b->start);
    const uint64_t end = max_u64(a->start + a->width, b->start + b->width);
    if (a->count == 1 && b->count == 1)
        return OVERLAP_EXACT;
    const uint64_t cell = max_u64(pitch(a), pitch(b));
    return a->stride == b->stride && end - begin <= cell ? OVERLAP_EXACT : OVERLAP_OTHER;
}

static void compare_with_outputs(const lowering *job, const footprint *print, overlap *worst)
{
    for (const footprint *output = job->written; output; output = output->next) {
        const overlap_kind kind = compare(print, output);
        if (kind > worst->kind)
            *worst = (overlap){kind, output->name};
    }
}

overlap overlap_find(lowering *job, const range_record *range)
{
    footprints found;
    found.count = 0;
    collect(&found, range, false);

    overlap worst = {OVERLAP_NONE, NULL};
    for (uint32_t i = 0; i < found.count; i++)
        compare_with_outputs(job, &found.each[i], &worst);
    return worst;
}

void overlap_add_output(lowering *job, const char *name, const range_record *range, uint64_t count)
{
    footprints found;
    found.count = 0;
    collect(&found, range, true);

    for (uint32_t i = 0; i < found.count; i++) {
        footprint *print = call_allocate(job->call, sizeof(*print));
        if (!print)
            return;
        *print = found.each[i];
        print->name = name;
        print->count = min_u64(print->count, count);

        overlap met = {OVERLAP_NONE, NULL};
        compare_with_outputs(job, print, &met);
        if (met.output == name)
            call_fail(job->call, IMPEL_ERROR_OVERLAP, "the columns of `%s` overlap", name);
        else if (met.output)
            call_fail(job->call, IMPEL_ERROR_OVERLAP, "`%s` overlaps `%s`", name, met.output);
        print->next = job->written;
        job->written = print;
    }
}
