// No kind of view can index into an array field, but every backend can apply an operator. So each
// piece is read by an operator that is generated here. Devices that compile kernels use its text.
// The CPU uses one precompiled loop, and a captured piece_place tells that loop which bytes to
// read.
#include "algorithms/lowering/arrays.h"

#include "algorithms/lowering/expression.h"
#include "base/array_piece.h"
#include "base/text.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct piece_reader {
    impel_op_definition definition;
    impel_parameter parameters[2];
    const void *memo;
    char body[];
} piece_reader;

// An array's element, as a device names it.
typedef struct subscripts {
    uint32_t outer;
    short_text inner; // such as "[1][2]"; empty for an array of one dimension
} subscripts;

// `index` counts the elements of the array in field `position`, over all its dimensions.
static subscripts subscripts_of(const impel_type *whole, uint32_t position, uint32_t index)
{
    subscripts found = {.outer = index};
    const impel_field_layout *const layout = whole->layouts ? &whole->layouts[position] : NULL;
    for (size_t i = layout ? COUNT_OF(layout->inner_lengths) : 0; i-- > 0;) {
        const uint32_t length = layout->inner_lengths[i];
        if (length > 0) {
            found.inner = make_name("[%" PRIu32 "]%s", found.outer % length, found.inner.text);
            found.outer /= length;
        }
    }
    return found;
}

static void write_body(char *body, size_t room, const impel_type *whole, uint32_t position,
                       uint32_t first, piece_place place)
{
    const char *const field = whole->fields[position].name;
    if (place.packed_count == 0) {
        const subscripts at = subscripts_of(whole, position, first);
        (void)snprintf(body, room, "{ return whole.%s[%" PRIu32 "]%s; }", field, at.outer,
                       at.inner.text);
        return;
    }
    const uint32_t bits = 8U * place.element_bytes;
    int length = snprintf(body, room, "{ return 0");
    for (uint32_t i = 0; i < place.packed_count; i++) {
        const subscripts at = subscripts_of(whole, position, first + i);
        length += snprintf(
            body + length, room - (size_t)length,
            " | (uint64_t)((uint%" PRIu32 "_t)whole.%s[%" PRIu32 "]%s ^ %" PRIu32 "U) << %" PRIu32,
            bits, field, at.outer, at.inner.text, (uint32_t)place.is_signed << (bits - 1),
            bits * (place.packed_count - 1 - i));
    }
    (void)snprintf(body + length, room - (size_t)length, "; }");
}

static const impel_type *piece_type(const impel_field *field, piece_place place)
{
    if (place.packed_count > 0)
        return packed_bytes(place) == sizeof(uint32_t) ? type_u32() : type_u64();
    return field->type == type_bool() ? impel_type_number(IMPEL_KIND_U8) : field->type;
}

// The piece that starts with element `first` of the array in field `position`.
static expr read_piece(lowering *job, expr whole, uint32_t position, uint32_t first,
                       piece_place place)
{
    const impel_field *const field = &whole->type->fields[position];
    const size_t room = (place.packed_count + 1U) * (strlen(field->name) + 80);
    piece_reader *reader = call_allocate(job->call, sizeof *reader + room);
    const impel_type *place_type = NULL;
    if (!reader || !call_check(job->call, type_canonical(IMPEL_TYPE(piece_place), &place_type)))
        return expr_failed();

    write_body(reader->body, room, whole->type, position, first, place);
    reader->parameters[0] = (impel_parameter){"whole", whole->type, IMPEL_ROLE_ARGUMENT};
    reader->parameters[1] = (impel_parameter){"place", place_type, IMPEL_ROLE_VALUE};
    reader->definition = (impel_op_definition){.struct_size = sizeof reader->definition,
                                               .line = 1,
                                               .name = "array_piece",
                                               .body = reader->body,
                                               .result = piece_type(field, place),
                                               .parameters = reader->parameters,
                                               .parameter_count = COUNT_OF(reader->parameters),
                                               .level_count = 1,
                                               .loops = &array_piece_loops,
                                               .memo = &reader->memo};
    const expr children[] = {whole, expr_constant(job, place_type, &place)};
    expr piece = expr_make(job, (impel_view){IMPEL_VIEW_APPLY,
                                             COUNT_OF(children),
                                             reader->definition.result,
                                             children,
                                             {.op = &reader->definition}});
    return field->type == type_bool() ? expr_cast(job, piece, type_bool()) : piece;
}

column_pieces pieces_of_column(lowering *job, expr whole, uint32_t position)
{
    if (!call_ok(job->call))
        return (column_pieces){0};
    const impel_field *field = &whole->type->fields[position];
    const uint32_t size = field->type->size;
    const bool packs = type_is_integer(field->type) && size < sizeof(uint64_t);
    const uint32_t per_piece = packs ? (uint32_t)sizeof(uint64_t) / size : 1;
    const uint32_t count = field->length == 0 ? 1 : (uint32_t)divide_up(field->length, per_piece);
    expr *pieces = expr_list(job, count);
    if (!pieces)
        return (column_pieces){0};

    if (field->length == 0)
        pieces[0] = expr_field(job, whole, position);
    for (uint32_t first = 0; first < field->length; first += per_piece) {
        const piece_place place = {(uint16_t)whole->type->size,
                                   (uint16_t)(field->offset + first * size), (uint16_t)size,
                                   (uint8_t)(packs ? min_u64(per_piece, field->length - first) : 0),
                                   type_is_signed_integer(field->type)};
        pieces[first / per_piece] = read_piece(job, whole, position, first, place);
    }
    return (column_pieces){pieces, count};
}
