// One collective call: its memory, and how its ranks agree on a failure.
#include "team.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void team_fail(team *t, impel_status status, const char *format, ...)
{
    if (!team_ok(t))
        return;
    va_list arguments;
    va_start(arguments, format);
    t->failed.status = status;
    vsnprintf(t->failed.message, sizeof t->failed.message, format, arguments);
    va_end(arguments);
}

void team_check(team *t, impel_status status)
{
    if (status != IMPEL_OK)
        team_fail(t, status, "%s", impel_error());
}

void team_check_mpi(team *t, int code)
{
    if (code == MPI_SUCCESS)
        return;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, text, &length);
    team_fail(t, IMPEL_ERROR_SYSTEM, "MPI says: %s", text);
}

void team_begin(team *t, const char *name, const impel_policy *policy, MPI_Comm comm)
{
    int rank = 0;
    int size = 1;
    *t = (team){.name = name, .policy = policy, .comm = comm};
    team_check_mpi(t, MPI_Comm_rank(comm, &rank));
    team_check_mpi(t, MPI_Comm_size(comm, &size));
    t->rank = (uint32_t)rank;
    t->size = (uint32_t)size;
    if (policy && (policy->nosync || policy->warm_up || policy->scratch_bytes || policy->done ||
                   policy->graph))
        team_fail(t, IMPEL_ERROR_UNSUPPORTED,
                  "the call must block and run: the policy may not set nosync, warm_up, "
                  "scratch_bytes, done or graph");
}

// Every rank takes over the failure of the first rank that has one.
bool team_agree(team *t)
{
    if (t->all_know)
        return false;
    const uint32_t own = team_ok(t) ? t->size : t->rank;
    uint32_t first = own;
    team_check_mpi(t, MPI_Allreduce(&own, &first, 1, MPI_UINT32_T, MPI_MIN, t->comm));
    if (first == t->size && team_ok(t))
        return true;
    failure shared = t->failed;
    if (first < t->size)
        team_check_mpi(t, MPI_Bcast(&shared, sizeof shared, MPI_BYTE, (int)first, t->comm));
    t->failed.status = IMPEL_OK;
    team_fail(t, shared.status, "%s: on rank %u: %s", t->name, first < t->size ? first : t->rank,
              shared.message);
    t->all_know = true;
    return false;
}

impel_status team_end(team *t)
{
    for (uint32_t i = 0; i < t->block_count; i++)
        free(t->blocks[i]);
    if (t->buffer_count > 0)
        team_check(t, impel_range_free(t->policy, t->buffers, t->buffer_count));
    return team_agree(t) ? IMPEL_OK : impel_error_set(t->failed.status, t->failed.message);
}

void team_expect_range(team *t, const char *name, impel_range range)
{
    TEAM_DO(t, impel_check(range));
    if (impel_has_device_length(range))
        team_fail(t, IMPEL_ERROR_ARGUMENT, "`%s` may not have a length on the device", name);
    if (!range.type)
        team_fail(t, IMPEL_ERROR_ARGUMENT, "`%s` may not be impel_discard", name);
    const uint32_t own = range.type ? range.type->size : 0;
    uint32_t first = own;
    if (!team_agree(t))
        return;
    team_check_mpi(t, MPI_Bcast(&first, 1, MPI_UINT32_T, 0, t->comm));
    if (own != first)
        team_fail(t, IMPEL_ERROR_TYPE, "an element of `%s` has %u bytes, but on rank 0 it has %u",
                  name, own, first);
}

void *team_allocate(team *t, uint64_t count, uint64_t element_bytes)
{
    uint64_t bytes = 0;
    void *block = NULL;
    if (!team_ok(t))
        return NULL;
    if (t->block_count == TEAM_MAX_BLOCKS || __builtin_mul_overflow(count, element_bytes, &bytes) ||
        posix_memalign(&block, IMPEL_MAX_ALIGNMENT, bytes > 0 ? bytes : 1) != 0) {
        team_fail(t, IMPEL_ERROR_OUT_OF_MEMORY, "no host memory for %lu elements of %lu bytes",
                  count, element_bytes);
        return NULL;
    }
    return t->blocks[t->block_count++] = block;
}

impel_range team_buffer(team *t, const impel_type *type, uint64_t count)
{
    if (!team_ok(t))
        return (impel_range){0};
    const impel_range made = impel_range_alloc(t->policy, type, count);
    team_check(t, impel_check(made));
    return t->buffers[t->buffer_count++] = made;
}

void *team_gather(team *t, const void *own, uint32_t bytes)
{
    void *const all = team_allocate(t, t->size, bytes);
    if (!team_agree(t))
        return NULL;
    team_check_mpi(t, MPI_Allgather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, t->comm));
    return all;
}

void team_sum(team *t, const uint64_t *own, uint64_t *sums, uint32_t count)
{
    team_check_mpi(t, MPI_Allreduce(own, sums, (int)count, MPI_UINT64_T, MPI_SUM, t->comm));
}

void team_sum_before(team *t, const uint64_t *own, uint64_t *sums, uint32_t count)
{
    team_check_mpi(t, MPI_Exscan(own, sums, (int)count, MPI_UINT64_T, MPI_SUM, t->comm));
    if (t->rank == 0)
        memset(sums, 0, count * sizeof *sums);
}
