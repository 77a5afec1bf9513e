// Asks the backends about targets, each in a child process.
#include "pack.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct answer {
    pack_target target;
    char refusal[1024];
} answer;

// Gives NULL, or else why it cannot be added, which lasts until the next call.
static const char *add_target(draft *to, const char *name)
{
    static answer *shared;
    shared = shared ? shared : allocate_shared(sizeof *shared);
    snprintf(shared->refusal, sizeof shared->refusal, "its compiler did not start");
    if (strlen(name) >= sizeof shared->target.name)
        return "its name is too long";
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        const bool is_open = tool_library()->target_open(name, &shared->target) == IMPEL_OK;
        snprintf(shared->refusal, sizeof shared->refusal, "%s", impel_error());
        _exit(is_open ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    uint32_t index = 0;
    if (!child_succeeds(child, name))
        return shared->refusal;
    return draft_add_target(to, &shared->target, &index) ? NULL : "there is no room for it";
}

static bool add_or_complain(draft *to, const char *name)
{
    const char *const refusal = add_target(to, name);
    if (refusal)
        fprintf(stderr, "impel: cannot compile for %s: %s\n", name, refusal);
    return !refusal;
}

// The PTX of the oldest NVIDIA target serves every later card that has no machine code.
bool targets_add_listed(draft *to, const char *list, bool with_ptx)
{
    char *const names = strcpy(allocate(strlen(list) + 1, 1), list); // NOLINT: it has that length
    char *rest = NULL;
    uint64_t oldest = UINT64_MAX;
    bool are_added = true;
    for (const char *name = strtok_r(names, ", ", &rest); name && are_added;
         name = strtok_r(NULL, ", ", &rest)) {
        are_added = add_or_complain(to, name);
        if (strncmp(name, "sm_", strlen("sm_")) == 0)
            oldest = smaller(oldest, strtoul(name + strlen("sm_"), NULL, 10));
    }
    free(names);
    if (!are_added || !with_ptx || oldest == UINT64_MAX)
        return are_added;
    char ptx[32];
    snprintf(ptx, sizeof ptx, "compute_%u", (uint32_t)oldest);
    return add_or_complain(to, ptx);
}

// One kind of GPU stands for each vendor's compiler. OpenCL has a compiler for each device.
bool targets_add_present(draft *to)
{
    static const char *const kinds[] = {"sm_90", "gfx90a", "opencl:0"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *const refusal = add_target(to, kinds[i]);
        if (refusal)
            fprintf(stderr, "skipped: %s: %s\n", kinds[i], refusal);
    }
    char name[32];
    uint32_t index = 0;
    do
        snprintf(name, sizeof name, "opencl:%u", ++index);
    while (!add_target(to, name));
    if (to->target_count == 0)
        fputs("impel: no compiler for a GPU is present\n", stderr);
    return to->target_count > 0;
}
