// What the examples share: giving up with a message, arguments, a clock, and made-up data.
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <impel/impel.h>

// Prints the program's name and the message to standard error, and exits with status 1.
__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);

// Fails with Impel's own message unless `status` is IMPEL_OK.
void check(impel_status status);

// As realloc, for `count` elements of `size` bytes.
void *resize(void *memory, uint64_t count, size_t size);

// The whole number in a command-line argument, which `name` stands for in the usage line.
uint64_t argument(const char *name, const char *text, uint64_t least, uint64_t most);

// Fails if anything could not be written to standard output. Returns 0, for main.
int finish_output(void);

double seconds(void);

// Random-looking bits that depend on `i` alone, so that any device can make the same data.
IMPEL_FUNCTION(uint32_t, scramble, (uint64_t i), {
    i = (i + 1) * 0x9e3779b97f4a7c15;
    i = (i ^ i >> 32) * 0xd6e8feb86659fd93;
    return (uint32_t)(i >> 32);
});

#endif
