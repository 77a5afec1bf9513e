// impel_mpi_reduce_by_key. Each rank reduces its own runs. Then a first run that goes on from an
// earlier rank is added to the run there, and dropped here.
#include "team.h"

#include <string.h>

// One rank's runs, in buffers.
typedef struct runs {
    impel_range keys;
    impel_range totals;
    uint64_t count;
} runs;

// Collective: element `index` of every rank's `range`, in host memory. It is zeros for a rank
// where `is_there` is false. NULL if any rank has failed.
static char *gather_element(team *t, impel_range range, uint64_t index, bool is_there,
                            const impel_type *type)
{
    char *const own = team_allocate(t, 1, type->size);
    if (own)
        memset(own, 0, type->size);
    if (is_there)
        TEAM_DO(t, impel_copy(t->policy, impel_slice(range, index, 1),
                              impel_range_host(type, own, 1, true)));
    return team_gather(t, own, type->size);
}

// Collective: whether this rank's first key goes on with the last key before it.
static bool goes_on(team *t, impel_range keys, impel_op equal, const uint64_t *run_counts)
{
    const char *const last_keys =
        gather_element(t, keys, keys.count - 1, keys.count > 0, keys.type);
    uint64_t after_previous = t->rank;
    while (after_previous > 0 && run_counts[after_previous - 1] == 0)
        after_previous--;
    bool is_equal = false;
    if (last_keys && after_previous > 0 && keys.count > 0) {
        const char *const previous = last_keys + (after_previous - 1) * keys.type->size;
        TEAM_DO(t, impel_equal(t->policy, impel_range_host(keys.type, previous, 1, false),
                               impel_slice(keys, 0, 1), equal, impel_result(&is_equal)));
    }
    return is_equal;
}

// Adds to this rank's last run the first runs of the later ranks that go on with it.
static void finish_last_run(team *t, const runs *own, impel_op combine, const uint64_t *run_counts,
                            const bool *going_on, char *first_totals)
{
    const uint64_t bytes = own->totals.type->size;
    uint64_t parts = 0;
    for (uint64_t rank = t->rank + 1; rank < t->size; rank++) {
        if (going_on[rank])
            memmove(first_totals + parts++ * bytes, first_totals + rank * bytes, bytes);
        if (run_counts[rank] > going_on[rank]) // a new run starts there
            break;
    }
    const impel_range last = impel_slice(own->totals, own->count - 1, 1);
    if (parts > 0)
        TEAM_DO(t, impel_reduce(t->policy, impel_range_host(last.type, first_totals, parts, false),
                                last, combine, last));
}

// Collective. Joins runs across ranks, and returns how many of this rank's first runs to drop.
static uint64_t join_runs(team *t, impel_range keys, const runs *own, const impel_type *total_type,
                          impel_op equal, impel_op combine)
{
    const uint64_t *const run_counts = team_gather(t, &own->count, sizeof own->count);
    if (!run_counts)
        return 0;
    const bool drops_first = goes_on(t, keys, equal, run_counts);
    const bool *const going_on = team_gather(t, &drops_first, sizeof drops_first);
    char *const first_totals = gather_element(t, own->totals, 0, drops_first, total_type);
    if (going_on && first_totals && own->count > drops_first)
        finish_last_run(t, own, combine, run_counts, going_on, first_totals);
    return drops_first;
}

impel_status impel_mpi_reduce_by_key(const impel_policy *policy, MPI_Comm ranks, impel_range keys,
                                     impel_range values, impel_range keys_out,
                                     impel_range values_out, impel_op equal, impel_op combine,
                                     impel_range count)
{
    team t;
    team_begin(&t, __func__, policy, ranks);
    team_expect_range(&t, "keys", keys);
    team_expect_range(&t, "values", values);
    team_expect_range(&t, "values_out", values_out);
    if (!team_agree(&t))
        return team_end(&t);

    runs own = {0};
    own.keys = team_buffer(&t, keys.type, keys.count);
    own.totals = team_buffer(&t, values_out.type, keys.count);
    TEAM_DO(&t, impel_reduce_by_key(policy, keys, values, own.keys, own.totals, equal, combine,
                                    impel_result(&own.count)));
    const uint64_t dropped = join_runs(&t, keys, &own, values_out.type, equal, combine);
    const uint64_t kept = own.count - dropped;
    TEAM_DO(&t, impel_copy(policy, impel_slice(own.keys, dropped, kept), keys_out));
    TEAM_DO(&t, impel_copy(policy, impel_slice(own.totals, dropped, kept), values_out));
    TEAM_DO(&t, impel_copy(policy, impel_value(kept), count));
    return team_end(&t);
}
