// Devices differ in which NaN an operation gives, so each NaN in a total is replaced by a canonical
// one as the total is written.
//
// An expression cannot index into an array field. So a total with floats and such a field is
// written to a temporary first. The temporary is then treated as a flat array of floats, and its
// NaNs are replaced there.
#include "algorithms/lowering/reproducible.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/function.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"

// A set of positions within an element, counted in floats of one type. There are enough bits for
// the smallest floats, of 2 bytes.
IMPEL_STRUCT(place_set, (uint64_t, bits, IMPEL_MAX_ELEMENT_BYTES / 2 / 64));

IMPEL_PREDICATE(is_in_set, (uint64_t, index), IMPEL_CAPTURE(uint32_t, places),
                IMPEL_CAPTURE(place_set, set), {
                    const uint32_t place = (uint32_t)(index % places);
                    return (set.bits[place / 64] >> place % 64 & 1) != 0;
                });

static bool has_floats_and_array(const impel_type *type)
{
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (has_floats_and_array(type->fields[i].type))
            return true;
    }
    return type_has_array_field(type) && type_holds_float(type);
}

bool must_reproduce(lowering *job, const impel_type *type)
{
    return call_is_reproducible(job->call) && type_holds_float(type);
}

static expr canonical_nan(lowering *job, const impel_type *type)
{
    // A quiet NaN: every bit of the exponent is set, and the highest bit of the fraction.
    const uint64_t bits = infinite_bits(type) | infinite_bits(type) >> 1;
    return expr_constant(job, type, &bits);
}

static expr with_canonical_nans(lowering *job, expr value)
{
    const impel_type *type = value->type;
    if (!type_holds_float(type))
        return value;
    if (infinite_bits(type)) {
        expr nan = canonical_nan(job, type);
        return expr_choose(job, expr_equal(job, value, nan), nan, value);
    }
    expr *fields = expr_list(job, type->field_count);
    for (uint32_t i = 0; fields && i < type->field_count; i++)
        fields[i] = with_canonical_nans(job, expr_field(job, value, i));
    return expr_zip(job, type, fields);
}

totals_target begin_totals(lowering *job, impel_length length, expr output)
{
    totals_target totals = {output, output, length};
    if (!must_reproduce(job, output->type))
        return totals;
    if (has_floats_and_array(output->type)) {
        totals.view = expr_temporary(job, output->type, length.capacity);
    } else {
        expr total = expr_argument(job, 0, output->type);
        totals.view = expr_store(job, total, with_canonical_nans(job, total), output);
        totals.output = totals.view;
    }
    return totals;
}

// Adds to `set` the position of each float of type `wanted` within `type`, which starts at
// `offset`. Returns whether each of them lies at a multiple of its size.
static bool find_places(place_set *set, const impel_type *wanted, const impel_type *type,
                        uint32_t offset)
{
    if (type == wanted) {
        set->bits[offset / type->size / 64] |= UINT64_C(1) << (offset / type->size % 64);
        return offset % type->size == 0;
    }
    bool are_aligned = true;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const impel_field *field = &type->fields[i];
        for (uint32_t k = 0; k == 0 || k < field->length; k++)
            are_aligned &= find_places(set, wanted, field->type,
                                       offset + field->offset + k * field->type->size);
    }
    return are_aligned;
}

static void replace_nans_in_memory(lowering *job, const totals_target *totals,
                                   const impel_type *type)
{
    const uint32_t places = totals->view->type->size / type->size;
    place_set set = {{0}};
    const bool is_aligned = find_places(&set, type, totals->view->type, 0);
    if (memcmp(&set, &(place_set){{0}}, sizeof set) == 0)
        return;
    if (!is_aligned || totals->view->type->size % type->size != 0) {
        call_fail(job->call, IMPEL_ERROR_UNSUPPORTED,
                  "a total of %s cannot be reproducible: it is packed, and has an array of floats",
                  totals->view->type->name);
        return;
    }
    expr is_float = function_call(job, is_in_set(places, set), (expr[]){expr_index(job)}, 1);

    expr numbers = expr_reinterpret(job, totals->view, 0, type);
    expr nan = canonical_nan(job, type);
    expr is_nan = expr_choose(job, is_float, expr_equal(job, numbers, nan), expr_bool(job, false));
    expr count = expr_times(job, length_value(job, totals->length), expr_u64(job, places));
    add_map(job, (impel_length){totals->length.capacity * places, count}, nan,
            expr_store_if(job, is_nan, numbers));
}

void end_totals(lowering *job, const totals_target *totals)
{
    if (totals->view == totals->output)
        return;
    const impel_type *floats[] = {IMPEL_TYPE(float), IMPEL_TYPE(double), IMPEL_TYPE(impel_f16),
                                  IMPEL_TYPE(impel_bf16)};
    for (size_t i = 0; i < COUNT_OF(floats); i++) {
        if (call_check(job->call, type_canonical(floats[i], &floats[i])))
            replace_nans_in_memory(job, totals, floats[i]);
    }
    add_map(job, totals->length, totals->view, totals->output);
}
