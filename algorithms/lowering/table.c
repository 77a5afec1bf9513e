// Opening and moving keys together with their values.
#include "algorithms/lowering/table.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/tasks.h"

table open_table(lowering *job, const impel_range *keys, const impel_range *values)
{
    const source_pair both = values ? open_mutable_pair(job, "keys", keys, "values", values)
                                    : (source_pair){.first = open_mutable(job, "range", keys)};
    return (table){.keys = both.first,
                   .elements = {both.first.elements, both.second.elements},
                   .targets = {both.first.target, both.second.target},
                   .capacity = both.first.length.capacity};
}

table open_table_copy(lowering *job, const impel_range *keys, const impel_range *values,
                      const impel_range *keys_out, const impel_range *values_out, uint64_t most)
{
    const sink key_out = open_output_up_to(job, values ? "keys_out" : "output", keys_out, most);
    const sink value_out =
        values ? open_output_up_to(job, "values_out", values_out, most) : key_out;

    table opened = {.keys_out = key_out, .values_out = value_out};
    opened.keys = open_input(job, values ? "keys" : "input", keys, APART);
    opened.elements.keys = opened.keys.elements;
    opened.targets.keys = write_some(job, &key_out, opened.elements.keys->type);
    opened.capacity = min_u64(key_out.capacity, value_out.capacity);
    if (values) {
        source value = open_input(job, "values", values, APART);
        join_lengths(job, &opened.keys, &value);
        opened.elements.values = convert_for_output(job, value.elements, &value_out);
        opened.targets.values = write_some(job, &value_out, opened.elements.values->type);
    }
    return opened;
}

table open_table_whole_copy(lowering *job, const impel_range *keys, const impel_range *values,
                            const impel_range *keys_out, const impel_range *values_out,
                            output_writer *write)
{
    table opened = {.keys_out =
                        open_output(job, values ? "keys_out" : "output", keys_out, keys->count)};
    if (values)
        opened.values_out = open_output(job, "values_out", values_out, keys->count);

    opened.keys = open_input(job, values ? "keys" : "input", keys, APART);
    opened.elements.keys = opened.keys.elements;
    if (values) {
        source value = open_input(job, "values", values, APART);
        join_lengths(job, &opened.keys, &value);
        opened.elements.values = convert_for_output(job, value.elements, &opened.values_out);
        opened.targets.values =
            write(job, &opened.values_out, opened.elements.values->type, opened.keys.length);
    }
    opened.targets.keys =
        write(job, &opened.keys_out, opened.elements.keys->type, opened.keys.length);
    opened.capacity = keys->count;
    return opened;
}

expr rows_joined(lowering *job, rows columns)
{
    return columns.values ? expr_pair(job, columns.keys, columns.values) : columns.keys;
}

rows rows_split(lowering *job, expr joined, rows like)
{
    if (!like.values)
        return (rows){joined, NULL};
    return (rows){expr_field(job, joined, 0), expr_field(job, joined, 1)};
}

rows rows_from(lowering *job, rows columns, uint64_t first)
{
    expr keys = expr_affine(job, columns.keys, first, 1);
    return (rows){keys, columns.values ? expr_affine(job, columns.values, first, 1) : NULL};
}

rows rows_temporary(lowering *job, rows like, uint64_t count)
{
    expr keys = expr_temporary(job, like.keys->type, count);
    return (rows){keys, like.values ? expr_temporary(job, like.values->type, count) : NULL};
}

void add_row_copy(lowering *job, impel_length length, rows from, rows to)
{
    const bool keys_are_dropped =
        from.keys->kind == IMPEL_VIEW_MEMORY && to.keys->kind == IMPEL_VIEW_DISCARD;
    const bool keys_move = from.keys != to.keys && !keys_are_dropped;
    const bool values_move = from.values != to.values;
    if (keys_move && values_move)
        add_map(job, length, rows_joined(job, from), rows_joined(job, to));
    else if (keys_move)
        add_map(job, length, from.keys, to.keys);
    else if (values_move)
        add_map(job, length, from.values, to.values);
}
