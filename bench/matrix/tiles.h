// The shapes of the tiled kernels, which Impel's and the CUDA ones share.
#ifndef BENCH_MATRIX_TILES_H
#define BENCH_MATRIX_TILES_H

enum {
    STENCIL_WIDTH = 256,
    STENCIL_HEIGHT = 8,
    TRANSPOSED_SIDE = 32,
};

// Five points, weighted so that the sum is exact.
#define SMOOTHED(centre, left, right, above, below) \
    (0.5F * (centre) + 0.125F * ((left) + (right) + (above) + (below)))

#endif
