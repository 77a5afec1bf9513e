// Host arrays that are several times as large as the 2 MiB that IMPEL_MEMORY_MIB allows the device.
// Each call must leave the same bytes as it does in one piece, on the CPU with a large workspace.
#include "../core/require.h"

#include <malloc.h>
#include <math.h>
#include <string.h>

#define MEMORY_BYTES (2 << 20)
#define WORKSPACE_BYTES (256 << 20)
#define COUNT 1500007

IMPEL_STRUCT(bulky, (uint64_t, major), (uint32_t, minor), (uint32_t, rest, 3));
IMPEL_PREDICATE(is_odd, (uint32_t, x), { return x % 2 == 1; });
IMPEL_COMPARE(by_last_digits, uint32_t, { return a % 1000 < b % 1000; });
IMPEL_COMPARE(float_less, float, { return a < b; });

typedef struct arrays {
    uint32_t keys[COUNT];
    uint32_t values[COUNT];
    uint32_t out[COUNT];
    float reals[COUNT];
    bulky rows[COUNT / 5];
    uint64_t count;
    float total;
} arrays;

typedef enum pattern {
    RANDOM,
    FEW_KEYS,
    ALL_EQUAL,
    ASCENDING,
    DESCENDING,
    PATTERN_COUNT,
} pattern;

static arrays got, wanted;
static impel_policy in_one_piece;
static uint32_t progress_lines;

static void fill(arrays *data, pattern keys)
{
    memset(data, 0, sizeof *data);
    uint64_t state = 1;
    for (uint32_t i = 0; i < COUNT; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        const uint32_t noise = (uint32_t)(state >> 32);
        data->keys[i] = (uint32_t[]){noise, noise % 5, 7, i, COUNT - i}[keys];
        data->values[i] = i;
        data->reals[i] = (float)(noise % 20001) / 777 - 12;
        data->rows[i % (COUNT / 5)] = (bulky){noise % 3, noise % 1001, {i}};
    }
}

static void count_line(void *user, impel_log_topic topic, const char *message)
{
    (void)user;
    REQUIRE(topic == IMPEL_LOG_PROGRESS && strncmp(message, "impel_", 6) == 0);
    progress_lines++;
}

// The arguments name the arrays through `d`.
#define SAME(pattern, status, algorithm, ...)                                          \
    do {                                                                               \
        arrays *d = &wanted;                                                           \
        fill(d, pattern);                                                              \
        got = wanted;                                                                  \
        REQUIRE(algorithm(&in_one_piece, __VA_ARGS__) == (status));                    \
        d = &got;                                                                      \
        progress_lines = 0;                                                            \
        REQUIRE(algorithm(&impel_par(.reproducible = true), __VA_ARGS__) == (status)); \
        REQUIRE(progress_lines > 2 && same_bytes(&got, &wanted));                      \
    } while (0)
#define ALL(member) impel_host(d->member, sizeof d->member / sizeof *d->member)
#define COUNTED impel_result(&d->count)

static bool same_bytes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(arrays)) == 0;
}

static void try_totals(void)
{
    const impel_range half = impel_value(0.5F);
    SAME(RANDOM, IMPEL_OK, impel_reduce, ALL(reals), half, IMPEL_PLUS, impel_result(&d->total));
    SAME(RANDOM, IMPEL_OK, impel_inclusive_scan, ALL(reals), ALL(reals), IMPEL_PLUS);
    SAME(RANDOM, IMPEL_OK, impel_exclusive_scan, ALL(reals), ALL(reals), half, IMPEL_PLUS);
    SAME(RANDOM, IMPEL_OK, impel_histogram_even, ALL(keys), impel_host(d->out, 1000),
         impel_value(0U), impel_value(4000000000U));
}

static void try_selections(void)
{
    SAME(RANDOM, IMPEL_OK, impel_adjacent_difference, ALL(keys), ALL(out), IMPEL_MINUS);
    SAME(FEW_KEYS, IMPEL_OK, impel_unique, ALL(keys), IMPEL_EQUAL, COUNTED);
    SAME(RANDOM, IMPEL_ERROR_FAULT, impel_copy_if, ALL(keys), impel_host(d->out, COUNT / 3), is_odd,
         COUNTED);
    SAME(FEW_KEYS, IMPEL_OK, impel_top_k_by_key, ALL(keys), ALL(values), impel_host(d->out, 5000),
         impel_host(d->out + 5000, 5000), IMPEL_GREATER, COUNTED);
}

static void try_sorts(void)
{
    for (pattern keys = 0; keys < PATTERN_COUNT; keys++)
        SAME(keys, IMPEL_OK, impel_sort_by_key, ALL(keys), ALL(values), IMPEL_LESS);
}

// PoCL takes long to compile, so these are left to the other backends.
static void try_others(void)
{
    SAME(FEW_KEYS, IMPEL_OK, impel_inclusive_scan_by_key, ALL(keys), ALL(reals), ALL(reals),
         IMPEL_EQUAL, IMPEL_PLUS);
    SAME(FEW_KEYS, IMPEL_OK, impel_reduce_by_key, ALL(keys), ALL(values), ALL(out), impel_discard(),
         IMPEL_EQUAL, IMPEL_PLUS, COUNTED);
    SAME(FEW_KEYS, IMPEL_OK, impel_reduce_by_index, ALL(keys), ALL(values), impel_host(d->out, 4),
         impel_value(9U), IMPEL_PLUS);
    SAME(RANDOM, IMPEL_OK, impel_stable_partition, ALL(keys), is_odd, COUNTED);
    SAME(RANDOM, IMPEL_OK, impel_max_element, ALL(reals), IMPEL_LESS, COUNTED);
    SAME(ASCENDING, IMPEL_OK, impel_find, ALL(keys), impel_value(COUNT - 3U), COUNTED);
    SAME(RANDOM, IMPEL_OK, impel_reverse, ALL(keys));
    SAME(RANDOM, IMPEL_OK, impel_sort, ALL(keys), by_last_digits);
    SAME(RANDOM, IMPEL_OK, impel_sort, impel_reversed(ALL(reals)), IMPEL_GREATER);
    SAME(RANDOM, IMPEL_OK, impel_sort, impel_host_of(bulky, d->rows, COUNT / 5), IMPEL_LESS);
    SAME(FEW_KEYS, IMPEL_OK, impel_argsort, ALL(keys), ALL(out), IMPEL_LESS);
}

static void try_a_bad_order(void)
{
    arrays *const d = &got;
    fill(d, RANDOM);
    for (uint32_t i = 0; i < COUNT; i += 7)
        d->reals[i] = NAN;
    MUST(impel_sort_by_key(NULL, ALL(reals), ALL(values), float_less));
    for (uint32_t i = 0; i < COUNT; i++)
        REQUIRE(d->values[i] < COUNT && d->out[d->values[i]]++ == 0);
}

static void require_refusal(impel_status status, const char *reason)
{
    const char *const sizes = strstr(impel_error(), "it needs ");
    REQUIRE(status == IMPEL_ERROR_OUT_OF_MEMORY && sizes && strstr(sizes, reason));
    REQUIRE(strtoul(sizes + strlen("it needs "), NULL, 10) >= sizeof got.keys);
    REQUIRE(strstr(sizes, "that has 2097152") != NULL);
    REQUIRE(progress_lines == 0 && same_bytes(&got, &wanted));
}

static void try_refusals(void)
{
    arrays *const d = &got;
    fill(d, RANDOM);
    wanted = got;
    progress_lines = 0;
    require_refusal(impel_sort_by_key(&impel_par_nosync(), ALL(keys), ALL(values), IMPEL_LESS),
                    "only a blocking call");
    require_refusal(impel_gather(NULL, ALL(values), ALL(keys), ALL(out)), "cannot be divided");
    // A warm-up is no refusal, but it touches nothing either.
    MUST(impel_sort_by_key(&impel_par(.warm_up = true), ALL(keys), ALL(values), IMPEL_LESS));
    REQUIRE(progress_lines == 0 && same_bytes(&got, &wanted));
}

static void try_beside_a_buffer(void)
{
    const impel_range buffer = impel_alloc(NULL, uint8_t, MEMORY_BYTES / 2);
    MUST(impel_check(buffer));
    REQUIRE(impel_check(impel_alloc(NULL, uint8_t, MEMORY_BYTES * 3 / 4)) ==
            IMPEL_ERROR_OUT_OF_MEMORY);
    SAME(RANDOM, IMPEL_OK, impel_inclusive_scan, ALL(reals), ALL(reals), IMPEL_PLUS);
    MUST(impel_free(NULL, buffer));
}

static impel_status fail_in_time(void *waits_left, impel_stream *stream, impel_event *event)
{
    (void)stream, (void)event;
    return --*(uint32_t *)waits_left == 0 ? IMPEL_ERROR_SYSTEM : IMPEL_OK;
}

// A failure at any of a sort's waits ends it. Until the merge begins, the array is as it was.
static void try_failures_in_the_middle(void)
{
    const uint32_t count = COUNT / 4;
    uint32_t failures = 0;
    fill(&wanted, DESCENDING);
    for (impel_status status = IMPEL_ERROR_HOOK; status != IMPEL_OK; failures++) {
        memcpy(got.keys, wanted.keys, count * sizeof *got.keys);
        uint32_t waits_left = failures + 1;
        const impel_hooks hooks = {.user = &waits_left, .synchronize = fail_in_time};
        impel_event *done = NULL;
        status = impel_sort_by_key(&impel_par(.hooks = &hooks, .done = &done),
                                   impel_host(got.keys, count), impel_host(got.values, count),
                                   IMPEL_LESS);
        REQUIRE(status == IMPEL_OK ? done != NULL : status == IMPEL_ERROR_HOOK && !done);
        REQUIRE(failures > 3 || memcmp(got.keys, wanted.keys, count * sizeof *got.keys) == 0);
        impel_event_release(done);
    }
    REQUIRE(failures > 8 && got.keys[0] == wanted.keys[count - 1]);
}

static size_t mapped_bytes(void)
{
    return mallinfo2().hblkhd;
}

// A sanitizer's allocator does not count what it has mapped.
static void try_keeping_host_memory(void)
{
    const size_t count = 9 << 20;
    const size_t bytes = count * sizeof(uint32_t);
    const size_t at_first = mapped_bytes();
    uint32_t *const zeros = calloc(count, sizeof *zeros);
    const impel_range range = impel_host(zeros, count);
    const size_t before = mapped_bytes();
    const bool counts = before >= at_first + bytes;
    for (uint32_t round = 0; round < 2; round++) {
        MUST(impel_unique(NULL, range, IMPEL_EQUAL, impel_discard()));
        REQUIRE(!counts ||
                (mapped_bytes() >= before + bytes && mapped_bytes() < before + 2 * bytes));
    }
    MUST(impel_pool_trim(NULL));
    REQUIRE(mapped_bytes() < before + bytes);
    MUST(impel_pool_set_limit(NULL, MEMORY_BYTES));
    MUST(impel_unique(NULL, range, IMPEL_EQUAL, impel_discard()));
    REQUIRE(mapped_bytes() < before + bytes);
    free(zeros);
}

int main(void)
{
    REQUIRE(impel_device_describe(NULL)->memory_bytes == MEMORY_BYTES);
    in_one_piece.reproducible = true;
    in_one_piece.workspace = (impel_block){malloc(WORKSPACE_BYTES), 0, WORKSPACE_BYTES};
    MUST(impel_device_open("cpu", &in_one_piece.device));
    impel_log_set(count_line, NULL, IMPEL_LOG_PROGRESS);
    try_totals();
    try_selections();
    try_sorts();
    try_refusals();
    try_beside_a_buffer();
    try_failures_in_the_middle();
    if (strcmp(impel_device_describe(NULL)->backend, "opencl") != 0) {
        try_others();
        try_a_bad_order();
        try_keeping_host_memory();
    }
    free(in_one_piece.workspace.handle);
    return EXIT_SUCCESS;
}
