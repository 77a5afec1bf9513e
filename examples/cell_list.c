// Particles drift in the unit square. At each step a cell list finds the pairs that are close, and
// their number is printed. One step is recorded as a graph, and the host waits once, at the end.
#include "common/example.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

IMPEL_STRUCT(particle, (float, x), (float, y), (float, dx), (float, dy));

IMPEL_FUNCTION(float, uniform, (uint64_t i), { return (float)(scramble(i) >> 8) / 16777216.0f; });

IMPEL_MAP(scattered, particle, (uint64_t, i), {
    const particle p = {uniform(4 * i), uniform(4 * i + 1), (uniform(4 * i + 2) - 0.5f) / 64,
                        (uniform(4 * i + 3) - 0.5f) / 64};
    return p;
});

// Turns back before a wall.
IMPEL_FUNCTION(float, bounce, (float at, float speed),
               { return at + speed < 0 || at + speed >= 1 ? -speed : speed; });

IMPEL_MAP(advance, particle, (particle, p), {
    p.dx = bounce(p.x, p.dx);
    p.dy = bounce(p.y, p.dy);
    p.x += p.dx;
    p.y += p.dy;
    return p;
});

// The row or column of a grid of `side` by `side` cells, or the nearest one.
IMPEL_FUNCTION(uint32_t, band, (float at, uint32_t side), {
    const uint32_t index = at < 0 ? 0 : (uint32_t)(at * (float)side);
    return index < side ? index : side - 1;
});

IMPEL_MAP(cell_of, uint32_t, (particle, p), IMPEL_CAPTURE(uint32_t, side),
          { return band(p.y, side) * side + band(p.x, side); });

// How many later particles are within `radius`. The cells to search in one row are consecutive.
IMPEL_MAP(later_neighbours, uint64_t, (uint32_t, i), IMPEL_READS(particle, all),
          IMPEL_READS(uint32_t, starts), IMPEL_CAPTURE(uint32_t, side),
          IMPEL_CAPTURE(float, radius), {
              const particle p = all[i];
              const float reach = 1.001f * radius; // with room for rounding
              uint64_t count = 0;
              for (uint32_t row = band(p.y, side); row <= band(p.y + reach, side); row++) {
                  const uint32_t end = starts[row * side + band(p.x + reach, side) + 1];
                  for (uint32_t j = starts[row * side + band(p.x - reach, side)]; j < end; j++) {
                      const float x = all[j].x - p.x;
                      const float y = all[j].y - p.y;
                      count += j > i && x * x + y * y < radius * radius;
                  }
              }
              return count;
          });

static impel_graph *record_step(impel_range particles, uint32_t side, impel_range starts,
                                impel_range pair_count)
{
    impel_graph *step = NULL;
    check(impel_graph_create(NULL, &step));
    const impel_policy record = impel_par_nosync(.graph = step);

    check(impel_sort(&record, particles, impel_by(cell_of(side), IMPEL_LESS)));
    check(impel_lower_bound(&record, impel_map(cell_of(side), particles),
                            impel_counting(uint32_t, 0, starts.count), starts, IMPEL_LESS));
    check(impel_transform_reduce(&record, impel_counting(uint32_t, 0, particles.count),
                                 later_neighbours(particles, starts, side, 1 / (float)side),
                                 impel_value(0), IMPEL_PLUS, pair_count));
    check(impel_transform(&record, particles, particles, advance));

    check(impel_graph_finish(step));
    return step;
}

int main(int argc, char **argv)
{
    if (argc > 3)
        fail("usage: cell_list [PARTICLES [STEPS]]");
    const uint64_t n = argc > 1 ? argument("PARTICLES", argv[1], 1, 1 << 28) : 100000;
    const uint64_t step_count = argc > 2 ? argument("STEPS", argv[2], 1, 1000000) : 10;
    const uint32_t side = (uint32_t)ceil(sqrt((double)n / 4)); // about four particles a cell

    const impel_policy queue = impel_par_nosync();
    const impel_range particles = impel_alloc(&queue, particle, n);
    const impel_range starts = impel_alloc(&queue, uint32_t, (uint64_t)side * side + 1);
    const impel_range pair_count = impel_alloc(&queue, uint64_t, 1);
    const impel_range history = impel_alloc(&queue, uint64_t, step_count);
    check(impel_tabulate(&queue, particles, scattered));

    impel_graph *step = record_step(particles, side, starts, pair_count);
    for (uint64_t i = 0; i < step_count; i++) {
        check(impel_graph_launch(&queue, step));
        check(impel_copy(&queue, pair_count, impel_slice(history, i, 1)));
    }

    uint64_t *pairs = resize(NULL, step_count, sizeof *pairs);
    check(impel_copy(NULL, history, impel_host(pairs, step_count)));
    for (uint64_t i = 0; i < step_count; i++)
        printf("step %" PRIu64 ": %" PRIu64 " pairs closer than 1/%u\n", i, pairs[i], side);

    free(pairs);
    impel_graph_release(step);
    check(impel_free(&queue, particles, starts, pair_count, history));
    return finish_output();
}
