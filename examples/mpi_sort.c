// A sample sort over MPI, with one device for each rank. Every rank sorts its keys, all agree on
// splitters from evenly spaced samples, and each sends every other rank its part.
//
//     mpirun -n 4 mpi_sort [KEYS_PER_RANK [SKEW]]
//
// Each key is shifted right by a random number of bits below 32, and by SKEW more, so 32 makes all
// keys equal. A SKEW of 0 leaves them uniform.
#include "common/example.h"

#include <inttypes.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SAMPLES = 256
}; // from each rank

IMPEL_MAP(random_key, uint32_t, (uint64_t, i), IMPEL_CAPTURE(uint32_t, skew), {
    const uint64_t bits = scramble(i);
    return (uint32_t)(skew == 0 ? bits : bits >> (scramble(~i) % 32 + skew));
});

// A key and its place among all ranks' sorted keys. No two are equal, so a common key is spread
// over several ranks like any others.
IMPEL_STRUCT(sample, (uint32_t, key), (uint64_t, place));

typedef struct world {
    int rank;
    int size;
    impel_policy queue;
    impel_policy wait;
} world;

// The ranks on one machine take its devices in turn.
static impel_device *open_own_device(void)
{
    MPI_Comm machine = MPI_COMM_NULL;
    int local_rank = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &local_rank);
    MPI_Comm_free(&machine);

    impel_device *device = NULL;
    check(impel_device_open(NULL, &device));
    const impel_device_info *best = impel_device_describe(device);
    char name[64];
    snprintf(name, sizeof name, "%s:%u", best->backend,
             (best->index + (uint32_t)local_rank) % best->device_count);
    check(impel_device_open(name, &device));
    return device;
}

// Finds where each rank's part of the sorted `keys` starts.
static void split(const world *w, impel_range keys, int *starts)
{
    const uint64_t total = (uint64_t)w->size * SAMPLES;
    const impel_range placed =
        impel_zip(keys, impel_counting(uint64_t, (uint64_t)w->rank * keys.count, keys.count));
    const impel_range spaced = impel_slice(impel_strided(placed, keys.count / SAMPLES), 0, SAMPLES);

    sample own[SAMPLES];
    sample *all = resize(NULL, total, sizeof *all);
    check(impel_copy(&w->wait, spaced, impel_host_of(sample, own, SAMPLES)));
    MPI_Allgather(own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, MPI_COMM_WORLD);

    // The least sample is the least key of all, so the first part starts at 0.
    const impel_range samples = impel_host_of(sample, all, total);
    check(impel_sort(&w->wait, samples, IMPEL_LESS));
    check(impel_lower_bound(&w->wait, placed, impel_strided(samples, SAMPLES),
                            impel_host(starts, (uint64_t)w->size), IMPEL_LESS));
    free(all);
}

// Returns the keys that the ranks sent to this one. They pass through the host, so any MPI will do.
static impel_range exchange(const world *w, impel_range keys)
{
    const size_t size = (size_t)w->size;
    int *sent_starts = resize(NULL, 4 * size, sizeof(int));
    int *sent_counts = sent_starts + size;
    int *starts = sent_counts + size;
    int *counts = starts + size;

    split(w, keys, sent_starts);
    for (size_t i = 0; i < size; i++)
        sent_counts[i] = (i + 1 < size ? sent_starts[i + 1] : (int)keys.count) - sent_starts[i];
    MPI_Alltoall(sent_counts, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD);
    uint64_t total = 0;
    for (size_t i = 0; i < size; i++) {
        starts[i] = (int)total;
        total += (uint64_t)counts[i];
    }

    uint32_t *sent = resize(NULL, keys.count + total, sizeof *sent);
    uint32_t *received = sent + keys.count;
    const impel_range share = impel_alloc(&w->queue, uint32_t, total);
    check(impel_copy(&w->wait, keys, impel_host(sent, keys.count)));
    MPI_Alltoallv(sent, sent_counts, sent_starts, MPI_UINT32_T, received, counts, starts,
                  MPI_UINT32_T, MPI_COMM_WORLD);
    check(impel_copy(&w->wait, impel_host(received, total), share));
    free(sent);
    free(sent_starts);
    return share;
}

// Prints the largest share, and the sum of each key times its place, from 1, in the whole order.
static void report(const world *w, impel_range share)
{
    uint64_t end = 0;
    uint64_t sum = 0;
    MPI_Scan(&share.count, &end, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    check(impel_inner_product(&w->wait, impel_cast(uint64_t, share),
                              impel_counting(uint64_t, end - share.count + 1, share.count),
                              impel_value(0), IMPEL_PLUS, IMPEL_MULTIPLIES, impel_result(&sum)));

    uint64_t largest = 0;
    uint64_t checksum = 0;
    MPI_Reduce(&share.count, &largest, 1, MPI_UINT64_T, MPI_MAX, 0, MPI_COMM_WORLD);
    MPI_Reduce(&sum, &checksum, 1, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
    if (w->rank == 0)
        printf("%d ranks, largest share %" PRIu64 ", checksum %" PRIu64 "\n", w->size, largest,
               checksum);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (argc > 3)
        fail("usage: mpi_sort [KEYS_PER_RANK [SKEW]]");
    const uint64_t n = argc > 1 ? argument("KEYS_PER_RANK", argv[1], SAMPLES, 1 << 28) : 1000000;
    const uint32_t skew = argc > 2 ? (uint32_t)argument("SKEW", argv[2], 0, 32) : 0;

    impel_device *device = open_own_device();
    world w = {.queue = impel_par_nosync(.device = device), .wait = impel_par(.device = device)};
    MPI_Comm_rank(MPI_COMM_WORLD, &w.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &w.size);

    const impel_range keys = impel_alloc(&w.queue, uint32_t, n);
    check(impel_transform(&w.queue, impel_counting(uint64_t, (uint64_t)w.rank * n, n), keys,
                          random_key(skew)));
    check(impel_sort(&w.queue, keys, IMPEL_LESS));
    const impel_range share = exchange(&w, keys);
    check(impel_sort(&w.queue, share, IMPEL_LESS));
    report(&w, share);

    check(impel_free(&w.queue, keys, share));
    MPI_Finalize();
    return finish_output();
}
