// Sorts keys that are spread over the ranks of an MPI job, with one device for each rank.
//
//     mpirun -n 4 mpi_sort [KEYS_PER_RANK [SKEW]]
//
// Each key is shifted right by a random number of bits below 32, and by SKEW more, so 32 makes all
// keys equal. A SKEW of 0 leaves them uniform.
#include "common/example.h"

#include <impel-mpi.h>
#include <inttypes.h>
#include <stdio.h>

IMPEL_MAP(random_key, uint32_t, (uint64_t, i), IMPEL_CAPTURE(uint32_t, skew), {
    const uint64_t bits = scramble(i);
    return (uint32_t)(skew == 0 ? bits : bits >> (scramble(~i) % 32 + skew));
});

IMPEL_MAP(weighted, uint64_t, (uint32_t, key), (uint64_t, place), { return key * (place + 1); });

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (argc > 3)
        fail("usage: mpi_sort [KEYS_PER_RANK [SKEW]]");
    const uint64_t n = argc > 1 ? argument("KEYS_PER_RANK", argv[1], 0, 1L << 32) : 1000000;
    const uint32_t skew = argc > 2 ? (uint32_t)argument("SKEW", argv[2], 0, 32) : 0;

    int rank = 0;
    int size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    impel_policy policy = {0};
    check(impel_mpi_device_open(MPI_COMM_WORLD, &policy.device));

    // Every rank has as many keys, so they can be sorted in place. Otherwise impel_mpi_share gives
    // the length of a balanced output.
    const impel_range places = impel_counting(uint64_t, (uint64_t)rank * n, n);
    const impel_range keys = impel_alloc(&policy, uint32_t, n);
    check(impel_transform(&policy, places, keys, random_key(skew)));
    check(impel_mpi_sort(&policy, MPI_COMM_WORLD, keys, keys, IMPEL_LESS));

    uint64_t checksum = 0;
    check(impel_mpi_reduce(&policy, MPI_COMM_WORLD, impel_map(weighted, impel_zip(keys, places)),
                           impel_value(0), IMPEL_PLUS, impel_result(&checksum)));
    if (rank == 0)
        printf("%d ranks, checksum %" PRIu64 "\n", size, checksum);

    check(impel_free(&policy, keys));
    MPI_Finalize();
    return finish_output();
}
