// Workers take tasks from a counter in shared memory.
#include "workers.h"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace
{

constexpr uint32_t most_workers = 256;
constexpr uint32_t task_seconds = 300; // after which a task counts as hung

struct Progress {
    std::atomic<uint64_t> next{0};
    std::atomic<uint64_t> failed{0};
    uint64_t task_of[most_workers] = {};
};

[[noreturn]] void work(Progress &progress, uint32_t worker, uint64_t count,
                       const std::function<Verdict(uint64_t)> &run) noexcept
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    uint64_t &task = progress.task_of[worker];
    Verdict verdict = Verdict::fine;
    while (verdict != Verdict::failed_for_good && (task = progress.next++) < count) {
        alarm(task_seconds);
        verdict = run(task);
        progress.failed += verdict != Verdict::fine;
    }
    fflush(stdout);
    _exit(0);
}

} // namespace

uint64_t run_in_workers(uint64_t count, uint32_t workers,
                        const std::function<Verdict(uint64_t task)> &run,
                        const std::function<void(uint64_t task, const std::string &why)> &died)
{
    void *shared =
        mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        throw std::runtime_error("cannot map shared memory");
    Progress &progress = *new (shared) Progress;

    std::map<pid_t, uint32_t> running;
    const auto start = [&](uint32_t worker) {
        fflush(stdout);
        const pid_t child = fork();
        if (child < 0)
            throw std::runtime_error("cannot start a process");
        if (child == 0)
            work(progress, worker, count, run);
        running[child] = worker;
    };
    for (uint32_t worker = 0; worker < std::min(workers, most_workers); worker++)
        start(worker);

    for (int status = 0; !running.empty();) {
        const pid_t child = wait(&status);
        if (child < 0)
            throw std::runtime_error("cannot wait for a process");
        const auto ended = running.extract(child);
        if (ended.empty())
            continue;
        if (status != 0 && progress.task_of[ended.mapped()] < count) {
            progress.failed++;
            died(progress.task_of[ended.mapped()],
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the process exited");
        }
        if (progress.next < count)
            start(ended.mapped());
    }
    const uint64_t failed = progress.failed;
    munmap(shared, sizeof(Progress));
    return failed;
}
