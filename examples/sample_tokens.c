// Draws a language model's next token for each row of a matrix of bf16 logits: the TOP_K likeliest
// are kept, then the fewest of those that hold TOP_P of their probability, and one is drawn at
// random. No call waits for the device. The host then checks each row by itself.
#include "common/example.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TOP_K 40
#define TOP_P 0.9F
#define TEMPERATURE 0.8F
#define SEED 2024

IMPEL_STRUCT(sample, (uint32_t, token), (float, probability));

// Softmax is this, divided by its sum over the row. With the greatest logit taken off, it cannot
// overflow.
IMPEL_MAP(weight, float, (float, logit), (float, greatest),
          { return expf((logit - greatest) / TEMPERATURE); });

// `running` has the running totals of each row's best weights.
IMPEL_MAP(draw_token, sample, (uint64_t, row), (float, row_total), IMPEL_READS(float, running),
          IMPEL_READS(uint32_t, tokens), {
              IMPEL_GLOBAL const float *totals = running + row * TOP_K;
              uint32_t last = 0;
              while (last + 1 < TOP_K && totals[last] < TOP_P * totals[TOP_K - 1])
                  last++;
              const float target = impel_random_f32(SEED, row) * totals[last];
              uint32_t place = 0;
              while (place < last && totals[place] <= target)
                  place++;
              const float own = totals[place] - (place > 0 ? totals[place - 1] : 0);
              const sample drawn = {tokens[row * TOP_K + place], own / row_total};
              return drawn;
          });

static void queue_sampling(impel_range logits, uint64_t vocabulary, impel_range samples)
{
    const impel_policy queue = impel_par_nosync();
    const uint64_t rows = samples.count;
    const impel_range best = impel_alloc(&queue, impel_bf16, rows * TOP_K);
    const impel_range tokens = impel_alloc(&queue, uint32_t, rows * TOP_K);
    const impel_range running = impel_alloc(&queue, float, rows *TOP_K);
    const impel_range row_totals = impel_alloc(&queue, float, rows);
    const impel_range greatest = impel_strided(best, TOP_K);

    check(impel_segmented_top_k_by_key(
        &queue, logits, impel_tiled(impel_counting(uint32_t, 0, vocabulary), rows),
        impel_rows(rows, vocabulary), TOP_K, best, tokens, IMPEL_GREATER));
    check(impel_segmented_reduce(
        &queue, impel_map(weight, impel_zip(logits, impel_repeated(greatest, vocabulary))),
        impel_rows(rows, vocabulary), row_totals, impel_value(0), IMPEL_PLUS));
    check(impel_segmented_inclusive_scan(
        &queue, impel_map(weight, impel_zip(best, impel_repeated(greatest, TOP_K))),
        impel_rows(rows, TOP_K), running, IMPEL_PLUS));
    check(impel_transform(&queue, impel_zip(impel_counting(uint64_t, 0, rows), row_totals), samples,
                          draw_token(running, tokens)));
    check(impel_free(&queue, best, tokens, running, row_totals));
}

typedef struct candidate {
    double weight;
    uint32_t token;
} candidate;

static int likelier_first(const void *first, const void *second)
{
    const candidate *a = first;
    const candidate *b = second;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->token < b->token ? -1 : 1;
}

// The device adds in float and in any order, so a sample may fall either way at a close call.
static bool is_right(const impel_bf16 *logits, uint32_t vocabulary, uint64_t row, sample drawn)
{
    const double slack = 1e-4;
    candidate *all = resize(NULL, vocabulary, sizeof *all);
    double total = 0;
    for (uint32_t i = 0; i < vocabulary; i++) {
        all[i] = (candidate){exp((double)impel_bf16_to_f32(logits[i]) / TEMPERATURE), i};
        total += all[i].weight;
    }
    qsort(all, vocabulary, sizeof *all, likelier_first);
    double before[TOP_K + 1] = {0};
    uint32_t place = TOP_K;
    for (uint32_t i = 0; i < TOP_K; i++) {
        before[i + 1] = before[i] + all[i].weight / total;
        place = all[i].token == drawn.token ? i : place;
    }
    free(all);

    const double needed = TOP_P * before[TOP_K];
    for (uint32_t kept = place + 1; kept <= TOP_K; kept++) {
        const double target = impel_random_f32(SEED, row) * before[kept];
        if (before[kept - 1] < needed + slack && before[kept] > needed - slack &&
            before[place] < target + slack && before[place + 1] > target - slack)
            return fabs(before[place + 1] - before[place] - drawn.probability) < slack;
    }
    return false;
}

int main(int argc, char **argv)
{
    if (argc > 3)
        fail("usage: sample_tokens [ROWS [VOCABULARY]]");
    const uint64_t rows = argc > 1 ? argument("ROWS", argv[1], 1, 1 << 20) : 8;
    const uint64_t vocabulary = argc > 2 ? argument("VOCABULARY", argv[2], TOP_K, 1 << 24) : 32000;

    // Three times a normal draw stands in for a model's output.
    const impel_policy queue = impel_par_nosync();
    const impel_range logits = impel_alloc(&queue, impel_bf16, rows * vocabulary);
    const impel_range samples = impel_alloc(&queue, sample, rows);
    check(impel_transform(
        &queue,
        impel_zip(impel_normal(float, SEED + 1, logits.count), impel_constant(3.0F, logits.count)),
        impel_cast(float, logits), IMPEL_MULTIPLIES));
    queue_sampling(logits, vocabulary, samples);

    impel_bf16 *seen_logits = resize(NULL, logits.count, sizeof *seen_logits);
    sample *seen = resize(NULL, rows, sizeof *seen);
    check(impel_copy(&queue, logits, impel_host(seen_logits, logits.count)));
    check(impel_copy(NULL, samples, impel_host_of(sample, seen, rows)));
    for (uint64_t row = 0; row < rows; row++) {
        if (!is_right(seen_logits + row * vocabulary, (uint32_t)vocabulary, row, seen[row]))
            fail("the sample of row %" PRIu64 " is not what the host works out", row);
        printf("row %" PRIu64 ": token %" PRIu32 ", with probability %.3f\n", row, seen[row].token,
               seen[row].probability);
    }
    free(seen_logits);
    free(seen);
    check(impel_free(NULL, logits, samples));
    return finish_output();
}
