// The pool and the CPU's threads keep to the limits of the process's cgroups. These are
// make-believe ones: plain files that take the place of /proc and /sys/fs/cgroup for this test
// alone.
#include "private_mounts.h"
#include "require.h"

#include <sys/stat.h>
#include <sys/wait.h>

#define MIB (UINT64_C(1) << 20)
#define ROOT "/sys/fs/cgroup/"
#define EXIT_SKIPPED 77

static bool mount_empty(const char *folder)
{
    return mount("tmpfs", folder, "tmpfs", 0, NULL) == 0;
}

// Each version of the files below allows one processor and 64 MiB.
static void expect_limits_in_child(const char *memberships)
{
    REQUIRE(write_file("/proc/self/cgroup", memberships));
    int status = -1;
    const pid_t child = fork();
    if (child > 0) {
        REQUIRE(waitpid(child, &status, 0) == child && status == 0);
        return;
    }
    REQUIRE(child == 0 && impel_device_describe(NULL)->compute_units == 1);
    impel_range buffers[32];
    for (uint32_t i = 0; i < 32; i++)
        buffers[i] = impel_alloc(NULL, uint8_t, MIB);
    MUST(impel_range_free(NULL, buffers, 32));
    MUST(impel_stream_sync(NULL));
    REQUIRE(impel_device_counter(NULL, IMPEL_COUNTER_POOL_IDLE_BYTES) == 16 * MIB);
    _exit(EXIT_SUCCESS);
}

int main(void)
{
    if (!make_mounts_private() || !mount_empty(ROOT) || !mount_empty("/proc")) {
        perror("skipped: a private file system cannot be mounted");
        return EXIT_SKIPPED;
    }
    static const char *const folders[] = {
        "/proc/self",      ROOT "pod", ROOT "pod/job", ROOT "memory",
        ROOT "memory/job", ROOT "cpu", ROOT "cpu/job",
    };
    for (size_t i = 0; i < sizeof folders / sizeof folders[0]; i++)
        REQUIRE(mkdir(folders[i], S_IRWXU) == 0);
    unsetenv("IMPEL_CPU_THREADS");

    REQUIRE(write_file(ROOT "pod/memory.max", "67108864\n"));
    REQUIRE(write_file(ROOT "pod/job/memory.max", "max\n"));
    REQUIRE(write_file(ROOT "pod/job/cpu.max", "50000 100000\n"));
    expect_limits_in_child("0::/pod/job\n");

    REQUIRE(write_file(ROOT "memory/memory.limit_in_bytes", "9223372036854771712\n"));
    REQUIRE(write_file(ROOT "memory/job/memory.limit_in_bytes", "67108864\n"));
    REQUIRE(write_file(ROOT "cpu/job/cpu.cfs_quota_us", "100000\n"));
    REQUIRE(write_file(ROOT "cpu/job/cpu.cfs_period_us", "100000\n"));
    expect_limits_in_child("4:memory:/job\n1:cpu,cpuacct:/job\n0::/\n");
    return EXIT_SUCCESS;
}
