// A CUDA driver for a machine without a card. Its streams keep their order, wait, copy and call
// back, so the host code of the CUDA plugin runs on it, and that of the HIP plugin over the
// stand-in. Its kernels and graphs do nothing.
//
// HOLLOW_CLUSTERS=0 makes it a card on which no cluster fits, however many multiprocessors it has.
#ifndef TESTS_BACKENDS_HOLLOW_H
#define TESTS_BACKENDS_HOLLOW_H

#include <stddef.h>
#include <stdint.h>

// The driver's functions are declared here in plain types, not by cuda.h, whose prototypes and
// symbol names change between versions.
#define DRIVER_FUNCTION(name, ...) \
    int name(__VA_ARGS__);         \
    int name(__VA_ARGS__)

enum {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    INVALID_HANDLE = 400,
    NOT_READY = 600,
    NOT_SUPPORTED = 801,
    INVALID_CLUSTER_SIZE = 912,
};

#endif
