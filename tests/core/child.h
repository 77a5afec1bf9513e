// Runs part of a test in a process of its own. The test must not have opened a driver.
#ifndef TESTS_CORE_CHILD_H
#define TESTS_CORE_CHILD_H

#include <criterion/criterion.h>
#include <sys/wait.h>
#include <unistd.h>

static inline pid_t start_child(int (*body)(void))
{
    const pid_t child = fork();
    cr_assert_geq(child, 0);
    if (child == 0) {
        alarm(120);
        _exit(body());
    }
    return child;
}

// What its body returned, or minus the signal that ended it.
static inline int finish_child(pid_t child)
{
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static inline int in_child(int (*body)(void))
{
    return finish_child(start_child(body));
}

#endif
