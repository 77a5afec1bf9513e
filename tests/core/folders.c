// The kernel cache, and the CPU's operators given as text, in a folder that really is missing,
// full, read-only or noexec. Permission bits do not stop root, so the folder is a file system of
// its own, in a mount namespace that only this test sees.
#include "private_mounts.h"
#include "require.h"
#include "scratch_folder.h"
#include "workload.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define COUNT 100
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

enum {
    COMPILED = 10,
    FOUND_ON_DISK,
    EXIT_SKIPPED = 77,
};

typedef struct condition {
    const char *path;
    uint64_t flags;
    const char *options;
} condition;

static const condition sound = {"disk", 0, "size=64m,nr_inodes=100"};
static const condition missing = {"disk/missing/folder", MS_RDONLY, ""};
static const condition full = {"disk", 0, "size=4k"};
static const condition without_inodes = {"disk", 0, "nr_inodes=1"};
static const condition read_only = {"disk", MS_RDONLY, ""};
static const condition noexec = {"disk", MS_NOEXEC, ""};

static int32_t input[COUNT];
static int32_t output[WORKLOAD_ROOM(COUNT)];

static bool mount_private_disk(void)
{
    return make_mounts_private() && mkdir("disk", S_IRWXU) == 0 &&
           mount("tmpfs", "disk", "tmpfs", 0, "mode=700,size=64m,nr_inodes=100") == 0;
}

static void put_in(const char *variable, condition wanted)
{
    REQUIRE(mount(NULL, "disk", NULL, MS_REMOUNT, sound.options) == 0);
    REQUIRE(mount(NULL, "disk", NULL, MS_REMOUNT | wanted.flags, wanted.options) == 0);
    setenv(variable, wanted.path, 1);
}

static impel_status call(workload which, impel_range from)
{
    workload_fill_output(output, COUNT);
    const impel_status status =
        workload_call(which, NULL, from, impel_host(output, LENGTH(output)));
    REQUIRE(status != IMPEL_OK || workload_is_right(which, output, COUNT));
    return status;
}

static int use_kernel_with_cache(condition wanted)
{
    put_in("IMPEL_CACHE_DIR", wanted);
    const pid_t child = fork();
    if (child == 0) {
        MUST(call(WORKLOAD_MAP, impel_host(input, COUNT)));
        _exit(impel_device_counter(NULL, IMPEL_COUNTER_COMPILES) ? COMPILED : FOUND_ON_DISK);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void check_kernel_cache(void)
{
    const condition unwritable[] = {missing, full, without_inodes, read_only};
    for (size_t i = 0; i < LENGTH(unwritable); i++)
        REQUIRE(use_kernel_with_cache(unwritable[i]) == COMPILED && file_count("disk") == 0);
    REQUIRE(use_kernel_with_cache(noexec) == COMPILED && file_count("disk") == 1);
    REQUIRE(use_kernel_with_cache(noexec) == FOUND_ON_DISK);
    REQUIRE(use_kernel_with_cache(read_only) == FOUND_ON_DISK);
}

// Each name is a new operator to compile.
static impel_op identity_as_text(const char *name)
{
    const impel_parameter x = {"x", IMPEL_TYPE(int32_t), IMPEL_ROLE_ARGUMENT};
    const impel_op_text text = {.name = name,
                                .result = x.type,
                                .parameters = &x,
                                .parameter_count = 1,
                                .body = "{ return x; }"};
    const impel_op_definition *definition = NULL;
    MUST(impel_op_define(&text, &definition));
    return impel_op_bind(definition, NULL);
}

// The two sorts have no input to map, so the operator gives their keys.
static impel_status call_with(impel_op identity, workload which)
{
    if (which != WORKLOAD_RADIX_SORT && which != WORKLOAD_MERGE_SORT)
        return call(which, impel_map(identity, impel_host(input, COUNT)));
    workload_fill_output(output, COUNT);
    const impel_op order = which == WORKLOAD_RADIX_SORT ? IMPEL_LESS : workload_descending();
    IMPEL_TRY(impel_sort(NULL, impel_host(output, COUNT), impel_by(identity, order)));
    REQUIRE(workload_is_right(which, output, COUNT));
    return IMPEL_OK;
}

static void require_refusal(impel_op identity, workload which)
{
    int32_t untouched[LENGTH(output)];
    workload_fill_output(untouched, COUNT);
    REQUIRE(call_with(identity, which) != IMPEL_OK);
    REQUIRE(strstr(impel_error(), "TMPDIR") || strstr(impel_error(), "No space left"));
    REQUIRE(memcmp(output, untouched, sizeof output) == 0 && file_count("disk") == 0);
}

// They are built in TMPDIR, and owe nothing to the cache.
static void check_text_operators(void)
{
    const condition bad[] = {missing, full, without_inodes, read_only, noexec};
    const impel_op refused = identity_as_text("refused");
    put_in("TMPDIR", read_only);
    for (workload each = 0; each < WORKLOAD_COUNT; each++)
        require_refusal(refused, each);
    unsetenv("TMPDIR");
    for (size_t i = 0; i < LENGTH(bad); i++) {
        put_in("IMPEL_CACHE_DIR", bad[i]);
        MUST(call_with(identity_as_text((char[]){(char)('a' + i), '\0'}), WORKLOAD_MAP));
        put_in("TMPDIR", bad[i]);
        require_refusal(refused, WORKLOAD_MAP);
        unsetenv("TMPDIR");
    }
    put_in("TMPDIR", sound);
    for (workload each = 0; each < WORKLOAD_COUNT; each++)
        MUST(call_with(refused, each));
}

int main(void)
{
    alarm(240);
    REQUIRE(enter_scratch_folder());
    if (!mount_private_disk()) {
        perror("skipped: a private file system cannot be mounted");
        remove_scratch_folder();
        return EXIT_SKIPPED;
    }
    workload_fill_input(input, COUNT);
    const char *backend = getenv("IMPEL_BACKEND");
    if (backend && strcmp(backend, "cpu") == 0)
        check_text_operators();
    else
        check_kernel_cache();
    REQUIRE(umount2("disk", MNT_DETACH) == 0);
    remove_scratch_folder();
    return EXIT_SUCCESS;
}
