// The kernel cache on disk. Each use is a process of its own, in a folder that starts empty.
#include "child.h"
#include "scratch_folder.h"
#include "support.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/stat.h>

enum {
    WRONG = 1,
    COMPILED,
    FOUND_ON_DISK,
};

static const char folder[] = "made/on/demand";

static void set_up(void)
{
    set_deadline();
    cr_assert(enter_scratch_folder());
    setenv("IMPEL_CACHE_DIR", folder, 1);
}

TestSuite(cache, .init = set_up, .fini = remove_scratch_folder);

static int use_one_kernel(void)
{
    int32_t numbers[] = {1, 2, 3};
    if (impel_transform(NULL, ALL(numbers), ALL(numbers), IMPEL_NEGATE) != IMPEL_OK ||
        numbers[2] != -3 || COUNTER(COMPILES) + COUNTER(DISK_HITS) != 1)
        return WRONG;
    return COUNTER(COMPILES) ? COMPILED : FOUND_ON_DISK;
}

// Returns the path of the one entry.
static const char *fill_cache(void)
{
    static glob_t found;
    cr_assert_eq(in_child(use_one_kernel), COMPILED);
    cr_assert(glob("made/on/demand/*", 0, NULL, &found) == 0 && found.gl_pathc == 1);
    return found.gl_pathv[0];
}

Test(cache, serves_a_second_process)
{
    fill_cache();
    cr_assert_eq(in_child(use_one_kernel), FOUND_ON_DISK);
    setenv("IMPEL_CACHE_MIB", "0", 1);
    cr_assert_eq(in_child(use_one_kernel), COMPILED);
}

static void flip_byte(const char *path, off_t at)
{
    const int file = open(path, O_RDWR);
    uint8_t byte = 0;
    cr_assert_eq(pread(file, &byte, 1, at), 1);
    byte ^= 0x80;
    cr_assert(pwrite(file, &byte, 1, at) == 1 && close(file) == 0);
}

Test(cache, replaces_a_damaged_entry)
{
    const char *entry = fill_cache();
    struct stat status;
    cr_assert_eq(stat(entry, &status), 0);
    // The top of the binary's size, the key, and the binary.
    const off_t places[] = {23, 40, status.st_size - 20};
    for (size_t i = 0; i < LENGTH(places); i++) {
        flip_byte(entry, places[i]);
        cr_assert_eq(in_child(use_one_kernel), COMPILED, "byte %ld", places[i]);
    }
    cr_assert_eq(truncate(entry, status.st_size / 2), 0);
    cr_assert_eq(in_child(use_one_kernel), COMPILED);
    cr_assert(unlink(entry) == 0 && mkfifo(entry, 0600) == 0);
    cr_assert_eq(in_child(use_one_kernel), COMPILED);
    cr_assert_eq(in_child(use_one_kernel), FOUND_ON_DISK);
}

Test(cache, loads_nothing_that_others_can_write)
{
    const char *entry = fill_cache();
    cr_assert_eq(chmod(folder, 0777), 0);
    cr_assert_eq(in_child(use_one_kernel), COMPILED);
    cr_assert(chmod(folder, 0700) == 0 && chmod(entry, 0620) == 0);
    cr_assert_eq(in_child(use_one_kernel), COMPILED);
    cr_assert_eq(in_child(use_one_kernel), FOUND_ON_DISK);
}

Test(cache, is_not_needed)
{
    // A folder below a file, and one in which nobody can make a file.
    setenv("IMPEL_CACHE_DIR", "/dev/null/cache", 1);
    cr_assert_eq(in_child(use_one_kernel), COMPILED);
    setenv("IMPEL_CACHE_DIR", "/proc/self/fdinfo", 1);
    cr_assert_eq(in_child(use_one_kernel), COMPILED);
}

Test(cache, is_shared_by_processes_that_start_together)
{
    pid_t children[4];
    for (size_t i = 0; i < LENGTH(children); i++)
        children[i] = start_child(use_one_kernel);
    for (size_t i = 0; i < LENGTH(children); i++)
        cr_assert_geq(finish_child(children[i]), COMPILED);
    cr_assert_eq(file_count(folder), 1);
    cr_assert_eq(in_child(use_one_kernel), FOUND_ON_DISK);
}

static bool dies_before_renaming;

// Takes the place of the C library's, to kill a writer whose file is complete but has no name yet.
int renameat(int oldfd, const char *old, int newfd, const char *new)
{
    if (dies_before_renaming)
        raise(SIGKILL);
    return renameat2(oldfd, old, newfd, new, 0);
}

Test(cache, prunes_what_a_killed_writer_left_and_no_file_of_others)
{
    dies_before_renaming = true;
    cr_assert_eq(in_child(use_one_kernel), -SIGKILL);
    dies_before_renaming = false;
    static glob_t left;
    cr_assert(glob("made/on/demand/*", 0, NULL, &left) == 0 && left.gl_pathc == 1);
    cr_assert_eq(truncate(left.gl_pathv[0], 2 << 20), 0);
    const int others = creat("made/on/demand/notes", 0600);
    cr_assert(ftruncate(others, 4 << 20) == 0 && close(others) == 0);

    setenv("IMPEL_CACHE_MIB", "2", 1);
    cr_assert_eq(in_child(use_one_kernel), COMPILED);
    cr_assert(file_count(folder) == 2 && access(left.gl_pathv[0], F_OK) != 0);
    cr_assert_eq(in_child(use_one_kernel), FOUND_ON_DISK);
}

// A file of half a MiB that passes for an entry, last used at `time`.
static void add_entry(const char *path, time_t time)
{
    const int file = creat(path, 0600);
    const struct timespec times[] = {{time, 0}, {time, 0}};
    cr_assert(ftruncate(file, 1 << 19) == 0 && futimens(file, times) == 0 && close(file) == 0);
}

Test(cache, makes_room_by_removing_what_was_used_least_lately)
{
    static const char *const entries[] = {
        "made/on/demand/c.impel-kernel", "made/on/demand/a.impel-kernel",
        "made/on/demand/e.impel-kernel", "made/on/demand/b.impel-kernel",
        "made/on/demand/d.impel-kernel"};
    cr_assert_eq(unlink(fill_cache()), 0);
    for (size_t i = 0; i < LENGTH(entries); i++)
        add_entry(entries[i], 1000 + (time_t)i);
    setenv("IMPEL_CACHE_MIB", "2", 1);
    cr_assert_eq(in_child(use_one_kernel), COMPILED);
    cr_assert_eq(in_child(use_one_kernel), FOUND_ON_DISK);
    for (size_t i = 0; i < LENGTH(entries); i++)
        cr_expect_eq(access(entries[i], F_OK) == 0, i >= 2, "%s", entries[i]);
}
