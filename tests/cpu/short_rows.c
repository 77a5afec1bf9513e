// Rows that are short enough for the CPU backend to sort as 32-bit words, with keys that a word
// cannot wholly hold. A user's comparison takes other paths, and gives the expected results.
#include "tests/backends/support.h"

enum {
    COUNT = 30000,
    MOST_K = 40,
    SHAPES = 4,
};

IMPEL_COMPARE(shorts_fall, int16_t, { return a > b; });
IMPEL_COMPARE(words_fall, uint32_t, { return a > b; });
IMPEL_COMPARE(longs_fall, int64_t, { return a > b; });
IMPEL_COMPARE(floats_fall, float, { return a > b || (a != a && b == b); });

static uint64_t keys[COUNT];
static uint32_t offsets[COUNT + 1];

typedef struct results {
    uint64_t keys[COUNT];
    uint32_t places[COUNT];
    uint32_t order[COUNT];
} results;

static uint64_t bits_of_shape(uint32_t shape, uint32_t size)
{
    const uint64_t bits = (uint64_t)mrand48() << 32 | (uint32_t)mrand48();
    const uint64_t top_and_bottom = (bits & 3) << (8 * size - 3) | (bits >> 8 & 3) | 0x100;
    const uint64_t rarely_close = bits % 16 == 0 ? top_and_bottom : bits;
    const uint64_t two_zeros = (bits & 1) << (8 * size - 1);
    const uint64_t shapes[SHAPES] = {top_and_bottom, rarely_close, two_zeros, bits % 100};
    return shapes[shape];
}

// Cuts the keys into rows of `shortest` to about 1,100, and returns their number.
static uint32_t make_rows(uint32_t size, uint32_t shape, uint32_t shortest)
{
    for (uint32_t i = 0; i < COUNT; i++)
        memcpy((char *)keys + (size_t)i * size, &(uint64_t){bits_of_shape(shape, size)}, size);
    uint32_t rows = 0;
    for (uint32_t length; (length = shortest + (uint32_t)(lrand48() % 1100 >> lrand48() % 7)) <=
                          COUNT - offsets[rows];
         rows++)
        offsets[rows + 1] = offsets[rows] + length;
    return rows;
}

static impel_range as(const impel_type *type, uint64_t *memory, uint64_t count)
{
    return impel_range_reinterpret(type, impel_host((uint8_t *)memory, count * type->size));
}

static void sort_rows(const impel_type *type, uint32_t rows, impel_op less, results *to)
{
    const impel_range bounds = impel_host(offsets, rows + 1);
    memcpy(to->keys, keys, sizeof keys);
    assert_ok(impel_segmented_sort(NULL, as(type, to->keys, COUNT), bounds, less));
    assert_ok(impel_segmented_argsort(NULL, as(type, keys, COUNT), bounds,
                                      impel_host(to->order, COUNT), less));
}

static void find_top_k(const impel_type *type, uint64_t rows, uint32_t k, impel_op less,
                       results *to)
{
    assert_ok(impel_segmented_top_k_by_key(
        NULL, as(type, keys, COUNT), impel_counting(uint32_t, 0, COUNT),
        impel_host(offsets, rows + 1), k, as(type, to->keys, rows * k),
        impel_host(to->places, rows * k), less));
}

static void check_type(const impel_type *type, impel_op falls)
{
    static results built_in;
    static results expected;
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        uint32_t rows = make_rows(type->size, shape, 0);
        sort_rows(type, rows, IMPEL_GREATER, &built_in);
        sort_rows(type, rows, falls, &expected);
        cr_assert(memcmp(&built_in, &expected, sizeof expected) == 0, "sorts of %s of shape %u",
                  type->name, shape);
        rows = make_rows(type->size, shape, MOST_K);
        for (uint32_t k = 2; k <= MOST_K; k += 19) {
            find_top_k(type, rows, k, IMPEL_GREATER, &built_in);
            find_top_k(type, rows, k, falls, &expected);
            cr_assert(memcmp(&built_in, &expected, sizeof expected) == 0,
                      "top %u of %s of shape %u", k, type->name, shape);
        }
    }
}

Test(short_rows, sort_and_give_their_best_keys_as_a_comparison_would)
{
    check_type(IMPEL_TYPE(int16_t), shorts_fall);
    check_type(IMPEL_TYPE(uint32_t), words_fall);
    check_type(IMPEL_TYPE(int64_t), longs_fall);
    check_type(IMPEL_TYPE(float), floats_fall);
}
