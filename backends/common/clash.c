// Finds out, without harm to this process, whether loading a library would end it.
#include "clash.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 20
};

static int path_has(struct dl_phdr_info *object, size_t size, void *part)
{
    (void)size;
    return strstr(object->dlpi_name, part) != NULL;
}

bool is_loaded(const char *part)
{
    return dl_iterate_phdr(path_has, (void *)part) != 0;
}

// The child answers through a pipe, since the program may ignore or reap its children.
static int answer_pipe;

static void report_crash(int signal_number)
{
    (void)signal_number;
    _exit(write(answer_pipe, "!", 1) == 1 ? 0 : 1);
}

static _Noreturn void run_child(void (*attempt)(void))
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGABRT, report_crash);
    signal(SIGSEGV, report_crash);
    signal(SIGALRM, SIG_DFL);
    alarm(PATIENCE_SECONDS);
    close(STDERR_FILENO);
    attempt();
    _exit(0);
}

bool would_crash(void (*attempt)(void))
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return true; // not known to be safe
    const pid_t child = fork();
    if (child == 0) {
        answer_pipe = ends[1];
        run_child(attempt);
    }
    close(ends[1]);
    char answer = 0;
    while (read(ends[0], &answer, 1) < 0 && errno == EINTR)
        continue;
    close(ends[0]);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return child < 0 || answer != 0;
}
