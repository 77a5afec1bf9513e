// Makes a row's data on the device, and the same data again on the host.
#include "job.h"

#include <stdlib.h>

enum {
    SPARE = 256
}; // lets the smallest output hold a histogram

IMPEL_FUNCTION(uint32_t, random_word, (uint64_t seed, uint64_t i), {
    uint64_t x = seed + i * 0x9e3779b97f4a7c15UL;
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93UL;
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93UL;
    return (uint32_t)(x >> 32);
});

IMPEL_FUNCTION(uint32_t, cooked, (uint32_t how, uint64_t seed, uint64_t n, uint64_t i), {
    uint32_t bits = random_word(seed, how == RECIPE_RUNS ? i / RUN_LENGTH : i);
    uint64_t offset = i * SEGMENT_LENGTH + bits % SEGMENT_LENGTH;
    switch (how) {
    case RECIPE_20_BITS:
        return bits >> 12;
    case RECIPE_SKEWED:
        return bits % 8 == 0 ? bits >> 12 : 0;
    case RECIPE_RUNS:
        return bits << 1 | (uint32_t)(i / RUN_LENGTH % 2);
    case RECIPE_ASCENDING:
        return 4 * (uint32_t)i + bits % 4;
    case RECIPE_NEEDLES:
        return (uint32_t)(bits * (2 * n) >> 32);
    case RECIPE_INDEX:
        return (uint32_t)i;
    case RECIPE_FLOAT:
        return (bits & 0x83ffffffU) | 0x3c000000U;
    case RECIPE_OFFSETS:
        return i == 0 ? 0 : (uint32_t)(offset < n ? offset : n);
    default:
        return bits;
    }
});

IMPEL_MAP(element, uint32_t, (uint64_t, i), IMPEL_CAPTURE(uint32_t, how),
          IMPEL_CAPTURE(uint64_t, seed), IMPEL_CAPTURE(uint64_t, n),
          { return cooked(how, seed, n, i); });

static uint64_t seed_of(const job *j, uint32_t which)
{
    return scramble(j->seed + which);
}

uint32_t job_input(const job *j, uint32_t which, uint64_t i)
{
    return cooked(j->row->inputs[which], seed_of(j, which), j->n, i);
}

static uint64_t input_length(const job *j, uint32_t which)
{
    switch (j->row->inputs[which]) {
    case RECIPE_NONE:
        return 0;
    case RECIPE_ASCENDING:
        return (j->n + which) / 2;
    case RECIPE_WIDE:
        return 2 * j->n;
    case RECIPE_OFFSETS:
        return j->n / SEGMENT_LENGTH + 2;
    default:
        return j->n;
    }
}

impel_status job_allocate(job *j)
{
    for (uint32_t i = 0; i < 2; i++) {
        j->in[i] = impel_alloc(NULL, uint32_t, input_length(j, i));
        IMPEL_TRY(impel_check(j->in[i]));
        j->out[i] = impel_alloc(NULL, uint32_t, i < j->row->outputs ? j->n + SPARE : 0);
        IMPEL_TRY(impel_check(j->out[i]));
    }
    return IMPEL_OK;
}

impel_status job_fill(job *j, uint64_t seed)
{
    j->seed = seed;
    for (uint32_t i = 0; i < 2; i++)
        IMPEL_TRY(impel_tabulate(NULL, j->in[i], element(j->row->inputs[i], seed_of(j, i), j->n)));
    return IMPEL_OK;
}

impel_status job_fetch(job *j)
{
    for (uint32_t i = 0; i < 2; i++) {
        const impel_range from = j->row->outputs > 0 ? j->out[i] : j->in[i];
        j->seen[i] = allocate(from.count, sizeof(uint32_t));
        IMPEL_TRY(impel_copy(NULL, from, impel_host(j->seen[i], from.count)));
    }
    return IMPEL_OK;
}

void job_release(job *j)
{
    for (uint32_t i = 0; i < 2; i++) {
        impel_free(NULL, j->in[i]);
        impel_free(NULL, j->out[i]);
        free(j->seen[i]);
    }
}
