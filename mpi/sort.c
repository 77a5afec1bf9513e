// Sorts. Each rank sorts its own elements, cuts them into a part for every rank, and sends the
// parts. They arrive in the order of their ranks, so a second stable sort keeps equal keys in
// order.
#include "cuts.h"

// MPI counts the bytes of a message in an int.
#define MAX_MESSAGE_BYTES ((uint64_t)1 << 30)

// The keys, or the values.
typedef struct column {
    impel_range input;
    impel_range output;
    impel_range sorted;   // a buffer
    const char *sent;     // the same on the host
    impel_range received; // a host array
} column;

// For each rank, where the elements for it end, and where those from it end.
typedef struct routes {
    const uint64_t *sent_ends;
    uint64_t *received_ends;
    MPI_Comm comm; // a duplicate, whose messages cannot meet the program's own
} routes;

// Sorts one column, or keys with values.
static impel_status sort_columns(const team *t, const impel_range *from, const impel_range *to,
                                 uint32_t column_count, impel_op less)
{
    return column_count == 1
               ? impel_sort_copy(t->policy, from[0], to[0], less)
               : impel_sort_by_key_copy(t->policy, from[0], from[1], to[0], to[1], less);
}

// Collective: the length of every rank's output, or NULL if any rank has failed.
static const uint64_t *gather_shares(team *t, const column *columns, uint32_t column_count)
{
    const uint64_t own[2] = {columns[0].input.count, columns[0].output.count};
    uint64_t sums[2] = {0};
    if (columns[column_count - 1].output.count != own[1])
        team_fail(t, IMPEL_ERROR_LENGTH, "`keys_out` and `values_out` differ in length");
    team_sum(t, own, sums, 2);
    if (sums[0] != sums[1])
        team_fail(t, IMPEL_ERROR_LENGTH, "the inputs have %lu elements in all, but the outputs %lu",
                  sums[0], sums[1]);
    return team_gather(t, &own[1], sizeof own[1]);
}

// A buffer of the CPU backend is host memory already.
static void bring_to_host(team *t, column *moved)
{
    const impel_type *const type = moved->input.type;
    moved->sent = team_ok(t) ? impel_data(moved->sorted) : NULL;
    if (!moved->sent) {
        moved->sent = team_allocate(t, moved->input.count, type->size);
        TEAM_DO(t, impel_copy(t->policy, moved->sorted,
                              impel_range_host(type, moved->sent, moved->input.count, true)));
    }
    moved->received = impel_range_host(type, team_allocate(t, moved->output.count, type->size),
                                       moved->output.count, true);
}

// Collective. False if any rank has failed.
static bool plan_routes(team *t, routes *planned)
{
    uint64_t *const counts = team_allocate(t, t->size, sizeof *counts);
    planned->received_ends = team_allocate(t, t->size, sizeof *counts);
    if (!team_agree(t))
        return false;
    for (uint32_t rank = 0; rank < t->size; rank++)
        counts[rank] = planned->sent_ends[rank] - (rank > 0 ? planned->sent_ends[rank - 1] : 0);
    team_check_mpi(
        t, MPI_Alltoall(counts, 1, MPI_UINT64_T, planned->received_ends, 1, MPI_UINT64_T, t->comm));
    for (uint32_t rank = 1; rank < t->size; rank++)
        planned->received_ends[rank] += planned->received_ends[rank - 1];
    team_check_mpi(t, MPI_Comm_dup(t->comm, &planned->comm));
    return team_agree(t);
}

// The bytes that are still to go to one rank, or to come from one.
typedef struct stretch {
    uint64_t at;
    uint64_t end;
    uint32_t rank;
} stretch;

static stretch stretch_of(const uint64_t *ends, uint32_t rank, uint64_t element_bytes)
{
    return (stretch){rank > 0 ? ends[rank - 1] * element_bytes : 0, ends[rank] * element_bytes,
                     rank};
}

static uint64_t next_bytes(stretch rest)
{
    return rest.end - rest.at < MAX_MESSAGE_BYTES ? rest.end - rest.at : MAX_MESSAGE_BYTES;
}

static int partner(stretch rest)
{
    return rest.at < rest.end ? (int)rest.rank : MPI_PROC_NULL;
}

// Collective. In each step, every rank sends to the one that is `step` places after it.
static void exchange(team *t, const routes *planned, const column *moved)
{
    const uint64_t element_bytes = moved->input.type->size;
    char *const received = impel_data(moved->received);
    for (uint32_t step = 0; step < t->size; step++) {
        stretch out = stretch_of(planned->sent_ends, (t->rank + step) % t->size, element_bytes);
        stretch in =
            stretch_of(planned->received_ends, (t->rank + t->size - step) % t->size, element_bytes);
        for (; out.at < out.end || in.at < in.end;
             out.at += next_bytes(out), in.at += next_bytes(in))
            team_check_mpi(t, MPI_Sendrecv(moved->sent + out.at, (int)next_bytes(out), MPI_BYTE,
                                           partner(out), 0, received + in.at, (int)next_bytes(in),
                                           MPI_BYTE, partner(in), 0, planned->comm,
                                           MPI_STATUS_IGNORE));
    }
}

// Collective. The first column holds the keys, and a second one the values.
static void sort(team *t, column *columns, uint32_t column_count, impel_op less)
{
    const uint64_t *const shares = team_agree(t) ? gather_shares(t, columns, column_count) : NULL;
    if (!shares)
        return;
    impel_range from[2] = {0};
    impel_range to[2] = {0};
    for (uint32_t i = 0; i < column_count; i++) {
        from[i] = columns[i].input;
        to[i] = columns[i].sorted = team_buffer(t, from[i].type, from[i].count);
    }
    TEAM_DO(t, sort_columns(t, from, to, column_count, less));
    for (uint32_t i = 0; i < column_count; i++)
        bring_to_host(t, &columns[i]);
    if (!team_agree(t))
        return;

    const sorted_keys keys = {columns[0].sorted, columns[0].sent, less};
    routes planned = {find_cuts(t, &keys, shares), NULL, MPI_COMM_NULL};
    if (planned.sent_ends && plan_routes(t, &planned)) {
        for (uint32_t i = 0; i < column_count; i++) {
            exchange(t, &planned, &columns[i]);
            from[i] = columns[i].received;
            to[i] = columns[i].output;
        }
        TEAM_DO(t, sort_columns(t, from, to, column_count, less));
    }
    if (planned.comm != MPI_COMM_NULL)
        team_check_mpi(t, MPI_Comm_free(&planned.comm));
}

impel_status impel_mpi_sort(const impel_policy *policy, MPI_Comm ranks, impel_range input,
                            impel_range output, impel_op less)
{
    team t;
    team_begin(&t, __func__, policy, ranks);
    team_expect_range(&t, "input", input);
    team_expect_range(&t, "output", output);
    sort(&t, &(column){.input = input, .output = output}, 1, less);
    return team_end(&t);
}

impel_status impel_mpi_sort_by_key(const impel_policy *policy, MPI_Comm ranks, impel_range keys,
                                   impel_range values, impel_range keys_out, impel_range values_out,
                                   impel_op less)
{
    team t;
    team_begin(&t, __func__, policy, ranks);
    team_expect_range(&t, "keys", keys);
    team_expect_range(&t, "values", values);
    team_expect_range(&t, "keys_out", keys_out);
    team_expect_range(&t, "values_out", values_out);
    column columns[] = {{.input = keys, .output = keys_out},
                        {.input = values, .output = values_out}};
    sort(&t, columns, 2, less);
    return team_end(&t);
}
