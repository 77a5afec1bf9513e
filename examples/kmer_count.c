// Counts the canonical k-mers of a FASTA file: each window of K bases, or its reverse complement if
// that comes first. Windows with a letter other than A, C, G or T, or across records, are skipped.
#include "common/example.h"
#include "common/fasta.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// No canonical k-mer is all T, since all A comes first.
#define NO_KMER UINT64_MAX

// 32 letters at two bits each, the first on top. `unknown` is not zero where one is not a base.
IMPEL_STRUCT(packed, (uint64_t, bases), (uint64_t, unknown));

IMPEL_MAP(
    pack, packed, (uint64_t, word), IMPEL_READS(char, letters), IMPEL_CAPTURE(uint64_t, length), {
        packed p = {0, 0};
        for (uint64_t i = 32 * word; i < 32 * word + 32; i++) {
            const int c = i < length ? letters[i] & ~0x20 : 0; // in upper case
            const uint64_t code = c == 'A' ? 0 : c == 'C' ? 1 : c == 'G' ? 2 : c == 'T' ? 3 : 4;
            p.bases = p.bases << 2 | (code & 3);
            p.unknown = p.unknown << 2 | code >> 2;
        }
        return p;
    });

// The 32 letters that start `skip` letters into one word and go on in the next.
IMPEL_FUNCTION(uint64_t, window, (uint64_t word, uint64_t next, uint64_t skip),
               { return word << 2 * skip | next >> 1 >> (63 - 2 * skip); });

IMPEL_FUNCTION(uint64_t, reverse_complement, (uint64_t x), {
    x = (x >> 2 & 0x3333333333333333) | (x & 0x3333333333333333) << 2;
    x = (x >> 4 & 0x0f0f0f0f0f0f0f0f) | (x & 0x0f0f0f0f0f0f0f0f) << 4;
    x = (x >> 8 & 0x00ff00ff00ff00ff) | (x & 0x00ff00ff00ff00ff) << 8;
    x = (x >> 16 & 0x0000ffff0000ffff) | (x & 0x0000ffff0000ffff) << 16;
    return ~(x >> 32 | x << 32);
});

IMPEL_MAP(kmer_at, uint64_t, (uint64_t, i), IMPEL_READS(packed, words), IMPEL_CAPTURE(uint32_t, k),
          {
              const packed word = words[i / 32];
              const packed next = words[i / 32 + 1];
              const uint32_t spare = 64 - 2 * k;
              if (window(word.unknown, next.unknown, i % 32) >> spare != 0)
                  return NO_KMER;
              const uint64_t bases = window(word.bases, next.bases, i % 32);
              const uint64_t forward = bases >> spare;
              const uint64_t backward = reverse_complement(bases) << spare >> spare;
              return forward < backward ? forward : backward;
          });

typedef struct table {
    uint64_t size;
    uint64_t *kmers;
    uint64_t *counts;
} table;

static table count_kmers(const char *letters, uint64_t length, uint32_t k)
{
    const impel_policy queue = impel_par_nosync();
    const impel_range words = impel_alloc(&queue, packed, length / 32 + 2);
    const impel_range kmers = impel_alloc(&queue, uint64_t, length);
    const impel_range kmer_count = impel_alloc(&queue, uint64_t, 1);
    const impel_range distinct = impel_alloc(&queue, uint64_t, length);
    const impel_range counts = impel_alloc(&queue, uint64_t, length);

    // `windows` is computed as it is read, and the length of `valid` stays on the device.
    const impel_range windows = impel_map(kmer_at(words, k), impel_counting(uint64_t, 0, length));
    const impel_range valid = impel_first(kmers, kmer_count);
    check(impel_tabulate(&queue, words, pack(impel_host(letters, length), length)));
    check(impel_remove_copy(&queue, windows, kmers, impel_value(NO_KMER), kmer_count));
    check(impel_sort(&queue, valid, impel_by_bits(0, 2 * k, IMPEL_LESS)));

    // A NULL policy waits. The host needs the table's size to make room for it.
    table t = {0};
    check(impel_run_length_encode(NULL, valid, distinct, counts, impel_result(&t.size)));
    t.kmers = resize(NULL, t.size, sizeof *t.kmers);
    t.counts = resize(NULL, t.size, sizeof *t.counts);
    check(impel_copy(NULL, impel_slice(distinct, 0, t.size), impel_host(t.kmers, t.size)));
    check(impel_copy(NULL, impel_slice(counts, 0, t.size), impel_host(t.counts, t.size)));

    check(impel_free(&queue, words, kmers, kmer_count, distinct, counts));
    return t;
}

static void print_table(table t, uint32_t k)
{
    char text[33] = {0};
    for (uint64_t row = 0; row < t.size; row++) {
        for (uint32_t i = 0; i < k; i++)
            text[i] = "ACGT"[t.kmers[row] >> 2 * (k - 1 - i) & 3];
        printf("%s\t%" PRIu64 "\n", text, t.counts[row]);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3)
        fail("usage: kmer_count K FILE, where FILE is FASTA, or - for standard input");
    const uint32_t k = (uint32_t)argument("K", argv[1], 1, 32);
    impel_device *device = NULL;
    check(impel_device_open(NULL, &device));

    uint64_t length = 0;
    char *letters = fasta_read(argv[2], &length);
    const double start = seconds();
    const table t = count_kmers(letters, length, k);
    const impel_device_info *info = impel_device_describe(device);
    fprintf(stderr, "%" PRIu64 " distinct %u-mers in %.1f ms on %s (%s)\n", t.size, k,
            1e3 * (seconds() - start), info->backend, info->name);

    print_table(t, k);
    free(letters);
    free(t.kmers);
    free(t.counts);
    return finish_output();
}
