// Records three calls once, and replays them on each new batch of readings with a single launch.
#include "common/example.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    BATCHES = 4,
    READINGS = 1 << 16,
};

IMPEL_MAP(reading, uint32_t, (uint64_t, i), { return scramble(i) % 100000; });

// A graph keeps the captures it was recorded with, so a limit that changes lives in a buffer.
IMPEL_PREDICATE(below, (uint32_t, x), IMPEL_READS(uint32_t, limit), { return x < *limit; });

int main(void)
{
    const impel_range readings = impel_alloc(NULL, uint32_t, READINGS);
    const impel_range limit = impel_alloc(NULL, uint32_t, 1);
    const impel_range low = impel_alloc(NULL, uint32_t, READINGS);
    const impel_range low_count = impel_alloc(NULL, uint64_t, 1);
    const impel_range distinct = impel_alloc(NULL, uint64_t, 1);

    // Nothing runs yet. The sort's length is read from `low_count` at each replay.
    impel_graph *graph = NULL;
    check(impel_graph_create(NULL, &graph));
    const impel_policy record = impel_par_nosync(.graph = graph);
    check(impel_copy_if(&record, readings, low, below(limit), low_count));
    check(impel_sort(&record, impel_first(low, low_count), IMPEL_LESS));
    check(impel_unique_count(&record, impel_first(low, low_count), IMPEL_EQUAL, distinct));
    check(impel_graph_finish(graph));

    const impel_policy queue = impel_par_nosync();
    uint64_t results[BATCHES];
    for (uint64_t i = 0; i < BATCHES; i++) {
        check(impel_transform(&queue, impel_counting(uint64_t, i * READINGS, READINGS), readings,
                              reading));
        check(impel_fill(&queue, limit, impel_value(30000 * i)));
        check(impel_graph_launch(&queue, graph));
        check(impel_copy(&queue, distinct, impel_result(&results[i])));
    }
    check(impel_stream_sync(NULL));

    for (uint32_t i = 0; i < BATCHES; i++)
        printf("batch %u: %" PRIu64 " distinct readings below %u\n", i, results[i], 30000 * i);

    impel_graph_release(graph);
    check(impel_free(NULL, readings, limit, low, low_count, distinct));
    return finish_output();
}
