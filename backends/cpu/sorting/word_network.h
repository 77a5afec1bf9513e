// A sorting network for the words in a few vectors, written once for any width of vector. It treats
// the vectors as the rows of a matrix, and sorts down the columns, because ordering two vectors
// lane by lane needs no shuffle.
//
// The file that includes this first defines word_vector, LANES, MAX_VECTORS and NETWORK_TARGET, and
// later the two functions that are only declared here.
#ifndef BACKENDS_CPU_WORD_NETWORK_H
#define BACKENDS_CPU_WORD_NETWORK_H

// The ways to rearrange the words of two vectors. Each works within groups of 2 * `half`
// neighbouring lanes.
typedef enum rearrangement {
    // One vector gets the groups' lower halves, and the other their upper halves.
    BY_HALVES,
    // The same, but each upper half is reversed, and trades places with that of the other vector.
    BY_MIRRORED_HALVES,
    // Each group alternates between the two vectors. This undoes BY_HALVES, when that has been done
    // for this length of group and then for each shorter one.
    INTERLEAVED,
} rearrangement;

CPU_SPECIALIZED NETWORK_TARGET void rearrange(rearrangement how, int32_t half, word_vector *a,
                                              word_vector *b);

// In each lane, `a` gets the lesser word.
CPU_SPECIALIZED NETWORK_TARGET void order_vectors(word_vector *a, word_vector *b);

// Sorts each lane down the vectors, by Batcher's odd-even merges.
CPU_SPECIALIZED NETWORK_TARGET void sort_columns(uint32_t vectors, word_vector *v)
{
#pragma GCC unroll 4
    for (uint32_t run = 1; run < vectors; run *= 2) {
#pragma GCC unroll 4
        for (uint32_t apart = MAX_VECTORS / 2; apart > 0; apart /= 2) {
#pragma GCC unroll 16
            for (uint32_t i = 0; i < vectors; i++) {
                const bool leads = apart == run ? !(i & apart) : apart < run && (i & apart);
                if (leads && i / (2 * run) == (i + apart) / (2 * run))
                    order_vectors(&v[i], &v[i + apart]);
            }
        }
    }
}

// The words count down each column, and then on to the next. This merges each two neighbouring
// sorted runs of `columns` columns, by a bitonic network. Its steps between columns come first,
// and need rearranging. Its steps within columns need none.
CPU_SPECIALIZED NETWORK_TARGET void merge_columns(uint32_t vectors, word_vector *v, int32_t columns)
{
#pragma GCC unroll 8
    for (uint32_t i = 0; i < vectors / 2; i++) {
#pragma GCC unroll 4
        for (int32_t half = LANES / 2; half > 0; half /= 2) {
            if (half > columns)
                continue;
            rearrange(half == columns ? BY_MIRRORED_HALVES : BY_HALVES, half, &v[i],
                      &v[vectors - 1 - i]);
            order_vectors(&v[i], &v[vectors - 1 - i]);
        }
        rearrange(INTERLEAVED, columns, &v[i], &v[vectors - 1 - i]);
    }
#pragma GCC unroll 4
    for (uint32_t apart = MAX_VECTORS / 2; apart > 0; apart /= 2) {
#pragma GCC unroll 16
        for (uint32_t i = 0; i < vectors; i++) {
            if (apart < vectors && !(i & apart))
                order_vectors(&v[i], &v[i + apart]);
        }
    }
}

// Afterwards the words count along each vector, and then on to the next.
CPU_SPECIALIZED NETWORK_TARGET void transpose(uint32_t vectors, word_vector *v)
{
#pragma GCC unroll 4
    for (uint32_t apart = MAX_VECTORS / 2; apart > 0; apart /= 2) {
#pragma GCC unroll 16
        for (uint32_t i = 0; i < vectors; i++) {
            if (apart < vectors && !(i & apart))
                rearrange(INTERLEAVED, LANES / 2, &v[i], &v[i + apart]);
        }
    }
}

// `vectors` is a power of two, from 2 up.
CPU_SPECIALIZED NETWORK_TARGET void sort_network(uint32_t vectors, word_vector *v)
{
    sort_columns(vectors, v);
#pragma GCC unroll 4
    for (int32_t columns = 1; columns < LANES; columns *= 2)
        merge_columns(vectors, v, columns);
    transpose(vectors, v);
}

#endif
