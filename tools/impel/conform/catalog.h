// The list of conformance cases, and how to run one.
#ifndef CONFORM_CATALOG_H
#define CONFORM_CATALOG_H

#include "family.h"
#include "regime.h"

// Which trials a case is made of.
typedef enum sweep {
    SWEEP_FEW,      // empty, tiny, one tile and many
    SWEEP_EDGES,    // on each side of every tile size
    SWEEP_PATTERNS, // each distribution of keys
    SWEEP_ROWS,     // many trials of many tiles, since each draws one length of row
    SWEEP_LARGE,
    SWEEP_POLICY, // small and large
    SWEEP_RANDOM,
    SWEEP_EXAMPLE,
} sweep;

typedef struct variation {
    const char *name;
    uint32_t twists;
    sweep sweep;
    bool routine; // always run on the base element, since it adds few kernels or none
} variation;

typedef struct test_case {
    char name[96];
    trial_step *describe;
    const algorithm *algorithm; // NULL for an example
    const example *example;     // or NULL
    const element *element;
    const variation *variation;
    const regime *regime;
    uint32_t group; // cases of one group share kernels, or else must not run side by side
    bool everyday;
    bool expanded; // runs with every high-level task left to its expansion
} test_case;

typedef struct catalog {
    test_case *cases;
    uint64_t count;
    uint32_t group_count;
} catalog;

// False, with a message, if an algorithm names an everyday case that does not exist. The caller
// frees `cases` either way.
bool catalog_build(catalog *all);

bool variation_applies(const algorithm *subject, const element *kind, uint32_t twists);

void case_run(const catalog *all, const test_case *chosen, const options *given, verdict *result);

#endif
