// Breadth-first search: prints each vertex's distance from SOURCE, or -1 where there is no path.
// Entry (i, j) of the matrix is an edge from i to j. Work is shared out by edge, not by vertex, so
// a vertex with a million edges holds nobody up.
#include "common/csr.h"
#include "common/example.h"

#include <stdio.h>
#include <stdlib.h>

IMPEL_MAP(degree, uint32_t, (uint32_t, vertex), IMPEL_READS(uint32_t, starts),
          { return starts[vertex + 1] - starts[vertex]; });

// Where the frontier's `slot`th edge leads. It leaves `vertex`, whose slots stop at `end`.
IMPEL_MAP(target, uint32_t, (uint32_t, slot), (uint32_t, vertex), (uint32_t, end),
          IMPEL_READS(uint32_t, starts), IMPEL_READS(uint32_t, columns),
          { return columns[starts[vertex + 1] - (end - slot)]; });

// The first edge to reach a vertex adds it to the visited ones.
IMPEL_ACTION(visit, (uint32_t, vertex), IMPEL_CAPTURE(int32_t, level),
             IMPEL_WRITES(int32_t, distances), IMPEL_WRITES(uint32_t, visited),
             IMPEL_WRITES(uint32_t, visited_count), {
                 if (impel_atomic_cas_i32(&distances[vertex], -1, level) == -1)
                     visited[impel_atomic_add_u32(visited_count, 1)] = vertex;
             });

static void search(const impel_policy *queue, const csr *graph, uint32_t source,
                   impel_range distances)
{
    const uint64_t edge_count = graph->columns.count;
    const impel_range visited = impel_alloc(queue, uint32_t, distances.count); // level by level
    const impel_range visited_count = impel_alloc(queue, uint32_t, 1);
    const impel_range ends = impel_alloc(queue, uint32_t, distances.count);
    const impel_range owners = impel_alloc(queue, uint32_t, edge_count);
    check(impel_fill(queue, distances, impel_value(-1)));
    check(impel_fill(queue, visited_count, impel_value(0)));
    check(impel_for_each(queue, impel_value(source), visit(0, distances, visited, visited_count)));

    uint32_t begin = 0;
    uint32_t end = 1;
    for (int32_t level = 1; begin < end; level++) {
        const impel_range frontier = impel_slice(visited, begin, end - begin);
        const impel_range frontier_ends = impel_slice(ends, 0, frontier.count);
        check(impel_inclusive_scan(queue, impel_map(degree(graph->starts), frontier), frontier_ends,
                                   IMPEL_PLUS));

        // Number the frontier's edges, and find which of its vertices owns each.
        const impel_range slot_count = impel_slice(ends, frontier.count - 1, 1);
        const impel_range slots = impel_first(impel_counting(uint32_t, 0, edge_count), slot_count);
        check(impel_upper_bound(queue, frontier_ends, slots, owners, IMPEL_LESS));

        // One column with a length on the device gives it to the whole zip.
        const impel_range edges = impel_zip(slots, impel_permuted(frontier, owners),
                                            impel_permuted(frontier_ends, owners));
        const impel_range targets = impel_map(target(graph->starts, graph->columns), edges);
        check(impel_for_each(queue, targets, visit(level, distances, visited, visited_count)));

        // The level's one wait: only the host can end the loop.
        begin = end;
        check(impel_copy(NULL, visited_count, impel_result(&end)));
    }
    check(impel_free(queue, visited, visited_count, ends, owners));
}

int main(int argc, char **argv)
{
    if (argc != 3)
        fail("usage: bfs FILE.mtx SOURCE, where SOURCE counts from 1");
    coordinates entries = matrix_market_read(argv[1]);
    const uint32_t n = entries.row_count;
    if (entries.column_count != n)
        fail("%s is %u by %u, but a graph's matrix is square", argv[1], n, entries.column_count);
    const uint32_t source = (uint32_t)argument("SOURCE", argv[2], 1, n) - 1;

    const impel_policy queue = impel_par_nosync();
    const csr graph = csr_build(&queue, &entries);
    const impel_range distances = impel_alloc(&queue, int32_t, n);
    check(impel_check(graph.columns, distances)); // before their lengths are read
    search(&queue, &graph, source, distances);

    int32_t *found = resize(NULL, n, sizeof *found);
    check(impel_copy(NULL, distances, impel_host(found, n)));
    for (uint32_t vertex = 0; vertex < n; vertex++)
        printf("%d\n", found[vertex]);

    free(found);
    check(impel_free(&queue, distances));
    csr_free(&queue, &graph);
    coordinates_free(&entries);
    return finish_output();
}
