// `impel info`: the backends, their devices, and which one is selected.
#include "common.h"
#include "json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *kind_name(impel_device_kind kind)
{
    switch (kind) {
    case IMPEL_DEVICE_DISCRETE_GPU:
        return "discrete GPU";
    case IMPEL_DEVICE_INTEGRATED_GPU:
        return "integrated GPU";
    case IMPEL_DEVICE_CPU:
        return "CPU";
    case IMPEL_DEVICE_SOFTWARE:
        return "software";
    }
    return "unknown";
}

static void print_features(uint32_t features, const char *quote, const char *separator)
{
    const char *before = "";
    for (uint32_t bit = 1; bit != 0; bit <<= 1) {
        const char *name = (features & bit) != 0 ? impel_feature_name((impel_feature)bit) : NULL;
        if (name != NULL) {
            printf("%s%s%s%s", before, quote, name, quote);
            before = separator;
        }
    }
}

// Where the selected device's tile shapes come from, or NULL if it has none.
static const char *origin_of_shapes(void)
{
    static impel_shapes shapes;
    shapes.struct_size = sizeof shapes;
    return impel_shapes_describe(NULL, &shapes) == IMPEL_OK ? shapes.origin : NULL;
}

static void print_device(const impel_device_info *device, const impel_device_info *selected)
{
    const bool is_selected = selected != NULL && selected->index == device->index &&
                             strcmp(selected->backend, device->backend) == 0;
    printf("  %s:%" PRIu32 "  %s%s\n", device->backend, device->index, device->name,
           is_selected ? "  (selected)" : "");
    printf("    kind           %s\n", kind_name(device->kind));
    if (device->architecture[0] != '\0')
        printf("    architecture   %s\n", device->architecture);
    printf("    memory         %" PRIu64 " MiB\n", device->memory_bytes >> 20);
    printf("    compute units  %" PRIu32 "\n", device->compute_units);
    if (device->max_group_size != 0) {
        printf("    work-group     %" PRIu32 " items, %" PRIu32 " KiB of local memory\n",
               device->max_group_size, device->local_bytes >> 10);
    }
    if ((device->features & IMPEL_FEATURE_SUBGROUPS) != 0)
        printf("    sub-group      %" PRIu32 " items\n", device->subgroup_width);
    if (device->compiler[0] != '\0')
        printf("    compiler       %s\n", device->compiler);
    const char *origin = is_selected ? origin_of_shapes() : NULL;
    if (origin != NULL)
        printf("    tile shapes    %s\n", origin);
    printf("    features       ");
    print_features(device->features, "", " ");
    putchar('\n');
}

static void print_text(const impel_device_info *selected)
{
    printf("Impel %s\n", impel_version());
    if (selected != NULL)
        printf("Selected: %s:%" PRIu32 ", %s\n", selected->backend, selected->index,
               selected->name);
    else
        puts("Selected: nothing");

    const impel_backend_info *backend = NULL;
    for (uint32_t i = 0; (backend = impel_backend_describe(i)) != NULL; i++) {
        printf("\n%s (%s)\n", backend->name, backend->path != NULL ? backend->path : "built in");
        if (!backend->usable)
            printf("  not usable: %s\n", backend->reason);
        for (uint32_t j = 0; j < backend->device_count; j++)
            print_device(backend->devices[j], selected);
    }
}

static void print_json_device(const impel_device_info *device)
{
    json_string("{\"backend\": ", device->backend);
    printf(", \"index\": %" PRIu32, device->index);
    json_string(", \"name\": ", device->name);
    json_string(", \"kind\": ", kind_name(device->kind));
    json_string(", \"architecture\": ", device->architecture);
    json_string(", \"compiler\": ", device->compiler);
    printf(", \"memory_bytes\": %" PRIu64, device->memory_bytes);
    printf(", \"compute_units\": %" PRIu32, device->compute_units);
    printf(", \"max_group_size\": %" PRIu32, device->max_group_size);
    printf(", \"local_bytes\": %" PRIu32, device->local_bytes);
    printf(", \"subgroup_width\": %" PRIu32, device->subgroup_width);
    printf(", \"features\": [");
    print_features(device->features, "\"", ", ");
    printf("]}");
}

static void print_json_backend(const impel_backend_info *backend)
{
    json_string("{\"name\": ", backend->name);
    json_string(", \"path\": ", backend->path);
    printf(", \"usable\": %s", backend->usable ? "true" : "false");
    json_string(", \"reason\": ", backend->reason);
    printf(", \"devices\": [");
    for (uint32_t i = 0; i < backend->device_count; i++) {
        printf("%s\n      ", i > 0 ? "," : "");
        print_json_device(backend->devices[i]);
    }
    printf("]}");
}

static void print_json(const impel_device_info *selected)
{
    printf("{\n  \"version\": \"%s\"", impel_version());
    printf(",\n  \"selected\": ");
    if (selected != NULL)
        print_json_device(selected);
    else
        json_string("null,\n  \"error\": ", impel_error());

    json_string(",\n  \"tile_shapes\": ", selected != NULL ? origin_of_shapes() : NULL);
    printf(",\n  \"backends\": [");
    const impel_backend_info *backend = NULL;
    for (uint32_t i = 0; (backend = impel_backend_describe(i)) != NULL; i++) {
        printf("%s\n    ", i > 0 ? "," : "");
        print_json_backend(backend);
    }
    puts("\n  ]\n}");
}

int command_info(const options *given)
{
    const impel_device_info *selected = selected_device();
    if (given->json)
        print_json(selected);
    else
        print_text(selected);
    return selected != NULL ? EXIT_SUCCESS : EXIT_FAILURE;
}
