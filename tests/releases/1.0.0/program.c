// A program as a user of 1.0 wrote it. What the macros of 1.0's headers put into its binary, and
// the structs that it fills in, must mean the same to every later library.
#include <impel/impel.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    N = 20000,
    ROW = 50,
    BUCKETS = 8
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
#define CHECK_EACH(count, condition)           \
    do {                                       \
        bool all = true;                       \
        for (uint32_t i = 0; i < (count); i++) \
            all = all && (condition);          \
        check(all, #condition, __LINE__);      \
    } while (0)

IMPEL_CONSTANT(BUCKETS);
IMPEL_STRUCT(extent, (int32_t, low), (int32_t, high));
IMPEL_STRUCT(record, (extent, span), (float, weights, 2), (uint8_t, tag));
IMPEL_FUNCTION(int32_t, larger, (int32_t a, int32_t b), { return a < b ? b : a; });
IMPEL_MAP(saxpy, float, (float, x), (float, y), IMPEL_CAPTURE(float, a), { return a * x + y; });
IMPEL_MAP(root, float, (float, x), { return sqrtf(fabsf(x)); });
IMPEL_MAP(point, extent, (int32_t, x), { return (extent){x, x}; });
IMPEL_MAP(looked_up, int32_t, (uint32_t, i), IMPEL_READS(int32_t, table), { return table[i]; });
IMPEL_MAP(tag_of, uint8_t, (record, r), { return r.tag; });
IMPEL_PREDICATE(above, (int32_t, x), IMPEL_CAPTURE(int32_t, limit), { return x > limit; });
IMPEL_COMBINE(widened, extent, {
    return (extent){-larger(-a.low, -b.low), larger(a.high, b.high)};
});
IMPEL_COMBINE(added, float, { return a + b; });
IMPEL_COMPARE(descending, int32_t, { return b < a; });
IMPEL_ACTION(tally, (int32_t, x), IMPEL_WRITES(uint32_t, counts),
             { impel_atomic_add_u32(&counts[x % BUCKETS], 1); });

// Each number below N once, in a scrambled order.
static int32_t scrambled(uint32_t i)
{
    return (int32_t)(i * 7919 % N);
}

static int32_t numbers[N];
static int32_t results[N];
static float reals[N];

static void operators(void)
{
    static float y[N];
    OK(impel_transform(NULL, impel_zip(impel_host(reals, N), impel_constant(1.0f, N)),
                       impel_host(y, N), saxpy(2.0f)));
    CHECK_EACH(N, y[i] == 2 * reals[i] + 1);
    OK(impel_transform(NULL, impel_host(reals, N), impel_host(y, N), root));
    CHECK_EACH(N, y[i] == sqrtf(reals[i]));

    extent all = {0, 0};
    OK(impel_reduce(NULL, impel_map(point, impel_host(numbers, N)), impel_value_of(extent, {5, 5}),
                    widened, impel_result_of(extent, &all)));
    CHECK(all.low == 0 && all.high == N - 1);

    uint64_t count = 0;
    OK(impel_copy_if(NULL, impel_host(numbers, N), impel_host(results, N), above(N - 11),
                     impel_result(&count)));
    CHECK(count == 10);
    CHECK_EACH(10, results[i] > N - 11);

    OK(impel_transform(NULL, impel_counting(uint32_t, 0, N), impel_host(results, N),
                       looked_up(impel_host(numbers, N))));
    OK(impel_sort(NULL, impel_host(results, N), descending));
    CHECK_EACH(N, results[i] == (int32_t)(N - 1 - i));

    uint32_t counts[BUCKETS] = {0};
    OK(impel_for_each(NULL, impel_host(numbers, N), tally(impel_host(counts, BUCKETS))));
    CHECK_EACH(BUCKETS, counts[i] == N / BUCKETS);

    record records[3] = {{{1, 2}, {3, 4}, 9}, {{5, 6}, {7, 8}, 2}, {{0, 0}, {0, 1}, 9}};
    OK(impel_sort(NULL, impel_host_of(record, records, 3), impel_by(tag_of, IMPEL_LESS)));
    CHECK(records[0].weights[1] == 8 && records[1].span.high == 2 && records[2].weights[1] == 1);
}

static void text_operator(void)
{
    const impel_parameter parameters[] = {{"x", IMPEL_TYPE(int32_t), IMPEL_ROLE_ARGUMENT},
                                          {"step", IMPEL_TYPE(int32_t), IMPEL_ROLE_VALUE}};
    const impel_op_text text = {"shifted", IMPEL_TYPE(int32_t), parameters, 2,
                                .body = "{ return x + step; }"};
    const impel_op_definition *definition = NULL;
    OK(impel_op_define(&text, &definition));
    OK(impel_transform(NULL, impel_host(numbers, N), impel_host(results, N),
                       impel_op_bind(definition, (const void *[]){&(int32_t){3}})));
    CHECK_EACH(N, results[i] == numbers[i] + 3);
}

static void views(void)
{
    const impel_range all = impel_host(numbers, N);
    OK(impel_copy(NULL, impel_reversed(impel_strided(impel_slice(all, 10, 100), 5)),
                  impel_map_into(IMPEL_NEGATE, impel_host(results, 20))));
    CHECK_EACH(20, results[i] == -numbers[10 + 5 * (19 - i)]);

    OK(impel_copy(NULL, impel_counting(int32_t, 0, N),
                  impel_permuted(impel_host(results, N), all)));
    CHECK_EACH(N, results[numbers[i]] == (int32_t)i);

    extent pairs[2] = {{1, 2}, {3, 4}};
    OK(impel_copy(NULL, impel_cast(int32_t, impel_constant(7.9, 2)),
                  impel_column(impel_host_of(extent, pairs, 2), 1)));
    OK(impel_copy(NULL, impel_reinterpret(int32_t, impel_host_of(extent, pairs, 2)),
                  impel_host(results, 4)));
    CHECK(results[0] == 1 && results[1] == 7 && results[2] == 3 && results[3] == 7);

    uint64_t count = 0;
    OK(impel_copy_if(NULL, impel_host(reals, N), impel_discard(), impel_stencil(all, above(99)),
                     impel_result(&count)));
    CHECK(count == N - 100);
    CHECK(impel_check(impel_slice(all, N, 1)) == IMPEL_ERROR_LENGTH);
}

static uint32_t offsets[N / ROW + 1];

static void segments_and_ranks(void)
{
    const impel_range rows = impel_host(offsets, N / ROW + 1);
    OK(impel_copy(NULL, impel_host(numbers, N), impel_host(results, N)));
    OK(impel_segmented_sort(NULL, impel_host(results, N), rows, descending));
    CHECK_EACH(N, i % ROW == 0 || results[i - 1] > results[i]);

    extent spans[N / ROW];
    OK(impel_segmented_reduce(NULL, impel_map(point, impel_host(numbers, N)), rows,
                              impel_host_of(extent, spans, N / ROW),
                              impel_value_of(extent, {N, -1}), widened));
    CHECK_EACH(N / ROW,
               spans[i].high == results[offsets[i]] && spans[i].low == results[offsets[i + 1] - 1]);

    uint64_t found[2] = {0, 0};
    OK(impel_minmax_element(NULL, impel_host(numbers, N), descending, impel_result(&found[0]),
                            impel_result(&found[1])));
    CHECK(numbers[found[0]] == N - 1 && numbers[found[1]] == 0);
    OK(impel_top_k(NULL, impel_host(numbers, N), impel_host(results, 5), descending,
                   impel_result(&found[0])));
    CHECK_EACH(5, found[0] == 5 && results[i] == (int32_t)(N - 1 - i));
}

static uint32_t hash_of(const float *floats, uint32_t count)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < count * sizeof *floats; i++)
        hash = (hash ^ ((const uint8_t *)floats)[i]) * 16777619U;
    return hash;
}

// The hashes are of what 1.0.0 gave.
static void reproducible_bits(void)
{
    static float totals[N];
    const impel_policy *exact = &impel_par(.reproducible = true);
    const impel_range terms = impel_map(root, impel_host(reals, N));
    const impel_range rows = impel_host(offsets, N / ROW + 1);
    const impel_range out = impel_host(totals, N);
    const impel_range start = impel_value(0.1f);
    OK(impel_reduce(exact, terms, start, IMPEL_PLUS, impel_result(totals)));
    CHECK(hash_of(totals, 1) == 0xc5d8d542U);
    OK(impel_exclusive_scan(exact, terms, out, start, added));
    CHECK(hash_of(totals, N) == 0x76f53833U);
    OK(impel_segmented_reduce(exact, terms, rows, out, start, IMPEL_PLUS));
    CHECK(hash_of(totals, N / ROW) == 0x1f366e4bU);
    OK(impel_segmented_exclusive_scan(exact, terms, rows, out, start, added));
    CHECK(hash_of(totals, N) == 0x163d8a5aU);
    OK(impel_inclusive_scan_by_key(exact, impel_map(above(N / 50), impel_host(numbers, N)), terms,
                                   out, IMPEL_EQUAL, IMPEL_PLUS));
    CHECK(hash_of(totals, N) == 0xb991d3e1U);
}

typedef struct framework {
    impel_stream *stream;
    impel_range memory;
    int waits;
    int loans;
    int returns;
} framework;

static impel_stream *get_stream(void *user)
{
    return ((framework *)user)->stream;
}

static impel_status synchronize(void *user, impel_stream *stream, impel_event *done)
{
    CHECK(stream == ((framework *)user)->stream);
    ((framework *)user)->waits++;
    return impel_event_wait(done);
}

static impel_status get_temporary(void *user, impel_stream *stream, uint64_t bytes,
                                  impel_block *block)
{
    (void)stream;
    framework *host = user;
    host->loans++;
    host->memory = impel_alloc(NULL, uint8_t, bytes);
    return impel_range_native(host->memory, block);
}

static void return_temporary(void *user, impel_stream *stream, impel_event *done, impel_block block)
{
    (void)done, (void)block;
    ((framework *)user)->returns++;
    OK(impel_free(&impel_par(.stream = stream), ((framework *)user)->memory));
}

static void hooks(void)
{
    framework host = {0};
    OK(impel_stream_create(NULL, IMPEL_IN_ORDER, &host.stream));
    const impel_hooks given = {&host,         get_stream,       synchronize,
                               get_temporary, return_temporary, {0}};
    OK(impel_copy(NULL, impel_host(numbers, N), impel_host(results, N)));
    OK(impel_sort(&impel_par(.hooks = &given), impel_host(results, N), descending));
    CHECK_EACH(N, results[i] == (int32_t)(N - 1 - i));
    CHECK(host.waits > 0 && host.loans == 1 && host.returns == 1);
    impel_stream_release(host.stream);
}

static void count_call(void *calls)
{
    ++*(int *)calls;
}

// Each replay negates the numbers, and adds up those that are then positive.
static void graphs(void)
{
    const impel_range data = impel_alloc_copy(NULL, impel_host(numbers, N));
    const impel_range kept = impel_alloc(NULL, int32_t, N);
    const impel_range count = impel_alloc(NULL, uint32_t, 1);
    int64_t total = -1;
    int calls = 0;
    impel_graph *graph = NULL;
    OK(impel_graph_create(NULL, &graph));
    const impel_policy *recording = &impel_par(.graph = graph);
    OK(impel_transform(recording, data, data, IMPEL_NEGATE));
    OK(impel_copy_if(recording, data, kept, above(0), count));
    OK(impel_reduce(recording, impel_first(kept, count), impel_value(0), IMPEL_PLUS,
                    impel_result(&total)));
    OK(impel_callback(recording, count_call, &calls));
    OK(impel_graph_finish(graph));

    OK(impel_graph_launch(NULL, graph));
    CHECK(total == 0 && calls == 1);
    impel_event *gate = NULL;
    impel_event *done = NULL;
    OK(impel_event_create(NULL, &gate));
    OK(impel_graph_launch(&impel_par_nosync(.waits = &gate, .wait_count = 1, .done = &done),
                          graph));
    CHECK(calls == 1);
    OK(impel_event_signal(gate));
    OK(impel_event_wait(done));
    CHECK(total == (int64_t)N * (N - 1) / 2 && calls == 2);
    impel_event_release(gate);
    impel_event_release(done);
    impel_graph_release(graph);
    OK(impel_free(NULL, data, kept, count));
}

int main(void)
{
    for (uint32_t i = 0; i < N; i++)
        reals[i] = (float)(numbers[i] = scrambled(i));
    for (uint32_t i = 0; i <= N / ROW; i++)
        offsets[i] = i * ROW;
    operators();
    text_operator();
    views();
    segments_and_ranks();
    reproducible_bits();
    hooks();
    graphs();
    printf("%d checks, of which %d failed, with Impel %s\n", checks, failures, impel_version());
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
