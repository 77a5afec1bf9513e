// Plugins from before and after this library, and tables that break the ABI's rules. It is linked
// with the library's objects, since only its own lowering could make a task of a later version.
#include "support.h"

#include "algorithms/lowering/version.h"
#include "base/arithmetic.h"
#include "core/call.h"
#include <sys/mman.h>
#include <unistd.h>

static const impel_services *services;
static const impel_backend *offered;
static uint32_t plans;
static impel_status enqueue_status;
static uint32_t fault_code;

static const impel_backend *entry(const impel_services *given)
{
    services = given;
    return offered;
}

static impel_device *open_table(const impel_backend *table)
{
    impel_device *device = NULL;
    offered = table;
    assert_ok(impel_backend_register(entry));
    assert_ok(impel_device_open(table->name, &device));
    return device;
}

static void assert_refused(const impel_backend *table, const char *cause)
{
    offered = table;
    cr_assert_eq(impel_backend_register(entry), IMPEL_ERROR_ARGUMENT);
    assert_holds(impel_error(), cause);
}

static impel_status plan_task(const impel_task *task, impel_plan *plan)
{
    cr_assert(task->struct_size == sizeof *task && plan->struct_size == sizeof *plan);
    plans++;
    plan->may_fault = true;
    return IMPEL_OK;
}

static impel_status enqueue_task(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)task, (void)queue;
    *(uint32_t *)((char *)plan->fault.handle + plan->fault.offset) = fault_code;
    return enqueue_status == IMPEL_OK ? IMPEL_OK : services->fail(enqueue_status, "it says so");
}

static impel_backend child_of_cpu(uint32_t minor)
{
    return (impel_backend){sizeof(impel_backend),
                           IMPEL_ABI_MAJOR,
                           minor,
                           .name = "mine",
                           .parent = "cpu",
                           .primitives[IMPEL_PRIMITIVE_MAP] = {plan_task, enqueue_task}};
}

static impel_status run_task(impel_device *device, uint32_t minor)
{
    impel_call *call = call_begin("a later algorithm", &impel_par(.device = device));
    call_task(call, &(impel_task){.primitive = IMPEL_PRIMITIVE_MAP, .abi_minor = minor}, NULL);
    return call_finish(call);
}

Test(versions, an_older_plugin_is_not_offered_a_newer_task)
{
    const impel_backend table = child_of_cpu(IMPEL_ABI_MINOR);
    impel_device *device = open_table(&table);
    cr_assert_eq(run_task(device, IMPEL_ABI_MINOR + 1), IMPEL_ERROR_UNSUPPORTED);
    cr_assert_eq(plans, 0);
    assert_ok(run_task(device, IMPEL_ABI_MINOR));
    cr_assert_eq(plans, 1);
}

Test(versions, a_plugin_of_the_newer_version_is)
{
    const impel_backend table = child_of_cpu(IMPEL_ABI_MINOR + 1);
    assert_ok(run_task(open_table(&table), IMPEL_ABI_MINOR + 1));
    cr_assert_eq(plans, 1);
}

Test(versions, a_task_is_as_new_as_the_newest_thing_in_it)
{
    const impel_type *type = impel_type_number(IMPEL_KIND_F64);
    const impel_type later_number = {.kind = IMPEL_KIND_F64 + 1};
    const impel_view leaves[] = {
        {IMPEL_VIEW_BUILTIN, .type = type, .as.builtin = IMPEL_BUILTIN_GREATER},
        {IMPEL_VIEW_BUILTIN, .type = type, .as.builtin = IMPEL_BUILTIN_GREATER + 1},
        {IMPEL_VIEW_CONVERT + 1, .type = type},
        {IMPEL_VIEW_MEMORY, .type = &later_number},
    };
    for (size_t i = 0; i < COUNT_OF(leaves); i++) {
        const impel_view *leaf = &leaves[i];
        const impel_view parent = {IMPEL_VIEW_CONVERT, 1, type, .children = &leaf};
        const impel_view *views[] = {NULL, &parent};
        cr_expect_eq(
            task_abi_minor(&(impel_task){.primitive = IMPEL_PRIMITIVE_HISTOGRAM}, views, 2), i > 0);
    }
    cr_expect_eq(task_abi_minor(&(impel_task){.primitive = IMPEL_PRIMITIVE_TOP_K}, NULL, 0), 1);
}

Test(versions, nothing_is_read_past_an_older_table)
{
    const size_t page = (size_t)getpagesize();
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    impel_backend table = child_of_cpu(0);
    table.struct_size = offsetof(impel_backend, primitives[IMPEL_PRIMITIVE_REDUCE]);
    impel_device *device =
        open_table(memcpy(pages + page - table.struct_size, &table, table.struct_size));
    assert_ok(run_task(device, 0));
    cr_assert_eq(plans, 1);
    assert_sums(device);
}

static impel_status probe(uint32_t *count)
{
    *count = 1;
    return IMPEL_OK;
}

// It assigns all of the shorter struct that it knows.
static impel_status describe_as_older(uint32_t index, impel_device_info *info)
{
    (void)index;
    const impel_device_info older = {offsetof(impel_device_info, compute_units), .name = "old",
                                     .kind = IMPEL_DEVICE_CPU, .features = IMPEL_FEATURE_ADDRESSES};
    memcpy(info, &older, older.struct_size);
    return IMPEL_OK;
}

static impel_backend standalone(impel_status (*describe)(uint32_t, impel_device_info *))
{
    impel_backend table = child_of_cpu(IMPEL_ABI_MINOR);
    table.parent = NULL;
    table.probe = probe;
    table.describe = describe;
    return table;
}

Test(versions, an_older_description_is_completed)
{
    const impel_backend table = standalone(describe_as_older);
    const impel_device_info *info = impel_device_describe(open_table(&table));
    cr_assert(info->struct_size == sizeof *info && info->device_count == 1);
    cr_assert(info->compute_units == 0 && info->subgroup_width == 1);
    cr_assert_str_eq(info->backend, "mine");
    cr_assert_str_eq(info->name, "old");
}

static impel_status describe_as_newer(uint32_t index, impel_device_info *info)
{
    (void)index;
    cr_assert_eq(info->struct_size, sizeof *info, "it would write its later fields");
    info->kind = (impel_device_kind)9;
    info->features = IMPEL_FEATURE_ADDRESSES | 1U << 30;
    services->log((impel_log_topic)(1 << 14), "a later topic");
    return IMPEL_OK;
}

Test(versions, what_a_newer_plugin_adds_does_no_harm)
{
    struct {
        impel_backend known;
        void (*later_slots[4])(void);
    } table = {standalone(describe_as_newer), {abort, abort, abort, abort}};
    table.known.struct_size = sizeof table;
    table.known.abi_minor += 3;
    table.known.primitives[IMPEL_PRIMITIVE_SLOTS - 1] = table.known.primitives[0];
    static char log[TRANSCRIPT_BYTES];
    impel_log_set(transcribe, log, IMPEL_LOG_ALL);
    impel_device *device = open_table(&table.known);
    assert_holds(log, "a later topic");
    assert_ok(run_task(device, 0));

    fault_code = 77;
    cr_assert_eq(run_task(device, 0), IMPEL_ERROR_FAULT);
    fault_code = 0;
    enqueue_status = (impel_status)60;
    cr_assert_eq(run_task(device, 0), enqueue_status);
    assert_holds(impel_error(), "it says so");
}

static const impel_backend *demanding_entry(const impel_services *given)
{
    cr_assert(given->struct_size == sizeof *given && given->abi_minor == IMPEL_ABI_MINOR);
    given->fail(IMPEL_ERROR_NO_BACKEND, "it needs a later library");
    return NULL;
}

Test(versions, a_plugin_can_refuse_an_older_library)
{
    cr_assert_eq(impel_backend_register(demanding_entry), IMPEL_ERROR_ARGUMENT);
    assert_holds(impel_error(), "it needs a later library");
}

static impel_status plan_with_parent(const impel_task *task, impel_plan *plan)
{
    (void)task;
    void *handle = NULL;
    cr_assert_eq(plan->backend->struct_size, sizeof(impel_backend));
    assert_ok(plan->backend->memory_allocate(plan->device, 64, &handle));
    plan->backend->memory_release(plan->device, handle);
    plans++;
    return IMPEL_DECLINED;
}

Test(versions, a_child_reaches_the_slots_of_its_parent)
{
    impel_backend table = child_of_cpu(IMPEL_ABI_MINOR);
    table.primitives[IMPEL_PRIMITIVE_REDUCE] =
        (impel_primitive_slots){plan_with_parent, enqueue_task};
    assert_sums(open_table(&table));
    cr_assert_eq(plans, 1);
}

static impel_status flush(void *queue)
{
    (void)queue;
    return IMPEL_OK;
}

Test(versions, no_slot_would_get_a_handle_that_is_not_its_own)
{
    impel_backend table = standalone(describe_as_older);
    table.queue_flush = flush;
    assert_refused(&table, "fills `queue_flush`, but lacks the required slot `queue_create`");
    table = standalone(describe_as_older);
    table.parent = "cpu";
    assert_refused(&table, "for its parent");
}

Test(versions, a_size_that_cuts_a_slot_is_refused)
{
    impel_backend table = child_of_cpu(IMPEL_ABI_MINOR);
    table.struct_size -= 4;
    assert_refused(&table, "struct_size");
}

Test(versions, a_late_decline_is_an_error_to_the_caller)
{
    const impel_backend table = child_of_cpu(IMPEL_ABI_MINOR);
    impel_device *device = open_table(&table);
    enqueue_status = IMPEL_DECLINED;
    cr_assert_eq(run_task(device, 0), IMPEL_ERROR_UNSUPPORTED);
}
