// Reductions and scans. Each rank totals its own elements, and all learn every total.
#include "team.h"

#include <string.h>

// The totals of the ranks that have elements, in order, in host memory.
typedef struct rank_totals {
    impel_range all;
    impel_range before; // those of the ranks before this one
    impel_range spare;  // room for one more
} rank_totals;

// A reduction that starts from the first element, since `combine` need not have an identity.
static impel_status reduce_alone(const team *t, impel_range input, impel_op combine,
                                 impel_range result)
{
    return impel_reduce(t->policy, impel_slice(input, 1, input.count - 1), impel_slice(input, 0, 1),
                        combine, result);
}

// Collective. False if any rank has failed.
static bool share_totals(team *t, impel_range input, impel_range output, impel_op combine,
                         rank_totals *totals)
{
    team_expect_range(t, "input", input);
    team_expect_range(t, "output", output);
    if (!team_agree(t))
        return false;
    const uint32_t bytes = output.type->size;
    char *const own = team_allocate(t, 1, bytes);
    totals->spare = impel_range_host(output.type, own, 1, true);
    if (own)
        memset(own, 0, bytes);
    if (input.count > 0)
        TEAM_DO(t, reduce_alone(t, input, combine, totals->spare));
    const uint64_t *const counts = team_gather(t, &input.count, sizeof input.count);
    char *const all = team_gather(t, own, bytes);
    if (!all)
        return false;

    uint64_t kept = 0;
    for (uint64_t rank = 0; rank < t->size; rank++) {
        if (rank == t->rank)
            totals->before = impel_range_host(output.type, all, kept, false);
        memmove(all + kept * bytes, all + rank * bytes, bytes);
        kept += counts[rank] > 0;
    }
    totals->all = impel_range_host(output.type, all, kept, false);
    return true;
}

impel_status impel_mpi_reduce(const impel_policy *policy, MPI_Comm ranks, impel_range input,
                              impel_range initial, impel_op combine, impel_range result)
{
    team t;
    rank_totals totals = {0};
    team_begin(&t, __func__, policy, ranks);
    if (share_totals(&t, input, result, combine, &totals)) {
        // Two backends might round a sum of floats differently, so all take the first rank's.
        TEAM_DO(&t, impel_reduce(policy, totals.all, initial, combine, totals.spare));
        team_check_mpi(
            &t, MPI_Bcast(impel_data(totals.spare), (int)result.type->size, MPI_BYTE, 0, ranks));
        TEAM_DO(&t, impel_copy(policy, totals.spare, result));
    }
    return team_end(&t);
}

impel_status impel_mpi_inclusive_scan(const impel_policy *policy, MPI_Comm ranks, impel_range input,
                                      impel_range output, impel_op combine)
{
    team t;
    rank_totals totals = {0};
    team_begin(&t, __func__, policy, ranks);
    if (!share_totals(&t, input, output, combine, &totals))
        return team_end(&t);
    if (totals.before.count == 0) {
        TEAM_DO(&t, impel_inclusive_scan(policy, input, output, combine));
    } else {
        TEAM_DO(&t, reduce_alone(&t, totals.before, combine, totals.spare));
        TEAM_DO(&t, impel_inclusive_scan_from(policy, input, output, totals.spare, combine));
    }
    return team_end(&t);
}

impel_status impel_mpi_exclusive_scan(const impel_policy *policy, MPI_Comm ranks, impel_range input,
                                      impel_range output, impel_range initial, impel_op combine)
{
    team t;
    rank_totals totals = {0};
    team_begin(&t, __func__, policy, ranks);
    if (share_totals(&t, input, output, combine, &totals)) {
        TEAM_DO(&t, impel_reduce(policy, totals.before, initial, combine, totals.spare));
        TEAM_DO(&t, impel_exclusive_scan(policy, input, output, totals.spare, combine));
    }
    return team_end(&t);
}
