// One collective call, as one of its ranks sees it.
//
// A failure is sticky, and at first only its own rank knows of it. That rank makes no more Impel
// calls, but must go on to every collective that the others reach, or they would hang. So control
// flow may only depend on team_agree, whose answer is the same on every rank.
#ifndef MPI_TEAM_H
#define MPI_TEAM_H

#include "impel-mpi.h"

enum {
    TEAM_MAX_BLOCKS = 16,
    TEAM_MAX_BUFFERS = 2,
    TEAM_MESSAGE_BYTES = 1024,
};

typedef struct failure {
    impel_status status;
    char message[TEAM_MESSAGE_BYTES];
} failure;

typedef struct team {
    const char *name;
    const impel_policy *policy;
    MPI_Comm comm;
    uint32_t rank;
    uint32_t size;
    failure failed;
    bool all_know; // of the failure

    void *blocks[TEAM_MAX_BLOCKS];
    impel_range buffers[TEAM_MAX_BUFFERS];
    uint32_t block_count;
    uint32_t buffer_count;
} team;

// `name` is the public function's, and starts its error messages.
void team_begin(team *t, const char *name, const impel_policy *policy, MPI_Comm comm);

// Collective. Frees the team's memory, and returns the same status on every rank.
impel_status team_end(team *t);

// Collective: whether no rank has failed so far.
bool team_agree(team *t);

static inline bool team_ok(const team *t)
{
    return t->failed.status == IMPEL_OK;
}

__attribute__((format(printf, 3, 4))) void team_fail(team *t, impel_status status,
                                                     const char *format, ...);

// These keep the failure of an Impel call, and of an MPI call whose error handler returns.
void team_check(team *t, impel_status status);
void team_check_mpi(team *t, int code);

// Makes an Impel call unless this rank has failed.
#define TEAM_DO(t, ...) (team_ok(t) ? team_check(t, __VA_ARGS__) : (void)0)

// Collective. Checks that a range is sound, and that its elements have one size on every rank.
void team_expect_range(team *t, const char *name, impel_range range);

// Both last until team_end. Host memory suits any element, and is NULL if the rank has failed.
void *team_allocate(team *t, uint64_t count, uint64_t element_bytes);
impel_range team_buffer(team *t, const impel_type *type, uint64_t count);

// Collective: every rank's `bytes` at `own`, in the order of the ranks. NULL if any has failed.
void *team_gather(team *t, const void *own, uint32_t bytes);

// Collective: the sums of `count` numbers over all ranks, and over those before this one.
void team_sum(team *t, const uint64_t *own, uint64_t *sums, uint32_t count);
void team_sum_before(team *t, const uint64_t *own, uint64_t *sums, uint32_t count);

#endif
