// `tally`, a backend that overrides one algorithm slot. It sorts plain bytes by counting them, and
// leaves every other task, and the devices, memory and streams, to the CPU backend.
//
//     cc -shared -fPIC $(pkg-config --cflags impel) plugin.c -o libimpel-tally.so
//     IMPEL_PLUGIN_PATH=$PWD IMPEL_BACKEND=tally impel conform
#include <impel/backend.h>
#include <string.h>

static const impel_services *services;

static impel_status plan_sort(const impel_task *task, impel_plan *plan)
{
    (void)plan; // it needs no scratch
    const impel_radix_sort_task *sort = &task->as.radix_sort;
    if (sort->keys->type->kind != IMPEL_KIND_U8 || sort->values || sort->descending ||
        sort->end_bit - sort->begin_bit != 8 || task->length.count)
        return IMPEL_DECLINED;
    services->log(IMPEL_LOG_CALL, "tally takes a sort of bytes");
    return IMPEL_OK;
}

// The parent has no queues of its own, so the work is done here, on a thread of the library's.
static impel_status enqueue_sort(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)plan, (void)queue;
    const impel_memory memory = task->as.radix_sort.keys->as.memory;
    if (task->length.capacity == 0)
        return IMPEL_OK;
    uint8_t *keys = (uint8_t *)memory.handle + memory.offset;
    uint64_t counts[UINT8_MAX + 1] = {0};
    for (uint64_t i = 0; i < task->length.capacity; i++)
        counts[keys[i]]++;
    for (int key = 0; key <= UINT8_MAX; keys += counts[key++])
        memset(keys, key, counts[key]);
    return IMPEL_OK;
}

const impel_backend *impel_plugin(const impel_services *given)
{
    static const impel_backend backend = {
        .struct_size = sizeof backend,
        .abi_major = IMPEL_ABI_MAJOR,
        .abi_minor = IMPEL_ABI_MINOR,
        .name = "tally",
        .on_request = true,
        .parent = "cpu",
        .primitives[IMPEL_PRIMITIVE_RADIX_SORT] = {plan_sort, enqueue_sort},
    };
    services = given;
    return &backend;
}
