// Compiles one target's notes in several processes. Each takes the next source that is left, and
// puts its result in a file beside that.
#include "pack.h"
#include "packs/lz.h"

#include <dirent.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define RESULT_SUFFIX ".compiled"

// How often progress is shown in a log, where a line cannot be rewritten.
#define LOGGED_STEPS 4

typedef struct progress {
    _Atomic uint32_t taken;
    _Atomic uint32_t done;
    atomic_bool has_failed;
} progress;

typedef struct work {
    const char *folder;
    const pack_target *target;
    struct dirent **sources;
    uint32_t count;
    progress *shared;
} work;

static void path_of(const work *all, uint32_t index, const char *suffix, char path[2 * PATH_MAX])
{
    snprintf(path, (size_t)2 * PATH_MAX, "%s/%s%s", all->folder, all->sources[index]->d_name,
             suffix);
}

static void show_progress(const work *all, uint32_t done)
{
    const bool is_shown =
        done * LOGGED_STEPS / all->count != (done - 1) * LOGGED_STEPS / all->count;
    const bool rewrites = isatty(STDERR_FILENO) && done < all->count;
    if (is_shown || rewrites)
        fprintf(stderr, "%s: %u of %u kernels compiled%c", all->target->name, done, all->count,
                rewrites ? '\r' : '\n');
}

// A result is the kernel's entry, and then its compressed binary.
static bool keep_result(const work *all, uint32_t index, const compiled_note *compiled)
{
    char path[2 * PATH_MAX];
    const size_t bytes = compiled->kernel.binary_bytes;
    pack_kernel *const result = allocate(sizeof *result + lz_bound(bytes), 1);
    *result = compiled->kernel;
    result->stored_bytes = (uint32_t)lz_compress(compiled->binary, bytes, (uint8_t *)(result + 1));
    path_of(all, index, RESULT_SUFFIX, path);
    const bool is_kept =
        result->stored_bytes > 0 && write_file(path, result, sizeof *result + result->stored_bytes);
    free(result);
    return is_kept;
}

// Many kernels may have the one operator that is refused, so only the first failure is told.
static bool give_up(const work *all, const char *reason)
{
    if (!atomic_exchange(&all->shared->has_failed, true))
        fprintf(stderr, "impel: %s\n", reason);
    return false;
}

static bool compile_source(const work *all, uint32_t index)
{
    char path[2 * PATH_MAX];
    size_t bytes = 0;
    compiled_note compiled;
    path_of(all, index, "", path);
    char *const source = read_file(path, &bytes);
    if (!source)
        return give_up(all, "a note of the program's cannot be read");
    const impel_status status = tool_library()->target_compile(source, &compiled);
    free(source);
    if (status != IMPEL_OK)
        return give_up(all, impel_error());
    const bool is_kept = keep_result(all, index, &compiled);
    free(compiled.binary);
    return is_kept || give_up(all, "a compiled kernel cannot be kept");
}

static bool run_worker(const work *all)
{
    pack_target opened;
    if (tool_library()->target_open(all->target->name, &opened) != IMPEL_OK)
        return give_up(all, impel_error());
    for (uint32_t index = 0;
         !all->shared->has_failed && (index = all->shared->taken++) < all->count;) {
        if (!compile_source(all, index))
            return false;
        show_progress(all, ++all->shared->done);
    }
    return true;
}

static bool run_workers(const work *all, uint64_t jobs)
{
    pid_t *const workers = allocate(jobs, sizeof *workers);
    fflush(NULL);
    for (uint64_t i = 0; i < jobs; i++) {
        workers[i] = fork();
        if (workers[i] == 0)
            _exit(run_worker(all) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    bool have_succeeded = true;
    for (uint64_t i = 0; i < jobs; i++)
        have_succeeded &= child_succeeds(workers[i], "a compiler");
    free(workers);
    return have_succeeded;
}

static bool collect_results(const work *all, draft *to)
{
    uint32_t target = 0;
    bool is_whole = draft_add_target(to, all->target, &target);
    for (uint32_t i = 0; is_whole && i < all->count; i++) {
        char path[2 * PATH_MAX];
        size_t bytes = 0;
        path_of(all, i, RESULT_SUFFIX, path);
        pack_kernel *const result = read_file(path, &bytes);
        is_whole =
            result && bytes >= sizeof *result && bytes == sizeof *result + result->stored_bytes;
        if (is_whole) {
            result->target = target;
            draft_add_kernel(to, *result, result + 1);
        } else {
            fprintf(stderr, "impel: cannot read %s\n", path);
        }
        free(result);
    }
    return is_whole;
}

bool compile_notes(const char *folder, uint32_t number, const pack_target *target, uint64_t jobs,
                   draft *to)
{
    work all = {folder, target, .shared = allocate_shared(sizeof(progress))};
    struct dirent **entries = NULL;
    const int listed = scandir(folder, &entries, NULL, alphasort);
    all.sources = (struct dirent **)allocate(listed > 0 ? (size_t)listed : 1, sizeof(void *));
    for (int i = 0; i < listed; i++) {
        const char *const name = entries[i]->d_name;
        const char *const suffix = strrchr(name, '.');
        if (suffix && strcmp(suffix, NOTES_SOURCE) == 0 && strtoul(name, NULL, 10) == number)
            all.sources[all.count++] = entries[i];
    }
    const bool is_done = listed >= 0 && run_workers(&all, smaller(jobs, all.count)) &&
                         (!to || collect_results(&all, to));
    for (int i = 0; i < listed; i++)
        free(entries[i]);
    free((void *)entries);
    free((void *)all.sources);
    munmap(all.shared, sizeof *all.shared);
    return is_done;
}
