// Heat spreads from a heater through a plate with air gaps. The plate's types are the program's
// own, a tiled kernel takes one step, and a graph takes two and measures the change. The result is
// checked against the plain loop that the kernel replaces, and can be written as a PGM image.
#include "common/example.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The types as they were before the program used Impel.
typedef float real;
typedef enum material {
    METAL,
    AIR,
    HEATER,
} material;
typedef struct cell {
    real temperature;
    material made_of;
} cell;

IMPEL_ADOPT(real);
IMPEL_ADOPT_ENUM(material, METAL, AIR, HEATER);
IMPEL_ADOPT_STRUCT(cell, (real, temperature), (material, made_of));

enum {
    TILE_WIDTH = 64,
    TILE_HEIGHT = 16,
};
IMPEL_CONSTANT(TILE_WIDTH);
IMPEL_CONSTANT(TILE_HEIGHT);

IMPEL_FUNCTION(cell, warmed, (cell here, real left, real right, real above, real below), {
    const real flow = left + right + above + below - 4 * here.temperature;
    if (here.made_of != HEATER)
        here.temperature += (here.made_of == METAL ? 0.24F : 0.02F) * flow;
    return here;
});

// The room around the plate is at 0 degrees.
// clang-format off
IMPEL_GROUP_KERNEL(step, IMPEL_CAPTURE(int32_t, side), IMPEL_READS(cell, now),
                   IMPEL_WRITES(cell, next), {
    IMPEL_GROUP_ARRAY(real, tile, TILE_HEIGHT + 2, TILE_WIDTH + 2);
    const int32_t left = group.x * TILE_WIDTH;
    const int32_t top = group.y * TILE_HEIGHT;
    IMPEL_EACH_2D (x, y, TILE_WIDTH + 2, TILE_HEIGHT + 2) {
        const int32_t column = left + x - 1;
        const int32_t row = top + y - 1;
        const bool is_inside = column >= 0 && column < side && row >= 0 && row < side;
        tile[y][x] = is_inside ? now[row * side + column].temperature : 0;
    }
    IMPEL_EACH_2D (x, y, IMPEL_AT_MOST(TILE_WIDTH, side - left),
                   IMPEL_AT_MOST(TILE_HEIGHT, side - top)) {
        const int32_t at = (top + y) * side + left + x;
        next[at] = warmed(now[at], tile[y + 1][x], tile[y + 1][x + 2], tile[y][x + 1],
                          tile[y + 2][x + 1]);
    }
});
// clang-format on

IMPEL_MAP(change, real, (cell, before), (cell, after),
          { return fabsf(after.temperature - before.temperature); });

static cell *cold_plate(int32_t side)
{
    cell *plate = resize(NULL, (uint64_t)side * (uint64_t)side, sizeof *plate);
    for (int32_t i = 0; i < side * side; i++) {
        const int32_t x = i % side * 16 / side;
        const int32_t y = i / side * 16 / side;
        const bool is_heater = x >= 6 && x < 10 && y >= 6 && y < 10;
        plate[i] = is_heater ? (cell){100, HEATER} : (cell){0, x == 10 && y % 4 > 0 ? AIR : METAL};
    }
    return plate;
}

// Gives the greatest change of the last step.
static real simulate(cell *plate, int32_t side, uint64_t steps)
{
    const impel_policy queue = impel_par_nosync();
    const impel_range on_host = impel_host_of(cell, plate, (uint64_t)side * (uint64_t)side);
    const impel_range even = impel_alloc_copy(&queue, on_host);
    const impel_range odd = impel_alloc(&queue, cell, on_host.count);
    const impel_range residual = impel_alloc(&queue, real, 1);
    const impel_grid tiles =
        impel_groups((side - 1) / TILE_WIDTH + 1, (side - 1) / TILE_HEIGHT + 1);

    impel_graph *two_steps = NULL;
    check(impel_graph_create(NULL, &two_steps));
    const impel_policy record = impel_par_nosync(.graph = two_steps);
    check(impel_for_each_group(&record, tiles, step(side, even, odd)));
    check(impel_for_each_group(&record, tiles, step(side, odd, even)));
    check(impel_transform_reduce(&record, impel_zip(odd, even), change, impel_value(0), IMPEL_MAX,
                                 residual));
    check(impel_graph_finish(two_steps));
    for (uint64_t i = 0; i < steps; i += 2)
        check(impel_graph_launch(&queue, two_steps));

    real greatest_change = 0;
    check(impel_copy(&queue, even, on_host));
    check(impel_copy(NULL, residual, impel_result(&greatest_change)));
    impel_graph_release(two_steps);
    check(impel_free(NULL, even, odd, residual));
    return greatest_change;
}

static real simulate_plainly(cell *plate, int32_t side, uint64_t steps)
{
    cell *before = cold_plate(side);
    real greatest_change = 0;
    for (uint64_t done = 0; done < steps; done++) {
        memcpy(before, plate, (size_t)side * (size_t)side * sizeof *plate);
        greatest_change = 0;
        for (int32_t i = 0, x = 0; i < side * side; i++, x = x + 1 < side ? x + 1 : 0) {
            plate[i] = warmed(before[i], x > 0 ? before[i - 1].temperature : 0,
                              x + 1 < side ? before[i + 1].temperature : 0,
                              i >= side ? before[i - side].temperature : 0,
                              i + side < side * side ? before[i + side].temperature : 0);
            greatest_change =
                fmaxf(greatest_change, fabsf(plate[i].temperature - before[i].temperature));
        }
    }
    free(before);
    return greatest_change;
}

static void write_image(const char *path, const cell *plate, int32_t side)
{
    FILE *image = fopen(path, "wb");
    if (!image)
        fail("cannot open %s: %s", path, strerror(errno));
    fprintf(image, "P5\n%d %d\n255\n", side, side);
    for (int32_t i = 0; i < side * side; i++)
        fputc((int)lroundf(2.55F * plate[i].temperature), image);
    if (ferror(image) | fclose(image))
        fail("cannot write %s: %s", path, strerror(errno));
}

int main(int argc, char **argv)
{
    if (argc > 4)
        fail("usage: heat [SIDE [STEPS [IMAGE.pgm]]]");
    const int32_t side = argc > 1 ? (int32_t)argument("SIDE", argv[1], 16, 32768) : 200;
    const uint64_t steps = argc > 2 ? argument("STEPS", argv[2], 2, 100000000) : 200;
    if (steps % 2 != 0)
        fail("STEPS must be even");

    cell *plate = cold_plate(side);
    cell *expected = cold_plate(side);
    const real residual = simulate(plate, side, steps);
    bool agrees = fabsf(residual - simulate_plainly(expected, side, steps)) <= 1e-4F;
    double sum = 0;
    for (int32_t i = 0; i < side * side; i++) {
        agrees = agrees && fabsf(plate[i].temperature - expected[i].temperature) <= 1e-4F;
        sum += plate[i].temperature;
    }
    if (!agrees)
        fail("the result differs from that of the plain loop");
    printf("mean temperature %.3f, residual %.4f; the plain loop agrees\n", sum / side / side,
           residual);
    if (argc > 3)
        write_image(argv[3], plate, side);
    free(plate);
    free(expected);
    return finish_output();
}
