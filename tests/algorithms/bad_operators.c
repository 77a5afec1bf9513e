// An operator that does not fit its call is refused, with the operator and the types named.
#include "tests/algorithms/expect.h"

IMPEL_STRUCT(point, (float, x), (float, y));
IMPEL_STRUCT(tagged, (uint32_t, tag), (float, samples, 3));
IMPEL_STRUCT(bulky, (uint64_t, words, 63));

IMPEL_MAP(halve, float, (float, x), { return x / 2; });
IMPEL_MAP(add, int32_t, (int32_t, x), (int32_t, y), { return x + y; });
IMPEL_MAP(of_byte, int32_t, (uint8_t, i), { return i; });
IMPEL_MAP(look_up, int32_t, (int32_t, i), IMPEL_READS(int32_t, table), { return table[i]; });
IMPEL_MAP(first_word, uint64_t, (int32_t, i), IMPEL_CAPTURE(bulky, all), { return all.words[i]; });
IMPEL_ACTION(mark, (int32_t, i), IMPEL_WRITES(int32_t, marks), { marks[i] = 1; });
IMPEL_PREDICATE(is_odd, (int32_t, x), { return (x & 1) != 0; });

static int32_t numbers[4];
static float reals[4];

static impel_status transform(impel_range input, impel_op op)
{
    return impel_transform(NULL, input, impel_discard(), op);
}

Test(bad_operators, zeroed_or_unknown)
{
    FAILS(ARGUMENT, "`op`: the operator is zeroed", transform(ALL(numbers), (impel_op){0}));
    FAILS(ARGUMENT, "no built-in operator 0", transform(ALL(numbers), impel_op_builtin(0)));
    FAILS(ARGUMENT, "no built-in operator 17", transform(ALL(numbers), impel_op_builtin(17)));
    FAILS(ARGUMENT, "definition is NULL", transform(ALL(numbers), impel_op_bind(NULL, NULL)));
    FAILS(ARGUMENT, "zeroed", impel_sort(NULL, ALL(numbers), impel_by((impel_op){0}, IMPEL_LESS)));
}

Test(bad_operators, arguments)
{
    FAILS(TYPE, "operator `halve` takes `float x`, but is given int32_t",
          transform(ALL(numbers), halve));
    FAILS(TYPE, "`add` takes 2 arguments, but is given one int32_t", transform(ALL(numbers), add));
    FAILS(TYPE, "`int32_t y`, but is given float",
          transform(impel_zip(ALL(numbers), ALL(reals)), add));
    FAILS(TYPE, "`halve` must take 2 arguments, not 1", impel_sort(NULL, ALL(reals), halve));
    FAILS(TYPE, "must take 0 arguments", impel_generate(NULL, ALL(reals), halve));
    FAILS(TYPE, "cannot hold the index 256",
          impel_tabulate(NULL, impel_slice(impel_discard(), 0, 257), of_byte));
}

Test(bad_operators, results)
{
    FAILS(TYPE, "`add` gives int32_t, not bool", impel_sort(NULL, ALL(numbers), add));
    FAILS(TYPE, "`halve` gives float, not bool",
          impel_count_if(NULL, ALL(reals), halve, impel_discard()));
    FAILS(TYPE, "`mark` is an action", transform(ALL(numbers), mark(ALL(numbers))));
    FAILS(TYPE, "`mark` has no result",
          transform(impel_map(mark(ALL(numbers)), ALL(numbers)), IMPEL_IDENTITY));
    FAILS(TYPE, "`output` has type int32_t, which cannot hold every float",
          impel_transform(NULL, ALL(reals), ALL(numbers), halve));
}

Test(bad_operators, captures)
{
    static const int32_t fixed[4];
    static const bulky large;
    FAILS(TYPE,
          "capture `table` of operator `look_up`: it must have elements of int32_t, not float",
          transform(ALL(numbers), look_up(ALL(reals))));
    FAILS(ARGUMENT, "not a view", transform(ALL(numbers), look_up(impel_reversed(ALL(numbers)))));
    FAILS(LENGTH, "impel_slice", transform(ALL(numbers), look_up(impel_slice(ALL(numbers), 0, 5))));
    FAILS(ARGUMENT, "read-only", impel_for_each(NULL, ALL(numbers), mark(ALL(fixed))));
    FAILS(LIMIT, "capture `all`", transform(ALL(numbers), first_word(large)));

    const impel_op_definition *definition = look_up(ALL(numbers)).definition;
    FAILS(ARGUMENT, "lacks its captures",
          transform(ALL(numbers), (impel_op){.definition = definition}));
    FAILS(ARGUMENT, "it is missing", transform(ALL(numbers), impel_op_bind(definition, NULL)));
}

Test(bad_operators, builtins_on_the_wrong_types)
{
    bool flags[4] = {0};
    point points[4] = {0};
    tagged rows[4] = {0};
    FAILS(TYPE, "IMPEL_BIT_XOR does not work on float",
          impel_inclusive_scan(NULL, ALL(reals), ALL(reals), IMPEL_BIT_XOR));
    FAILS(TYPE, "IMPEL_PLUS does not work on bool",
          impel_inclusive_scan(NULL, ALL(flags), ALL(flags), IMPEL_PLUS));
    FAILS(TYPE, "tagged, which has an array field",
          impel_inclusive_scan(NULL, ALL_OF(tagged, rows), ALL_OF(tagged, rows), IMPEL_PLUS));
    FAILS(TYPE, "impel_by_columns has 3 comparisons, but point has 2 columns",
          impel_sort(NULL, ALL_OF(point, points),
                     impel_by_columns(IMPEL_LESS, IMPEL_LESS, IMPEL_LESS)));
    FAILS(TYPE, "but int32_t has 0 columns",
          impel_sort(NULL, ALL(numbers), impel_by_columns(IMPEL_LESS)));
    FAILS(ARGUMENT, "there are no operators",
          impel_sort(NULL, ALL(numbers), impel_op_by_columns(NULL, 0)));
    const impel_range pairs = impel_zip(ALL(numbers), ALL(numbers));
    FAILS(TYPE, "one operator for each column",
          impel_inclusive_scan(NULL, pairs, impel_discard(), impel_by_columns(IMPEL_PLUS)));
    FAILS(ARGUMENT, "IMPEL_MINUS is not an associative",
          impel_inclusive_scan(NULL, pairs, impel_discard(),
                               impel_by_columns(IMPEL_PLUS, IMPEL_MINUS)));
    FAILS(TYPE, "`initial` has type",
          impel_reduce(NULL, pairs, impel_value(0.5), IMPEL_PLUS, impel_discard()));
    FAILS(TYPE, "gives point, not bool",
          impel_count_if(NULL, ALL_OF(point, points), IMPEL_IDENTITY, impel_discard()));
    FAILS(ARGUMENT, "IMPEL_MINUS is not an associative operator",
          impel_inclusive_scan(NULL, ALL(numbers), ALL(numbers), IMPEL_MINUS));
}

Test(bad_operators, bit_ranges)
{
    uint16_t keys[4] = {0};
    FAILS(ARGUMENT, "9 to 8", impel_sort(NULL, ALL(keys), impel_by_bits(9, 8, IMPEL_LESS)));
    FAILS(ARGUMENT, "0 to 65", impel_sort(NULL, ALL(keys), impel_by_bits(0, 65, IMPEL_LESS)));
    FAILS(ARGUMENT, "bit 17, past uint16_t",
          impel_sort(NULL, ALL(keys), impel_by_bits(0, 17, IMPEL_LESS)));
    FAILS(TYPE, "unsigned integers, not int32_t",
          impel_sort(NULL, ALL(numbers), impel_by_bits(0, 8, IMPEL_LESS)));
    FAILS(TYPE, "unsigned integers, not float",
          impel_is_sorted(NULL, ALL(reals), impel_by_bits(0, 8, IMPEL_LESS), impel_discard()));
}

Test(bad_operators, stencils)
{
    const impel_op stencil = impel_stencil(ALL(numbers), is_odd);
    FAILS(LENGTH, "`input` has length 3, but `stencil` has length 4",
          impel_count_if(NULL, impel_host(reals, 3), stencil, impel_discard()));
    FAILS(ARGUMENT, "`op` is not a predicate", transform(ALL(numbers), stencil));
    FAILS(ARGUMENT, "impel_stencil", transform(impel_map(stencil, ALL(numbers)), IMPEL_IDENTITY));
    FAILS(ARGUMENT, "impel_stencil", impel_sort(NULL, ALL(reals), impel_by(stencil, IMPEL_LESS)));
    FAILS(
        ARGUMENT, "`stencil` is read",
        impel_count_if(NULL, ALL(reals), impel_stencil(impel_discard(), is_odd), impel_discard()));
}

Test(bad_operators, text_with_reserved_words_in_use)
{
    const impel_op_definition *definition = NULL;
    impel_definition helper = {.name = "one", .text = "int one(void) { return 1; }"};
    impel_op_text text = {
        .name = "f", .result = IMPEL_TYPE(int), .body = "{ return one(); }", .helpers = &helper};
    OK(impel_op_define(&text, &definition));
    helper.reserved[1] = &text;
    FAILS(UNSUPPORTED, "not zero in the helper", impel_op_define(&text, &definition));
    text.reserved[3] = &text;
    FAILS(UNSUPPORTED, "not zero in the operator's text", impel_op_define(&text, &definition));
}
