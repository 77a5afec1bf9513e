// Decides whether ranges overlap, by comparing the bytes that they touch in each underlying array.
#include "algorithms/lowering/overlap.h"

#include "base/hash.h"

// The bytes that a range touches in one array: `count` pieces of `width` bytes, `stride` apart from
// `start` on.
typedef struct footprint {
    struct footprint *next;
    const char *name;
    const void *space; // the address space: NULL for the host's, or a device, or a buffer
    uint64_t start;
    uint64_t stride; // modulo 2^64
    uint64_t width;
    uint64_t count;
    bool is_scattered;   // data decides which of the pieces are used, and in which order
    uint64_t order_hash; // see `usage`
} footprint;

enum {
    // An impel_range is too small to hold more records of memory than this.
    MAX_FOOTPRINTS = sizeof(impel_range) / (sizeof(range_record) + sizeof(storage)),
};

typedef struct footprints {
    uint32_t count;
    bool is_written;
    footprint each[MAX_FOOTPRINTS];
} footprints;

// A field of an element, and perhaps a field of that.
typedef struct member {
    uint32_t position;
    const struct member *inner;
} member;

// Which elements and fields of a range are used by the views that wrap it.
typedef struct usage {
    affine indices;
    uint64_t count;
    bool is_scattered;
    const member *part;  // NULL for whole elements
    uint64_t order_hash; // a hash of the views that repeat or transpose it; 0 if there are none
} usage;

static const void *space_of(const storage *where)
{
    if (storage_address(where) || !where->device)
        return NULL;
    const bool has_addresses =
        impel_device_describe(where->device)->features & IMPEL_FEATURE_ADDRESSES;
    return has_addresses ? (const void *)where->device : where->handle;
}

static footprint memory_footprint(const range_record *memory, usage used)
{
    const storage *where = range_storage(memory);
    const impel_type *type = memory->type;
    footprint print = {
        .space = space_of(where),
        .start = (uintptr_t)where->handle + where->offset + used.indices.start * type->size,
        .stride = used.indices.stride * type->size,
        .count = used.count,
        .is_scattered = used.is_scattered,
        .order_hash = used.order_hash,
    };
    for (const member *part = used.part; part; part = part->inner) {
        print.start += type->fields[part->position].offset;
        type = type->fields[part->position].type;
    }
    print.width = type->size;
    return print;
}

static usage moved(usage used, affine by)
{
    used.indices =
        (affine){by.start + used.indices.start * by.stride, used.indices.stride * by.stride};
    return used;
}

static usage scattered_over(const range_record *range, usage used)
{
    return (usage){{0, 1}, used.count == 0 ? 0 : range->count, true, used.part, 0};
}

static bool uses_whole_regrouping(const range_record *view, usage used)
{
    const uint64_t copies = view->kind == RANGE_TRANSPOSED ? 1 : range_regrouping(view)->factor;
    return used.count > 0 && used.count >= range_child(view, 0)->count * copies;
}

// The usage of the child of a view that repeats or transposes. If only some of the view is used,
// the child's elements are not worked out. They count as scattered, so avoiding an overlap is left
// to the user.
static usage regrouped(const range_record *view, usage used)
{
    const range_record *const inner = range_child(view, 0);
    const uint64_t factor = range_regrouping(view)->factor;
    if (!uses_whole_regrouping(view, used))
        return scattered_over(inner, used);
    const uint64_t how = hash_word(hash_word(used.order_hash, view->kind), factor);
    return (usage){{0, 1},
                   inner->count,
                   used.is_scattered,
                   used.part,
                   hash_word(how, used.indices.stride) | 1};
}

static usage with_part(usage used, const member *part)
{
    used.part = part;
    return used;
}

static void collect(footprints *found, const range_record *range, usage used)
{
    const range_record *const inner = range_child(range, 0);
    switch (range->kind) {
    case RANGE_MEMORY:
        found->each[found->count++] = memory_footprint(range, used);
        break;
    case RANGE_AFFINE:
        collect(found, inner, moved(used, *range_affine(range)));
        break;
    case RANGE_REVERSED:
        // Which elements a slice of a reversed range uses depends on the length on the device.
        collect(found, inner,
                used.count < range->count ? scattered_over(inner, used)
                                          : moved(used, (affine){range->count - 1, UINT64_MAX}));
        break;
    case RANGE_REPEATED:
    case RANGE_TILED:
    case RANGE_TRANSPOSED:
        collect(found, inner, regrouped(range, used));
        break;
    case RANGE_PERMUTED:
        collect(found, inner, scattered_over(inner, used));
        if (!found->is_written)
            collect(found, range_child(range, 1), with_part(used, NULL));
        break;
    case RANGE_ZIP:
        for (uint32_t i = 0; i < range->child_count; i++) {
            if (!used.part || used.part->position == i)
                collect(found, range_child(range, i),
                        with_part(used, used.part ? used.part->inner : NULL));
        }
        break;
    case RANGE_COLUMN:
        collect(found, inner, with_part(used, &(member){(uint32_t)range->held[0], used.part}));
        break;
    case RANGE_FIRST:
        collect(found, inner, used);
        break;
    case RANGE_CAST:
    case RANGE_MAP:
    case RANGE_MAP_INTO:
        collect(found, inner, with_part(used, NULL));
        break;
    default:
        break;
    }
}

static void collect_first(footprints *found, const range_record *range, uint64_t count,
                          bool is_written)
{
    found->count = 0;
    found->is_written = is_written;
    collect(found, range, (usage){.indices = {0, 1}, .count = count});
}

static bool runs_backward(const footprint *print)
{
    return print->stride > INT64_MAX;
}

// The distance between adjacent pieces, whichever way they run.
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

// The first piece, counted from the lowest, that ends after `address`; at least `count` if none.
static uint64_t piece_after(const footprint *print, uint64_t address)
{
    const uint64_t first_end = lowest(print) + print->width;
    return address < first_end ? 0 : (address - first_end) / pitch(print) + 1;
}

// Whether two footprints share a byte. `sparse` has the larger pitch. Each of its pieces is tested
// against the nearest piece of `dense`, until their relative positions start to repeat.
static bool intersect(const footprint *sparse, const footprint *dense)
{
    uint64_t shift = 0;
    for (uint64_t piece = piece_after(sparse, lowest(dense)); piece < sparse->count; piece++) {
        const uint64_t begin = lowest(sparse) + piece * pitch(sparse);
        const uint64_t nearest = piece_after(dense, begin);
        if (nearest >= dense->count)
            break;
        if (lowest(dense) + nearest * pitch(dense) < begin + sparse->width)
            return true;
        shift = (shift + pitch(sparse)) % pitch(dense);
        if (shift == 0)
            break;
    }
    return false;
}

static overlap_kind compare(const footprint *a, const footprint *b)
{
    if (a->space != b->space || a->count == 0 || b->count == 0 ||
        !(pitch(a) >= pitch(b) ? intersect(a, b) : intersect(b, a)))
        return OVERLAP_NONE;
    if (a->is_scattered || b->is_scattered)
        return OVERLAP_POSSIBLE;
    if (a->order_hash != b->order_hash)
        return OVERLAP_OTHER;
    const uint64_t begin = min_u64(a->start, b->start);
    const uint64_t end = max_u64(a->start + a->width, b->start + b->width);
    const bool same_stride = a->stride == b->stride || (a->count == 1 && b->count == 1);
    return same_stride && end - begin <= max_u64(pitch(a), pitch(b)) ? OVERLAP_EXACT
                                                                     : OVERLAP_OTHER;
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
    collect_first(&found, range, range->count, false);

    overlap worst = {OVERLAP_NONE, NULL};
    for (uint32_t i = 0; i < found.count; i++)
        compare_with_outputs(job, &found.each[i], &worst);
    return worst;
}

void overlap_add_output(lowering *job, const char *name, const range_record *range, uint64_t count)
{
    footprints found;
    collect_first(&found, range, count, true);

    for (uint32_t i = 0; i < found.count; i++) {
        footprint *print = call_allocate(job->call, sizeof(*print));
        if (!print)
            return;
        *print = found.each[i];
        print->name = name;

        overlap met = {OVERLAP_NONE, NULL};
        compare_with_outputs(job, print, &met);
        if (met.kind >= OVERLAP_EXACT && met.output == name)
            call_fail(job->call, IMPEL_ERROR_OVERLAP, "the columns of `%s` overlap", name);
        else if (met.kind >= OVERLAP_EXACT)
            call_fail(job->call, IMPEL_ERROR_OVERLAP, "`%s` overlaps `%s`", name, met.output);
        print->next = job->written;
        job->written = print;
    }
}
