// Lets a test mount file systems that only it sees.
#ifndef TESTS_CORE_PRIVATE_MOUNTS_H
#define TESTS_CORE_PRIVATE_MOUNTS_H

#include <fcntl.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

static inline bool write_file(const char *path, const char *text)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    const bool written = write(file, text, strlen(text)) > 0;
    return close(file) == 0 && written;
}

static inline bool become_root_of_namespace(void)
{
    char user[32];
    char group[32];
    snprintf(user, sizeof user, "0 %u 1", geteuid());
    snprintf(group, sizeof group, "0 %u 1", getegid());
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && write_file("/proc/self/uid_map", user) &&
           write_file("/proc/self/setgroups", "deny") && write_file("/proc/self/gid_map", group);
}

// The process must have one thread.
static inline bool make_mounts_private(void)
{
    return (unshare(CLONE_NEWNS) == 0 || become_root_of_namespace()) &&
           mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
}

#endif
