// `sim`, a GPU simulator as a third-party backend. It compiles and launches kernels, and the
// library does the rest: memory, streams, events, graphs and every algorithm.
// docs/backends.md lists the variables that shape the device.
#include "machine.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern const char sim_prelude[] __attribute__((visibility("hidden")));
__asm__(".pushsection .rodata; sim_prelude: .incbin \"" PRELUDE_PATH "\"; .byte 0; .popsection");

// Present when the program runs under AddressSanitizer; then the kernels do too.
extern void asan_init(void) __asm__("__asan_init") __attribute__((weak, visibility("default")));

const impel_services *services;
static sim_settings settings;
static bool debug;
static struct {
    uint32_t group_size;
    uint32_t loaded_group_size; // as on a GPU whose kernels run out of registers
    uint32_t local_bytes;
    bool has_f64;
} limits;
static pthread_mutex_t machine_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_machine(void)
{
    pthread_mutex_lock(&machine_lock);
}

static void unlock_machine(void)
{
    pthread_mutex_unlock(&machine_lock);
}

typedef struct temporary {
    char path[PATH_MAX];
    int fd;
} temporary;

static bool temporary_create(temporary *file, const void *data, size_t bytes)
{
    const char *folder = secure_getenv("TMPDIR");
    snprintf(file->path, sizeof file->path, "%s/impel-sim-XXXXXX", folder ? folder : "/tmp");
    file->fd = mkostemp(file->path, O_CLOEXEC);
    return file->fd >= 0 && write(file->fd, data, bytes) == (ssize_t)bytes;
}

static void temporary_remove(const temporary *file)
{
    if (file->fd >= 0 && close(file->fd) == 0 && !debug)
        unlink(file->path);
}

// The bytes are followed by a NUL.
static char *temporary_read(const temporary *file, size_t *bytes)
{
    const int fd = open(file->path, O_RDONLY | O_CLOEXEC); // the linker replaces the file
    struct stat facts;
    char *data = fstat(fd, &facts) == 0 ? services->allocate((size_t)facts.st_size + 1) : NULL;
    *bytes = data && read(fd, data, (size_t)facts.st_size) > 0 ? (size_t)facts.st_size : 0;
    close(fd);
    return data;
}

// Returns whether cc ran and succeeded.
static bool run_cc(const char *source, const char *output, int log)
{
    // clang-format off
    const char *arguments[] = {
        "cc", "-std=c11", debug ? "-g" : "-O1", "-ffp-contract=off", "-fno-strict-aliasing",
        "-Werror=implicit-function-declaration", asan_init ? "-fsanitize=address" : "-pipe",
        limits.has_f64 ? "-DIMPEL_SIM_F64=1" : "-DIMPEL_SIM_F64=0",
        "-shared", "-fPIC", "-o", output, "-xc", source, "-lm", NULL};
    // clang-format on
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int outcome = -1;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return false;
    if (posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO) == 0 &&
        posix_spawnp(&child, "cc", &actions, NULL, (char **)arguments, environ) == 0) {
        while (waitpid(child, &outcome, 0) < 0 && errno == EINTR)
            continue;
    }
    posix_spawn_file_actions_destroy(&actions);
    return outcome == 0;
}

static impel_status compile(void *device, const char *source, void **binary, size_t *bytes)
{
    (void)device;
    temporary input = {.fd = -1};
    temporary output = {.fd = -1};
    temporary log = {.fd = -1};
    impel_status status = IMPEL_OK;
    if (!temporary_create(&input, source, strlen(source)) || !temporary_create(&output, "", 0) ||
        !temporary_create(&log, "", 0)) {
        status = services->fail(IMPEL_ERROR_SYSTEM, "sim: no temporary file: %s", strerror(errno));
    } else if (run_cc(input.path, output.path, log.fd)) {
        *binary = temporary_read(&output, bytes);
        status = *binary ? IMPEL_OK : IMPEL_ERROR_OUT_OF_MEMORY;
    } else {
        char *text = temporary_read(&log, bytes);
        status = services->fail(IMPEL_ERROR_COMPILE, "%s", *bytes ? text : "sim cannot run cc");
        services->release(text);
    }
    temporary_remove(&input);
    temporary_remove(&output);
    temporary_remove(&log);
    return status;
}

static impel_status load(void *device, const impel_load *request, void **kernels)
{
    (void)device;
    if (request->group_size > limits.group_size || request->local_bytes > limits.local_bytes)
        return services->fail(IMPEL_ERROR_SYSTEM, "sim: a kernel passes the device's limits");
    if (request->group_size > limits.loaded_group_size)
        return services->fail(IMPEL_ERROR_LIMIT, "sim: the kernel needs smaller groups");
    temporary file;
    const bool written = temporary_create(&file, request->binary, request->binary_bytes);
    void *library = written ? dlopen(file.path, RTLD_NOW) : NULL;
    temporary_remove(&file);
    if (!library)
        return services->fail(IMPEL_ERROR_SYSTEM, "sim: %s", written ? dlerror() : "no file");
    for (uint32_t i = 0; i < request->name_count; i++) {
        if (!(kernels[i] = dlsym(library, request->names[i])))
            return services->fail(IMPEL_ERROR_SYSTEM, "sim: there is no kernel %s",
                                  request->names[i]);
    }
    return IMPEL_OK;
}

static impel_status launch(void *device, void *kernel, const impel_launch *shape)
{
    (void)device;
    lock_machine();
    const impel_status status = machine_run(settings, (sim_kernel)kernel, shape);
    unlock_machine();
    return status;
}

static const char *prelude(void *device)
{
    (void)device;
    return sim_prelude;
}

static uint32_t setting(const char *name, uint32_t otherwise)
{
    const char *text = getenv(name);
    return text && *text ? (uint32_t)strtoul(text, NULL, 10) : otherwise;
}

static impel_status probe(uint32_t *device_count)
{
    settings = (sim_settings){setting("IMPEL_SIM_WIDTH", 32), setting("IMPEL_SIM_GROUPS", 4),
                              setting("IMPEL_SIM_SEED", 1), setting("IMPEL_SIM_ORDERED", 0)};
    debug = setting("IMPEL_SIM_DEBUG", 0);
    limits.group_size = setting("IMPEL_SIM_GROUP_SIZE", MAX_GROUP_SIZE);
    limits.loaded_group_size = setting("IMPEL_SIM_LOADED_GROUP_SIZE", MAX_GROUP_SIZE);
    limits.local_bytes = setting("IMPEL_SIM_LOCAL_BYTES", 64 << 10);
    limits.has_f64 = setting("IMPEL_SIM_F64", 1);
    if (limits.group_size < 1 || limits.group_size > MAX_GROUP_SIZE)
        return services->fail(IMPEL_ERROR_ARGUMENT, "IMPEL_SIM_GROUP_SIZE is not from 1 to 1024");
    if (settings.width != 32 && settings.width != 64)
        return services->fail(IMPEL_ERROR_ARGUMENT, "IMPEL_SIM_WIDTH is neither 32 nor 64");
    if (settings.resident < 1 || settings.resident > MAX_RESIDENT)
        return services->fail(IMPEL_ERROR_ARGUMENT, "IMPEL_SIM_GROUPS is not from 1 to 64");
    // A backend is usable only if it can compile.
    void *binary = NULL;
    size_t bytes = 0;
    IMPEL_TRY(compile(NULL, sim_prelude, &binary, &bytes));
    services->release(binary);
    pthread_atfork(lock_machine, unlock_machine, unlock_machine);
    *device_count = 1;
    return IMPEL_OK;
}

static impel_status describe(uint32_t index, impel_device_info *info)
{
    (void)index;
    snprintf(info->name, sizeof info->name, "Simulated GPU");
    snprintf(info->architecture, sizeof info->architecture, "sim%u", settings.width);
    snprintf(info->compiler, sizeof info->compiler, "cc%s%s", debug ? " -g" : " -O1",
             asan_init ? " -fsanitize=address" : "");
    info->kind = IMPEL_DEVICE_SOFTWARE;
    info->features = IMPEL_FEATURE_ADDRESSES | IMPEL_FEATURE_IEEE | IMPEL_FEATURE_ATOMICS_64 |
                     IMPEL_FEATURE_SUBGROUPS | IMPEL_FEATURE_LOOK_BACK |
                     (limits.has_f64 ? IMPEL_FEATURE_F64 : 0) |
                     (settings.ordered ? IMPEL_FEATURE_ORDERED_GROUPS : 0);
    if (settings.resident > 1 && settings.resident <= MAX_CLUSTER_GROUPS)
        info->features |= IMPEL_FEATURE_CLUSTERS;
    info->memory_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    info->compute_units = settings.resident;
    info->max_group_size = limits.group_size;
    info->local_bytes = limits.local_bytes;
    info->argument_bytes = 4096;
    info->subgroup_width = settings.width;
    info->cluster_groups = settings.resident;
    return IMPEL_OK;
}

const impel_backend *impel_plugin(const impel_services *given)
{
    static const impel_backend backend = {
        .struct_size = sizeof backend,
        .abi_major = IMPEL_ABI_MAJOR,
        .abi_minor = IMPEL_ABI_MINOR,
        .name = "sim11",
        .on_request = true,
        .probe = probe,
        .describe = describe,
        .prelude = prelude,
        .compile = compile,
        .load = load,
        .launch = launch,
    };
    services = given;
    return &backend;
}
