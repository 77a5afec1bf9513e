// Opens the ICD loader, asks devices about themselves, and turns results into statuses.
#include "driver.h"

#include <stdio.h>
#include <string.h>

// What NVIDIA's driver returns from everything once a kernel has faulted.
enum {
    NVIDIA_ILLEGAL_ACCESS = -9999
};

opencl_functions cl;

impel_status opencl_driver_open(void)
{
#define SYMBOL(name) {"cl" #name, &cl.name, SYMBOL_REQUIRED},
    static const library_symbol symbols[] = {OPENCL_FUNCTIONS(SYMBOL)};
    static const char *const names[] = {"libOpenCL.so.1", "libOpenCL.so", NULL};
    static const library loader = {
        .title = "the OpenCL loader",
        .names = names,
        .symbols = symbols,
        .symbol_count = LENGTH_OF(symbols),
    };
    return library_open(&loader);
}

#define RESULT(name, status)              \
    {                                     \
#name, name, IMPEL_ERROR_##status \
    }
static const struct {
    const char *name;
    cl_int result;
    impel_status status;
} results[] = {
    RESULT(CL_DEVICE_NOT_AVAILABLE, DEVICE_LOST),
    RESULT(NVIDIA_ILLEGAL_ACCESS, DEVICE_LOST),
    RESULT(CL_MEM_OBJECT_ALLOCATION_FAILURE, OUT_OF_MEMORY),
    RESULT(CL_OUT_OF_HOST_MEMORY, OUT_OF_MEMORY),
    RESULT(CL_INVALID_BUFFER_SIZE, OUT_OF_MEMORY),
    RESULT(CL_MAP_FAILURE, OUT_OF_MEMORY),
    RESULT(CL_INVALID_WORK_GROUP_SIZE, LIMIT),
    RESULT(CL_INVALID_GLOBAL_WORK_SIZE, LIMIT),
    RESULT(CL_PROFILING_INFO_NOT_AVAILABLE, UNSUPPORTED),
    RESULT(CL_INVALID_CONTEXT, ARGUMENT),
    RESULT(CL_INVALID_DEVICE, ARGUMENT),
    RESULT(CL_INVALID_EVENT, ARGUMENT),
    RESULT(CL_INVALID_MEM_OBJECT, ARGUMENT),
    RESULT(CL_INVALID_COMMAND_QUEUE, SYSTEM),
    RESULT(CL_OUT_OF_RESOURCES, SYSTEM),
    RESULT(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, SYSTEM),
    RESULT(CL_BUILD_PROGRAM_FAILURE, SYSTEM),
    RESULT(CL_INVALID_BINARY, SYSTEM),
    RESULT(CL_INVALID_OPERATION, SYSTEM),
    RESULT(CL_INVALID_VALUE, SYSTEM),
};

impel_status opencl_check(cl_int result, const char *action)
{
    if (result == CL_SUCCESS)
        return IMPEL_OK;
    for (size_t i = 0; i < LENGTH_OF(results); i++) {
        if (results[i].result == result)
            return core->fail(results[i].status, "OpenCL cannot %s: %s", action, results[i].name);
    }
    return core->fail(IMPEL_ERROR_SYSTEM, "OpenCL cannot %s: error %d", action, result);
}

uint64_t opencl_number(cl_device_id device, cl_device_info property)
{
    union {
        uint32_t narrow;
        uint64_t wide;
    } value = {.wide = 0};
    size_t size = 0;
    if (cl.GetDeviceInfo(device, property, 0, NULL, &size) != CL_SUCCESS || size > sizeof value ||
        cl.GetDeviceInfo(device, property, size, &value, NULL) != CL_SUCCESS)
        return 0;
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

// Not on the heap, so that running out of memory cannot make a device look like a lesser one.
// Lists of extensions, the longest, take a few kilobytes.
typedef struct whole_text {
    char bytes[1 << 15];
} whole_text;

static void read_text(cl_device_id device, cl_device_info property, whole_text *text)
{
    if (cl.GetDeviceInfo(device, property, sizeof text->bytes, text->bytes, NULL) != CL_SUCCESS)
        text->bytes[0] = '\0';
}

void opencl_text(cl_device_id device, cl_device_info property, char *text, size_t size)
{
    whole_text whole;
    read_text(device, property, &whole);
    (void)snprintf(text, size, "%s", whole.bytes);
}

bool opencl_has_extension(cl_device_id device, const char *name)
{
    whole_text list;
    read_text(device, CL_DEVICE_EXTENSIONS, &list);
    char *rest = NULL;
    const char *word = strtok_r(list.bytes, " ", &rest);
    while (word && strcmp(word, name) != 0)
        word = strtok_r(NULL, " ", &rest);
    return word != NULL;
}
