// Which device is chosen when none is named.
#include "support.h"

#include <criterion/parameterized.h>

typedef struct offer {
    impel_device_kind kind;
    uint64_t gigabytes;
} offer;

static const offer software = {IMPEL_DEVICE_SOFTWARE, 64};
static const offer integrated = {IMPEL_DEVICE_INTEGRATED_GPU, 32};
static const offer discrete = {IMPEL_DEVICE_DISCRETE_GPU, 8};

// Three backends, ahead of the real ones and in this order, share out these devices.
static offer offers[3];
static uint32_t devices_each = 1;
static bool probed[3];

static impel_status describe_offer(uint32_t position, impel_device_info *info)
{
    info->kind = offers[position].kind;
    info->memory_bytes = offers[position].gigabytes << 30;
    return IMPEL_OK;
}

#define BACKEND(n)                                                                            \
    static impel_status probe_##n(uint32_t *count)                                            \
    {                                                                                         \
        probed[n] = true;                                                                     \
        *count = devices_each;                                                                \
        return IMPEL_OK;                                                                      \
    }                                                                                         \
    static impel_status describe_##n(uint32_t index, impel_device_info *info)                 \
    {                                                                                         \
        return describe_offer((n) + index, info);                                             \
    }                                                                                         \
    static const impel_backend *plugin_##n(const impel_services *services)                    \
    {                                                                                         \
        (void)services;                                                                       \
        static impel_backend backend = {sizeof backend, IMPEL_ABI_MAJOR, .name = "offer" #n}; \
        backend.priority = 1000 - (n);                                                        \
        backend.probe = probe_##n;                                                            \
        backend.describe = describe_##n;                                                      \
        backend.primitives[0] = (impel_primitive_slots){decline, never};                      \
        return &backend;                                                                      \
    }

static impel_status decline(const impel_task *task, impel_plan *plan)
{
    (void)task, (void)plan;
    return IMPEL_DECLINED;
}

static impel_status never(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)task, (void)plan, (void)queue;
    return IMPEL_ERROR_SYSTEM;
}

BACKEND(0)
BACKEND(1)
BACKEND(2)

typedef struct arrangement {
    offer offers[3];
    bool one_backend;
} arrangement;

ParameterizedTestParameters(default_device, is_the_discrete_gpu)
{
    static arrangement all[12];
    const offer kinds[] = {software, integrated, discrete};
    for (size_t i = 0; i < 12; i++) {
        const size_t step = 1 + i / 3 % 2;
        all[i] = (arrangement){{kinds[i % 3], kinds[(i + step) % 3], kinds[(i + 2 * step) % 3]},
                               .one_backend = i >= 6};
    }
    return cr_make_param_array(arrangement, all, 12);
}

ParameterizedTest(arrangement *given, default_device, is_the_discrete_gpu)
{
    memcpy(offers, given->offers, sizeof offers);
    devices_each = given->one_backend ? 3 : 1;
    assert_ok(impel_backend_register(plugin_2));
    assert_ok(impel_backend_register(plugin_0));
    assert_ok(impel_backend_register(plugin_1));

    const impel_device_info *chosen = impel_device_describe(NULL);
    cr_assert_not_null(chosen, "%s", impel_error());
    cr_assert_eq(chosen->kind, IMPEL_DEVICE_DISCRETE_GPU);
    cr_assert_eq(chosen->memory_bytes, discrete.gigabytes << 30);
    cr_assert_eq(probed[2], !given->one_backend && offers[2].kind == IMPEL_DEVICE_DISCRETE_GPU,
                 "probing stops at the first discrete GPU");
}

Test(default_device, is_never_a_software_device)
{
    offers[0] = software;
    assert_ok(impel_backend_register(plugin_0));
    const impel_device_info *chosen = impel_device_describe(NULL);
    cr_assert_not_null(chosen, "%s", impel_error());
    cr_assert_neq(chosen->kind, IMPEL_DEVICE_SOFTWARE);
}
