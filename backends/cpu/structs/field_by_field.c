// Each loop takes a few structs at a time, so that they stay in the nearest cache. For each field
// it copies them to a column, runs the field's own loop on that, and copies the results back.
#include "backends/cpu/structs/field_by_field.h"

#include "backends/cpu/evaluation/moves.h"

enum {
    ROWS = 128
};

typedef struct column {
    uint64_t room[ROWS];
} column;

// Some structs, from the one at byte `start` of each array.
typedef struct piece {
    const cpu_fields *fields;
    uint64_t first;
    uint64_t start;
    uint64_t count;
} piece;

static piece piece_from(const cpu_fields *fields, uint64_t first, uint64_t count)
{
    return (piece){fields, first, first * fields->size,
                   min_u64(ROWS, count - min_u64(count, first))};
}

#define EACH_PIECE(some, all, total)                               \
    for (piece some = piece_from(all, 0, total); (some).count > 0; \
         (some) = piece_from((some).fields, (some).first + ROWS, total))

#define EACH_FIELD(field, some)                        \
    for (const cpu_field *field = (some).fields->each; \
         (field) < (some).fields->each + (some).fields->count; (field)++)

static void *take(const piece *some, const cpu_field *field, const void *structs, column *to)
{
    cpu_copy_pitched(field->size, some->count, to, field->size,
                     (const char *)structs + some->start + field->offset, some->fields->size);
    return to;
}

static void put(const piece *some, const cpu_field *field, const column *from, void *structs)
{
    cpu_copy_pitched(field->size, some->count, (char *)structs + some->start + field->offset,
                     some->fields->size, from, field->size);
}

// Old scratch must not reach the output by way of the padding.
static void clear_padding(const piece *some, void *output, const void *a, const void *b)
{
    if (some->fields->has_padding && output != a && output != b)
        memset((char *)output + some->start, 0, some->count * some->fields->size);
}

static void map(const void *const *captures, uint64_t count, const void *const *arguments,
                void *results)
{
    const cpu_fields *fields = captures[0];
    if (fields->are_alike) {
        fields->each[0].loops->map(NULL, count * fields->count, arguments, results);
        return;
    }
    EACH_PIECE (some, fields, count) {
        clear_padding(&some, results, arguments[0], arguments[fields->operands - 1]);
        EACH_FIELD (field, some) {
            column columns[2];
            const void *taken[2];
            for (uint32_t i = 0; i < fields->operands; i++)
                taken[i] = take(&some, field, arguments[i], &columns[i]);
            field->loops->map(NULL, some.count, taken, &columns[0]);
            put(&some, field, &columns[0], results);
        }
    }
}

static void reduce(const void *const *captures, uint64_t count, const void *input, void *total)
{
    column values;
    EACH_PIECE (some, captures[0], count) {
        EACH_FIELD (field, some)
            field->loops->reduce(NULL, some.count, take(&some, field, input, &values),
                                 (char *)total + field->offset);
    }
}

static void scan(const void *const *captures, uint64_t count, const void *input, void *output,
                 void *total, bool exclusive)
{
    column values;
    EACH_PIECE (some, captures[0], count) {
        clear_padding(&some, output, input, input);
        EACH_FIELD (field, some) {
            field->loops->scan(NULL, some.count, take(&some, field, input, &values), &values,
                               (char *)total + field->offset, exclusive);
            put(&some, field, &values, output);
        }
    }
}

static void segments(const void *const *captures, uint64_t count, const bool *restarts,
                     const void *input, void *output, void *total)
{
    column values;
    EACH_PIECE (some, captures[0], count) {
        clear_padding(&some, output, input, input);
        EACH_FIELD (field, some) {
            field->loops->segments(NULL, some.count, restarts + some.first,
                                   take(&some, field, input, &values), &values,
                                   (char *)total + field->offset);
            put(&some, field, &values, output);
        }
    }
}

// A field's loop sees the totals as an array of its own numbers, with gaps that it never meets.
static void fold_into_bins(const piece *some, const uint32_t *bins, const void *input, void *totals)
{
    EACH_FIELD (field, *some) {
        column values;
        uint32_t places[ROWS];
        const uint32_t spacing = some->fields->size / field->size;
        for (uint64_t i = 0; i < some->count; i++)
            places[i] = bins[i] * spacing;
        field->loops->reduce_bins(NULL, some->count, places, UINT32_MAX,
                                  take(some, field, input, &values), (char *)totals + field->offset,
                                  NULL);
    }
}

static void reduce_bins(const void *const *captures, uint64_t count, const uint32_t *bins,
                        uint32_t bin_count, const void *input, void *totals, bool *used)
{
    const cpu_fields *fields = captures[0];
    const uint64_t size = fields->size;
    // With more bins than this, a place in the totals might not fit 32 bits.
    const bool are_many = bin_count >= UINT32_MAX / size;
    EACH_PIECE (some, fields, count) {
        uint32_t kept[ROWS];
        for (uint64_t i = 0; i < some.count; i++) {
            const uint32_t bin = (uint32_t)min_u64(bins[some.first + i], bin_count);
            const char *value = (const char *)input + some.start + i * size;
            const bool is_first = used && !used[bin];
            if (is_first) {
                memcpy((char *)totals + bin * size, value, size);
                used[bin] = true;
            } else if (are_many) {
                reduce(captures, 1, value, (char *)totals + bin * size);
            }
            kept[i] = is_first ? bin_count : bin;
        }
        if (!are_many)
            fold_into_bins(&some, kept, input, totals);
    }
}

const impel_loops cpu_mapping_fields = {.map = map};
const impel_loops cpu_folding_fields = {
    .map = map, .reduce = reduce, .scan = scan, .segments = segments, .reduce_bins = reduce_bins};
