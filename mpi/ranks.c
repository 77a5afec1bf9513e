// What a rank has: a device, and a share of the elements.
#include "team.h"

#include <stdio.h>

static uint32_t rank_on_machine(team *t)
{
    MPI_Comm machine = MPI_COMM_NULL;
    int rank = 0;
    team_check_mpi(t,
                   MPI_Comm_split_type(t->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
    if (machine != MPI_COMM_NULL) {
        team_check_mpi(t, MPI_Comm_rank(machine, &rank));
        team_check_mpi(t, MPI_Comm_free(&machine));
    }
    return (uint32_t)rank;
}

impel_status impel_mpi_device_open(MPI_Comm ranks, impel_device **device)
{
    team t;
    team_begin(&t, __func__, NULL, ranks);
    const uint32_t turn = rank_on_machine(&t);
    TEAM_DO(&t, impel_device_open(NULL, device));
    if (team_ok(&t)) {
        const impel_device_info *const best = impel_device_describe(*device);
        char name[64];
        snprintf(name, sizeof name, "%s:%u", best->backend,
                 (best->index + turn) % best->device_count);
        team_check(&t, impel_device_open(name, device));
    }
    return team_end(&t);
}

impel_status impel_mpi_share(MPI_Comm ranks, uint64_t count, uint64_t *share)
{
    team t;
    team_begin(&t, __func__, NULL, ranks);
    uint64_t total = 0;
    team_sum(&t, &count, &total, 1);
    if (share)
        *share = total / t.size + (t.rank < total % t.size);
    else
        team_fail(&t, IMPEL_ERROR_ARGUMENT, "`share` is NULL");
    return team_end(&t);
}
