// A program as a user of 1.1 wrote it, with what that release added. What the macros of 1.1's
// headers put into its binary, and the structs that it fills in, must mean the same to every later
// library.
#include <impel/impel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 400,
    WIDTH = 50,
    N = ROWS * WIDTH,
    TILE = 16,
};

static int checks;
static int failures;

static void check(bool holds, const char *text, int line)
{
    checks++;
    failures += !holds;
    if (!holds)
        printf("line %d: %s does not hold (%s)\n", line, text, impel_error());
}

#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__, __LINE__)
#define OK(...) CHECK((__VA_ARGS__) == IMPEL_OK)

// Whether `condition` holds for each i below `count`.
#define CHECK_EACH(count, condition)          \
    do {                                      \
        bool all = true;                      \
        for (int32_t i = 0; i < (count); i++) \
            all = all && (condition);         \
        check(all, #condition, __LINE__);     \
    } while (0)

typedef float real;
typedef enum phase {
    SOLID = -1,
    LIQUID = 70000
} phase;
typedef struct cell {
    _Alignas(32) real heat[2][2];
    const void *owner;
    phase state;
} cell;

IMPEL_ADOPT(real);
IMPEL_ADOPT_ENUM(phase, SOLID, LIQUID);
IMPEL_ADOPT_STRUCT(cell, (real, heat, 2, 2), (void, owner), (phase, state));
IMPEL_CONSTANT(TILE);

IMPEL_MAP(melted, cell, (cell, c), {
    c.state = c.heat[1][0] > 0 ? LIQUID : SOLID;
    return c;
});
IMPEL_MAP(halved, impel_bf16, (float, x), { return impel_f32_to_bf16(x / 2); });
IMPEL_MAP(die, uint32_t, (uint64_t, i), { return impel_random_below(7, i, 6); });
IMPEL_COMBINE(added, int32_t, { return a + b; });
IMPEL_COMPARE(ascending, int32_t, { return a < b; });

// clang-format off
IMPEL_GROUP_KERNEL(transpose, IMPEL_CAPTURE(int32_t, width), IMPEL_CAPTURE(int32_t, height),
                   IMPEL_READS(int32_t, from), IMPEL_WRITES(int32_t, to), {
    IMPEL_GROUP_ARRAY(int32_t, tile, TILE, TILE + 1);
    const int32_t left = group.x * TILE;
    const int32_t top = group.y * TILE;
    IMPEL_EACH_2D(x, y, IMPEL_AT_MOST(TILE, width - left), IMPEL_AT_MOST(TILE, height - top)) {
        tile[y][x] = from[(top + y) * width + left + x];
    }
    IMPEL_EACH_2D(y, x, IMPEL_AT_MOST(TILE, height - top), IMPEL_AT_MOST(TILE, width - left)) {
        IMPEL_IN_GROUP const int32_t *row = tile[y];
        to[(left + x) * height + top + y] = row[x];
    }
});
IMPEL_GROUP_KERNEL(count_groups, IMPEL_WRITES(int32_t, counts), {
    IMPEL_GROUP_ARRAY(int32_t, total, 1);
    IMPEL_EACH(i, 1) { total[i] = 0; }
    IMPEL_EACH(i, 100) { impel_group_atomic_add_i32(total, i < groups.z ? 1 : 0); }
    IMPEL_EACH(i, 1) { counts[group.z] = total[i] + group.z; }
});
// clang-format on

// Row r has the numbers from r * WIDTH on, each once, in a scrambled order. Its least is the first.
static int32_t numbers[N];
static int32_t results[N];
static int32_t others[N];

#define ALL(array) impel_host(array, N)

static int32_t sum_below(int32_t count)
{
    return count * (count - 1) / 2;
}

static void rows(void)
{
    const impel_range all = impel_rows(ROWS, WIDTH);
    const impel_range each = impel_host(results, ROWS);
    const impel_range columns = impel_tiled(impel_counting(int32_t, 0, WIDTH), ROWS);
    OK(impel_segmented_reduce(NULL, ALL(numbers), all, each, impel_value(3), IMPEL_PLUS));
    CHECK_EACH(ROWS, results[i] == 3 + i * WIDTH * WIDTH + sum_below(WIDTH));
    OK(impel_segmented_reduce(NULL, ALL(numbers), all, each, impel_value(0), added));
    CHECK_EACH(ROWS, results[i] == i * WIDTH * WIDTH + sum_below(WIDTH));
    OK(impel_segmented_min_element(NULL, ALL(numbers), all, each, ascending));
    CHECK_EACH(ROWS, results[i] == 0);
    OK(impel_segmented_max_element(NULL, ALL(numbers), all, each, IMPEL_LESS));
    CHECK_EACH(ROWS, numbers[i * WIDTH + results[i]] == (i + 1) * WIDTH - 1);

    OK(impel_segmented_sort_copy(NULL, ALL(numbers), all, ALL(results), IMPEL_LESS));
    CHECK_EACH(N, results[i] == i);
    OK(impel_segmented_argsort(NULL, ALL(numbers), all, ALL(results), IMPEL_LESS));
    CHECK_EACH(N, numbers[i - i % WIDTH + results[i]] == i);
    OK(impel_segmented_sort_by_key_copy(NULL, ALL(numbers), columns, all, impel_discard(),
                                        ALL(others), IMPEL_LESS));
    CHECK_EACH(N, others[i] == results[i]);
    OK(impel_segmented_top_k(NULL, ALL(numbers), all, 3, ALL(results), ascending));
    CHECK_EACH(3 * ROWS, results[i] == i / 3 * WIDTH + i % 3);
    OK(impel_segmented_top_k_by_key(NULL, ALL(numbers), columns, all, 1, each, ALL(others),
                                    IMPEL_GREATER));
    CHECK_EACH(ROWS,
               numbers[i * WIDTH + others[i]] == results[i] && results[i] % WIDTH == WIDTH - 1);

    const int32_t begins[] = {WIDTH, 0};
    const int32_t ends[] = {2 * WIDTH, 1};
    OK(impel_segmented_reduce(NULL, ALL(numbers),
                              impel_zip(impel_host(begins, 2), impel_host(ends, 2)), each,
                              impel_value(0), IMPEL_PLUS));
    CHECK(results[0] == WIDTH * WIDTH + sum_below(WIDTH) && results[1] == 0);
}

static void matrices(void)
{
    const impel_range row_numbers = impel_repeated(impel_counting(int32_t, 0, ROWS), WIDTH);
    OK(impel_reduce_columns(NULL, row_numbers, WIDTH, ALL(results), impel_value(1), IMPEL_PLUS));
    CHECK_EACH(WIDTH, results[i] == 1 + sum_below(ROWS));
    OK(impel_inclusive_scan_columns(NULL, row_numbers, WIDTH, ALL(results), IMPEL_PLUS));
    CHECK_EACH(N, results[i] == sum_below(i / WIDTH + 1));
    OK(impel_exclusive_scan_columns(NULL, row_numbers, WIDTH, ALL(results), impel_value(2), added));
    CHECK_EACH(N, results[i] == 2 + sum_below(i / WIDTH));
    OK(impel_copy(NULL, impel_transposed(ALL(numbers), WIDTH), ALL(results)));
    CHECK_EACH(N, results[i] == numbers[i % ROWS * WIDTH + i / ROWS]);
}

static void tables(void)
{
    OK(impel_sort_copy(NULL, impel_reversed(ALL(numbers)), ALL(results), ascending));
    CHECK_EACH(N, results[i] == i);
    const impel_range row_numbers = impel_repeated(impel_counting(int32_t, 0, ROWS), WIDTH);
    OK(impel_sort_by_key_copy(NULL, impel_zip(row_numbers, ALL(numbers)), ALL(numbers),
                              impel_discard(), ALL(results),
                              impel_by_columns(IMPEL_GREATER, IMPEL_LESS)));
    CHECK_EACH(N, results[i] == (ROWS - 1 - i / WIDTH) * WIDTH + i % WIDTH);
    OK(impel_reduce_by_index(NULL, row_numbers, ALL(numbers), impel_host(results, ROWS),
                             impel_value(0), added));
    CHECK_EACH(ROWS, results[i] == i * WIDTH * WIDTH + sum_below(WIDTH));
    OK(impel_inclusive_scan_from(
        NULL, impel_zip(impel_constant(1, N), impel_counting(int32_t, 0, N)),
        impel_zip(ALL(results), ALL(others)), impel_value(9), impel_by_columns(added, IMPEL_MAX)));
    CHECK_EACH(N, results[i] == 10 + i && others[i] == (i < 9 ? 9 : i));
}

static void types(void)
{
    cell cells[] = {{.heat = {{0}, {1}}, .owner = numbers}, {.heat = {{1}, {0}}, .owner = results}};
    const impel_range both = impel_host_of(cell, cells, 2);
    OK(impel_transform(NULL, both, both, melted));
    CHECK(cells[0].state == LIQUID && cells[1].state == SOLID && cells[1].owner == results);

    impel_f16 halves[] = {{0x4200}, {0xbc00}, {0x3800}}; // 3, -1 and 0.5
    impel_bf16 smaller[3] = {{0}};
    float sum = 0;
    OK(impel_sort(NULL, impel_host(halves, 3), IMPEL_LESS));
    OK(impel_transform(NULL, impel_host(halves, 3), impel_host(smaller, 3), halved));
    CHECK(smaller[0].bits == 0xbf00 && smaller[1].bits == 0x3e80 && smaller[2].bits == 0x3fc0);
    OK(impel_reduce(NULL, impel_host(halves, 3), impel_value(0), IMPEL_PLUS, impel_result(&sum)));
    CHECK(sum == 2.5F);
}

// The draws that 1.1 gave for these seeds and indices.
static void random_bits(void)
{
    uint64_t words[2] = {0};
    float uniform[2] = {0};
    uint32_t rolls[4] = {0};
    float normal[2] = {0};
    OK(impel_copy(NULL, impel_random(uint64_t, 7, 2), impel_host(words, 2)));
    CHECK(words[0] == 0xc009f9dcf4607a2dU && words[1] == 0xcb97bc13682e8e9bU);
    OK(impel_copy(NULL, impel_random(float, 7, 2), impel_host(uniform, 2)));
    CHECK(uniform[0] == 0x1.e8c0f4p-1F && uniform[1] == 0x1.a0ba38p-2F);
    OK(impel_tabulate(NULL, impel_host(rolls, 4), die));
    CHECK(rolls[0] == 4 && rolls[1] == 4 && rolls[2] == 0 && rolls[3] == 1);
    OK(impel_copy(NULL, impel_normal(float, 7, 2), impel_host(normal, 2)));
    if (impel_device_describe(NULL)->features & IMPEL_FEATURE_IEEE)
        CHECK(normal[0] == 0x1.bd7e48p-5F && normal[1] == 0x1.6e11p-2F);
}

static void kernels(void)
{
    OK(impel_for_each_group(NULL, impel_groups((WIDTH + TILE - 1) / TILE, ROWS / TILE),
                            transpose(WIDTH, ROWS, ALL(numbers), ALL(results))));
    CHECK_EACH(N, results[i] == numbers[i % ROWS * WIDTH + i / ROWS]);
    OK(impel_for_each_group(NULL, impel_groups(1, 1, 5), count_groups(ALL(results))));
    CHECK_EACH(5, results[i] == 5 + i);
}

static void housekeeping(void)
{
    static impel_shapes shapes = {.struct_size = sizeof shapes};
    const impel_status status = impel_shapes_describe(NULL, &shapes);
    CHECK(status == IMPEL_OK ? strstr(shapes.text, "scan/large:") != NULL
                             : status == IMPEL_ERROR_UNSUPPORTED);
    CHECK(impel_pack_add("no pack", 7) == IMPEL_ERROR_ARGUMENT);
    CHECK(!impel_has_device_length(ALL(numbers)));
}

int main(void)
{
    for (int32_t i = 0; i < N; i++)
        numbers[i] = i - i % WIDTH + i * 7 % WIDTH;
    rows();
    matrices();
    tables();
    types();
    random_bits();
    kernels();
    housekeeping();
    printf("%d checks, of which %d failed, with Impel %s\n", checks, failures, impel_version());
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
