// `impel pack` and `impel check`: both note a program's calls, and compile their kernels.
#include "pack.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint64_t job_count(const options *given)
{
    cpu_set_t cores;
    if (given->jobs > 0)
        return given->jobs;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint64_t)CPU_COUNT(&cores) : 1;
}

// The kernels are added to `to`. Without that, only the sizes that the program uses are compiled,
// and every target is tried even if one fails.
static bool compile_program(const options *given, const draft *targets, draft *to)
{
    char folder[PATH_MAX];
    const bool is_recorded = record_program(targets, given->operands, to != NULL, folder);
    bool is_done = is_recorded;
    for (uint32_t i = 0; i < targets->target_count && (to ? is_done : is_recorded); i++)
        is_done &= compile_notes(folder, i, &targets->targets[i], job_count(given), to);
    record_remove(folder);
    return is_done;
}

static void print_target(const draft *listed, uint32_t index, bool with_kernels)
{
    const pack_target *const target = &listed->targets[index];
    uint32_t count = 0;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < listed->kernel_count; i++) {
        count += listed->kernels[i].target == index;
        bytes += listed->kernels[i].target == index ? listed->kernels[i].stored_bytes : 0;
    }
    printf("%s: %u kernels, %" PRIu64 " KiB, for %s (%s)\n", target->name, count, bytes >> 10,
           target->backend, target->info.name);
    if (with_kernels)
        printf("  compiled by %s\n", target->info.compiler);
    for (uint32_t i = 0; with_kernels && i < listed->kernel_count; i++) {
        const pack_kernel *const each = &listed->kernels[i];
        if (each->target == index)
            printf("  %016" PRIx64 " %8u bytes  %s\n", each->key.words[0], each->stored_bytes,
                   each->title);
    }
}

static bool list_packs(char *const *paths)
{
    bool are_read = true;
    for (; *paths && are_read; paths++) {
        draft listed = draft_begin();
        are_read = draft_read(&listed, *paths);
        for (uint32_t i = 0; i < listed.target_count; i++)
            print_target(&listed, i, true);
        draft_end(&listed);
    }
    return are_read;
}

// Without --target, a pack that is added to keeps the targets that it has.
static bool choose_targets(const options *given, const draft *old, draft *targets)
{
    bool are_chosen = !given->targets || targets_add_listed(targets, given->targets, true);
    for (uint32_t i = 0; !given->targets && are_chosen && i < old->target_count; i++)
        are_chosen = targets_add_listed(targets, old->targets[i].name, false);
    if (are_chosen && targets->target_count == 0)
        fputs("impel: --target must name at least one target\n", stderr);
    return are_chosen && targets->target_count > 0;
}

// Compiling may take minutes, so a missing folder is reported before that.
static bool can_be_made(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    if (access(path, W_OK) == 0 || access(dirname(folder), W_OK) == 0)
        return true;
    fprintf(stderr, "impel: cannot write %s: %s\n", path, strerror(errno));
    return false;
}

static bool make_pack(const options *given, draft *made, draft *targets)
{
    if (!can_be_made(given->output) || (given->embedding && !can_be_made(given->embedding)))
        return false;
    const bool adds = given->add && access(given->output, F_OK) == 0;
    if ((adds && !draft_read(made, given->output)) || !choose_targets(given, made, targets) ||
        !compile_program(given, targets, made) || !draft_write(made, given->output))
        return false;
    for (uint32_t i = 0; i < made->target_count; i++)
        print_target(made, i, false);
    return !given->embedding || draft_write_embedding(given->output, given->embedding);
}

int command_pack(const options *given)
{
    if (given->list)
        return list_packs(given->operands) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (!given->output)
        return refuse("this command needs the option", "-o");
    if (!given->targets && !given->add)
        return refuse("this command needs the option", "--target");
    draft made = draft_begin();
    draft targets = draft_begin();
    const bool is_made = make_pack(given, &made, &targets);
    draft_end(&made);
    draft_end(&targets);
    return is_made ? EXIT_SUCCESS : EXIT_FAILURE;
}

int command_check(const options *given)
{
    draft targets = draft_begin();
    const bool are_chosen = given->targets ? targets_add_listed(&targets, given->targets, false)
                                           : targets_add_present(&targets);
    const bool has_passed =
        are_chosen && targets.target_count > 0 && compile_program(given, &targets, NULL);
    for (uint32_t i = 0; has_passed && i < targets.target_count; i++)
        printf("%s: every kernel compiles (%s)\n", targets.targets[i].name,
               targets.targets[i].info.name);
    draft_end(&targets);
    return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
