// A key is taken apart into its numbers, in the order in which they are compared. Each number
// becomes a bit field whose unsigned order is the number's order. The fields are packed into words,
// with earlier ones in the higher bits.
#include "algorithms/lowering/key_words.h"

#include "algorithms/lowering/adapters.h"
#include "algorithms/lowering/arrays.h"
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/halves.h"

enum {
    MAX_PARTS = 64,
    WORD_BITS = 64,
};

// A float's rank is an unsigned integer that sorts as the float does. +0 and -0 have the same rank.
// So do all NaNs, which come last.
#define DEFINE_RANK(T, U, SIGN, INFINITE)                                       \
    IMPEL_MAP(T##_rank, U, (T, number), {                                       \
        union {                                                                 \
            T number;                                                           \
            U bits;                                                             \
        } both;                                                                 \
        both.number = number;                                                   \
        const U size = both.bits & ~(SIGN);                                     \
        const U rank = both.bits != size ? (INFINITE)-size : (INFINITE) + size; \
        return size > (INFINITE) ? ~(U)0 : rank;                                \
    })

DEFINE_RANK(float, uint32_t, 0x80000000U, 0x7f800000U);
DEFINE_RANK(double, uint64_t, 0x8000000000000000UL, 0x7ff0000000000000UL);

// Appends a bit field to `word`. It shifts twice, since a single shift by all 64 bits is undefined.
IMPEL_MAP(appended, uint64_t, (uint64_t, word), (uint64_t, number),
          IMPEL_CAPTURE(uint32_t, first_bit), IMPEL_CAPTURE(uint32_t, bits),
          IMPEL_CAPTURE(uint64_t, flip), {
              const uint64_t mask = 0xffffffffffffffffUL >> (64 - bits);
              return word << (bits - 1) << 1 | ((number >> first_bit ^ flip) & mask);
          });

IMPEL_MAP(extracted, uint64_t, (uint64_t, word), IMPEL_CAPTURE(uint32_t, shift),
          IMPEL_CAPTURE(uint64_t, mask), IMPEL_CAPTURE(uint64_t, flip),
          { return (word >> shift ^ flip) & mask; });

// One bit field of a key: `bits` bits of `number`, from `first_bit` on. After an XOR with `flip`,
// it sorts as an unsigned number.
typedef struct key_part {
    expr number;
    uint32_t first_bit;
    uint32_t bits;
    uint64_t flip;
} key_part;

typedef struct key_parts {
    key_part each[MAX_PARTS];
    uint32_t count;
    bool is_lossy; // the parts are not the key's own numbers, so `unpack` cannot rebuild it
} key_parts;

static bool add_part(key_parts *parts, key_part added, bool descending)
{
    if (parts->count == MAX_PARTS)
        return false;
    added.flip ^= descending ? bits_below(added.bits) : 0;
    if (added.bits > 0)
        parts->each[parts->count++] = added;
    return true;
}

static bool add_number(lowering *job, key_parts *parts, expr number, bool descending)
{
    const impel_type *type = number->type;
    key_part part = {number, .bits = type == type_bool() ? 1 : 8 * type->size};
    if (type_is_signed_integer(type))
        part.flip = UINT64_C(1) << (part.bits - 1);
    if (type_is_float(type)) {
        parts->is_lossy = true;
        part.number =
            function_call(job, type->size == sizeof(float) ? float_rank : double_rank, &number, 1);
    }
    if (type_is_half(type)) {
        parts->is_lossy = true;
        part.number = half_rank(job, number);
    }
    return add_part(parts, part, descending);
}

static bool add_parts(lowering *job, key_parts *parts, function compare, expr keys);

static bool add_column(lowering *job, key_parts *parts, function compare, expr keys,
                       uint32_t position)
{
    const bool is_array = keys->type->fields[position].length > 0;
    if (is_array && !function_is_builtin_order(&compare))
        return false;
    parts->is_lossy = parts->is_lossy || is_array;
    const column_pieces pieces = pieces_of_column(job, keys, position);
    for (uint32_t i = 0; i < pieces.count; i++) {
        if (!add_parts(job, parts, compare, pieces.each[i]))
            return false;
    }
    return true;
}

// Appends the bit fields of `keys` to `parts`. Returns false if a radix sort cannot give the order
// of `compare`.
static bool add_parts(lowering *job, key_parts *parts, function compare, expr keys)
{
    expr compared = function_take_keys(job, &compare, keys);
    const impel_type *type = compared->type;
    parts->is_lossy = parts->is_lossy || compared != keys;
    if (!call_ok(job->call))
        return false;

    const op_record *record = compare.record;
    if (record->kind == OP_BY_BITS) {
        const function inner = function_inside_bits(job, &compare, type);
        const key_part part = {compared, record->begin_bit,
                               (uint32_t)(record->end_bit - record->begin_bit), 0};
        parts->is_lossy = true;
        return function_is_builtin_order(&inner) &&
               add_part(parts, part, function_is_builtin(&inner, IMPEL_BUILTIN_GREATER));
    }
    const bool is_by_columns = record->kind == OP_BY_COLUMNS;
    if (!is_by_columns && !function_is_builtin_order(&compare))
        return false;
    if (!is_by_columns && type_is_number_or_half(type))
        return add_number(job, parts, compared,
                          function_is_builtin(&compare, IMPEL_BUILTIN_GREATER));

    const uint32_t columns =
        is_by_columns ? function_compared_columns(job, &compare, type) : type->field_count;
    parts->is_lossy = parts->is_lossy || columns < type->field_count;
    for (uint32_t i = 0; i < columns; i++) {
        if (!add_column(job, parts, is_by_columns ? function_for_column(&compare, i) : compare,
                        compared, i))
            return false;
    }
    return true;
}

// A cursor for reading a key's numbers back out of its words.
typedef struct unpacker {
    const key_part *next;
    const expr *word;     // as uint64_t
    const uint32_t *bits; // how many bits of `*word` are in use
    uint32_t bits_read;
} unpacker;

static expr unpack(lowering *job, const impel_type *type, unpacker *from)
{
    if (type_is_number(type)) {
        const key_part *part = from->next++;
        if (from->bits_read == *from->bits)
            *from = (unpacker){from->next, from->word + 1, from->bits + 1, 0};
        from->bits_read += part->bits;
        const impel_op op =
            extracted(*from->bits - from->bits_read, bits_below(part->bits), part->flip);
        return expr_cast(job, function_call(job, op, from->word, 1), type);
    }
    expr *fields = expr_list(job, type->field_count);
    for (uint32_t i = 0; fields && i < type->field_count; i++)
        fields[i] = unpack(job, type->fields[i].type, from);
    return expr_zip(job, type, fields);
}

static const impel_type *unsigned_of(uint32_t bits)
{
    if (bits <= 16)
        return impel_type_number(bits <= 8 ? IMPEL_KIND_U8 : IMPEL_KIND_U16);
    return bits <= 32 ? type_u32() : type_u64();
}

key_words words_of_keys(lowering *job, const function *less, expr keys)
{
    key_parts parts;
    parts.count = 0;
    parts.is_lossy = false;
    key_words made = {0};
    if (!add_parts(job, &parts, *less, keys) || !call_ok(job->call))
        return made;

    for (uint32_t i = 0; i < parts.count; i++) {
        const key_part *part = &parts.each[i];
        if (i == 0 || made.bits[made.count - 1] + part->bits > WORD_BITS) {
            if (made.count == MAX_KEY_WORDS)
                return (key_words){0};
            made.words[made.count++] = expr_u64(job, 0);
        }
        expr *word = &made.words[made.count - 1];
        *word = function_call(job, appended(part->first_bit, part->bits, part->flip),
                              (expr[]){*word, expr_cast(job, part->number, type_u64())}, 2);
        made.bits[made.count - 1] += part->bits;
    }
    // Narrow the last word only if there is one word, or two that can be unpacked. Otherwise the
    // sort keeps each word in turn in the same uint64_t array.
    if (made.count == 0 || made.count > 2 || (made.count == 2 && parts.is_lossy))
        return made;

    expr *last = &made.words[made.count - 1];
    *last = expr_cast(job, *last, unsigned_of(made.bits[made.count - 1]));
    if (parts.is_lossy)
        return made;
    expr both = made.count == 1 ? *last : expr_pair(job, made.words[0], *last);
    expr given = expr_argument(job, 0, both->type);
    expr wide[2];
    for (uint32_t i = 0; i < made.count; i++)
        wide[i] = expr_cast(job, made.count == 1 ? given : expr_field(job, given, i), type_u64());
    made.unpacked = unpack(job, keys->type, &(unpacker){parts.each, wide, made.bits, 0});
    return made;
}
