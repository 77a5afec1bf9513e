// Which tasks a backend is offered: one that says what each algorithm wants, or else basic ones.
#include "support.h"

#include "base/tasks.h"

enum {
    COUNT = 40000
};

static char offered[TRANSCRIPT_BYTES]; // as in "top_k/1 map/0 ", with each task's abi_minor
static impel_segments offered_segments;
static bool takes_high_level;
static impel_device_kind device_kind = IMPEL_DEVICE_SOFTWARE;

static impel_status note_task(const impel_task *task, impel_plan *plan)
{
    (void)plan;
    if (task->primitive == IMPEL_PRIMITIVE_SEGMENTED_REDUCE)
        offered_segments = task->as.segmented_reduce.segments;
    const size_t used = strlen(offered);
    snprintf(offered + used, sizeof offered - used, "%s/%u ", task_name(task->primitive),
             task->abi_minor);
    return task->primitive <= IMPEL_PRIMITIVE_HISTOGRAM || takes_high_level ? IMPEL_OK
                                                                            : IMPEL_DECLINED;
}

static impel_status do_nothing(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)task, (void)plan, (void)queue;
    return IMPEL_OK;
}

static impel_status probe(uint32_t *count)
{
    *count = 1;
    return IMPEL_OK;
}

static impel_status describe(uint32_t index, impel_device_info *info)
{
    (void)index;
    info->kind = device_kind;
    info->features = IMPEL_FEATURE_ADDRESSES | IMPEL_FEATURE_HOST_MEMORY;
    return IMPEL_OK;
}

static impel_backend table = {sizeof table, IMPEL_ABI_MAJOR, .name = "noting", .probe = probe,
                              .describe = describe};

static const impel_backend *entry(const impel_services *services)
{
    (void)services;
    return &table;
}

static impel_policy open_backend(uint32_t abi_minor, bool takes)
{
    table.abi_minor = abi_minor;
    takes_high_level = takes;
    for (uint32_t i = 0; i < IMPEL_PRIMITIVE_SLOTS; i++)
        table.primitives[i] = (impel_primitive_slots){note_task, do_nothing};
    impel_policy policy = {0};
    assert_ok(impel_backend_register(entry));
    assert_ok(impel_device_open("noting", &policy.device));
    return policy;
}

// What each call below is offered as, to a backend that takes everything.
static const char *const intents[] = {
    "scan_in_runs/1 ",    "segmented_reduce/1 ",
    "segmented_scan/1 ",  "segmented_sort/1 ",
    "extremes/1 ",        "top_k/1 map/0 ",
    "nth_element/1 ",     "scan/0 run_length_decode/1 map/0 ",
    "scan_from/1 ",       "segmented_extreme/1 ",
    "segmented_top_k/1 ", "column_reduce/1 ",
    "column_scan/1 ",     "reduce_by_index/1 ",
    "select_in_place/1 ", "radix_sort_by/1 ",
    "search/1 ",
};

IMPEL_MAP(last_digit, uint8_t, (uint32_t, x), { return (uint8_t)(x % 10); });

static impel_status call_algorithm(const impel_policy *policy, size_t which)
{
    static uint32_t arrays[3][COUNT];
    static uint64_t results[2];
    const impel_range a = impel_host(arrays[0], COUNT);
    const impel_range b = impel_host(arrays[1], COUNT);
    const impel_range few = impel_host(arrays[2], 10);
    const impel_range result = impel_result(&results[0]);
    offered[0] = '\0';
    switch (which) {
    case 0:
        return impel_inclusive_scan_by_key(policy, a, b, b, IMPEL_EQUAL, IMPEL_PLUS);
    case 1:
        return impel_segmented_reduce(policy, a, few, b, impel_value(0), IMPEL_PLUS);
    case 2:
        return impel_segmented_exclusive_scan(policy, a, few, b, impel_value(0), IMPEL_PLUS);
    case 3:
        return impel_segmented_sort_by_key(policy, a, b, few, IMPEL_GREATER);
    case 4:
        return impel_minmax_element(policy, a, IMPEL_LESS, result, impel_result(&results[1]));
    case 5:
        return impel_top_k(policy, a, few, IMPEL_LESS, result);
    case 6:
        return impel_nth_element(policy, a, 5, IMPEL_LESS);
    case 7:
        return impel_run_length_decode(policy, few, few, b, result);
    case 8:
        return impel_inclusive_scan_from(policy, a, b, impel_value(0), IMPEL_PLUS);
    case 9:
        return impel_segmented_max_element(policy, a, few, b, IMPEL_LESS);
    case 10:
        return impel_segmented_top_k(policy, a, few, 3, b, IMPEL_LESS);
    case 11:
        return impel_reduce_columns(policy, a, 10, few, impel_value(0), IMPEL_PLUS);
    case 12:
        return impel_inclusive_scan_columns(policy, a, 10, b, IMPEL_PLUS);
    case 13:
        return impel_reduce_by_index(policy, a, b, few, impel_value(0), IMPEL_PLUS);
    case 14:
        return impel_unique_by_key(policy, a, b, IMPEL_EQUAL, result);
    case 15:
        return impel_sort(policy, a, impel_by(last_digit, IMPEL_LESS));
    default:
        return impel_upper_bound(policy, few, a, b, IMPEL_LESS);
    }
}

#define EACH_ALGORITHM(which) \
    for (size_t which = 0; (which) < sizeof intents / sizeof *intents; (which)++)

Test(tasks, each_algorithm_arrives_as_what_it_wants)
{
    const impel_policy policy = open_backend(IMPEL_ABI_MINOR, true);
    EACH_ALGORITHM(which)
    {
        assert_ok(call_algorithm(&policy, which));
        cr_expect_str_eq(offered, intents[which]);
    }
}

static void assert_only_basic_tasks(const impel_policy *policy)
{
    EACH_ALGORITHM(which)
    {
        assert_ok(call_algorithm(policy, which));
        cr_expect(strstr(offered, "/0 ") && !strstr(offered, "/1 "), "%s", offered);
    }
}

Test(tasks, a_plugin_of_1_0_is_offered_only_the_tasks_of_1_0)
{
    const impel_policy policy = open_backend(0, true);
    assert_only_basic_tasks(&policy);
}

Test(tasks, every_expansion_can_be_forced)
{
    setenv("IMPEL_DISABLE", "avx2,high_level", 1);
    const impel_policy policy = open_backend(IMPEL_ABI_MINOR, true);
    assert_only_basic_tasks(&policy);
}

Test(tasks, one_expansion_can_be_forced_and_its_tasks_are_offered_in_turn)
{
    setenv("IMPEL_DISABLE", "segmented_scan,map", 1);
    const impel_policy policy = open_backend(IMPEL_ABI_MINOR, true);
    assert_ok(call_algorithm(&policy, 2));
    cr_expect_str_eq(offered, "map/0 map/0 scan_in_runs/1 ");
}

Test(tasks, an_expansion_takes_the_place_of_the_declined_task)
{
    const impel_policy policy = open_backend(IMPEL_ABI_MINOR, false);
    assert_ok(call_algorithm(&policy, 7));
    cr_expect_str_eq(offered, "scan/0 run_length_decode/1 map/0 map/0 ");
    assert_ok(call_algorithm(&policy, 2));
    cr_expect_str_eq(offered, "segmented_scan/1 map/0 map/0 scan_in_runs/1 scan/0 ");
}

// The first map copies the keys. Without it, the sort would reorder the caller's input.
Test(tasks, a_top_k_by_way_of_nth_element_sorts_only_a_copy)
{
    static uint32_t keys[1 << 16];
    static uint32_t front[500];
    device_kind = IMPEL_DEVICE_INTEGRATED_GPU;
    const impel_policy policy = open_backend(IMPEL_ABI_MINOR, false);
    assert_ok(impel_top_k(&policy, impel_host(keys, 1 << 16), impel_host(front, 500), IMPEL_LESS,
                          impel_discard()));
    cr_expect_str_eq(offered, "top_k/1 nth_element/1 map/0 radix_sort/0 radix_sort/0 map/0 map/0 ");
}

static impel_segments segments_offered_for(const impel_policy *policy, impel_range offsets)
{
    static uint32_t elements[1000];
    assert_ok(impel_segmented_reduce(policy, impel_host(elements, 1000), offsets, impel_discard(),
                                     impel_value(0), IMPEL_PLUS));
    return offered_segments;
}

Test(tasks, computed_offsets_arrive_as_rows_if_they_are_in_bounds)
{
    const impel_policy policy = open_backend(IMPEL_ABI_MINOR, true);
    cr_expect_eq(segments_offered_for(&policy, impel_rows(10, 100)).row_length, 100);
    const impel_segments sliced =
        segments_offered_for(&policy, impel_slice(impel_rows(99, 20), 3, 9));
    cr_expect(sliced.row_length == 20 && sliced.first == 60);
    const impel_range sevens = impel_strided(impel_counting(int16_t, 5, 900), 7);
    const impel_segments strided = segments_offered_for(&policy, impel_cast(uint32_t, sevens));
    cr_expect(strided.row_length == 7 && strided.first == 5);

    cr_expect_eq(segments_offered_for(&policy, impel_slice(impel_rows(99, 100), 0, 12)).row_length,
                 0);
    cr_expect_eq(segments_offered_for(&policy, impel_reversed(sevens)).row_length, 0);
    cr_expect_eq(segments_offered_for(&policy, impel_cast(uint8_t, sevens)).row_length, 0);
    cr_expect_eq(segments_offered_for(&policy, impel_counting(int32_t, -1, 9)).row_length, 0);
    cr_expect_eq(segments_offered_for(&policy, impel_first(sevens, impel_value(4))).row_length, 0);
}

Test(tasks, keys_of_several_columns_are_sorted_by_radix)
{
    static uint32_t columns[3][COUNT];
    const impel_policy policy = open_backend(IMPEL_ABI_MINOR, true);
    const impel_range a = impel_host(columns[0], COUNT);
    const impel_range b = impel_host(columns[1], COUNT);
    offered[0] = '\0';
    assert_ok(impel_sort(&policy, impel_zip(a, b), impel_by_columns(IMPEL_LESS, IMPEL_GREATER)));
    cr_expect_str_eq(offered, "map/0 radix_sort/0 map/0 ");
    offered[0] = '\0';
    assert_ok(impel_sort(&policy, impel_zip(a, b, impel_host(columns[2], COUNT)), IMPEL_LESS));
    cr_expect(strstr(offered, "radix_sort/0") && strstr(offered, "segmented_sort/1"), "%s",
              offered);
}
