// What the parts of the `impel` command share.
#ifndef TOOL_COMMON_H
#define TOOL_COMMON_H

#include <impel/impel.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    MAX_FILTERS = 256,
    MAX_JOBS = 1024,
    EXIT_USAGE = 2,
};

typedef struct options {
    const char *filters[MAX_FILTERS];
    uint32_t filter_count;
    const char *exceptions[MAX_FILTERS];
    uint32_t exception_count;
    uint64_t seed;
    uint64_t size; // 0 if it was not given
    uint64_t seconds;
    uint64_t shard; // from 0
    uint64_t shard_count;
    uint64_t jobs;       // 0 if it was not given
    const char *targets; // these four are NULL if they were not given
    const char *output;
    const char *embedding;
    const char *shown;
    char *const *operands; // what follows the options, up to a NULL
    bool add;
    bool clear;
    bool full;
    bool json;
    bool list;
    bool reset;
    bool verbose;
} options;

// Each returns the process's exit status.
int command_info(const options *given);
int command_conform(const options *given);
int command_bench(const options *asked);
int command_tune(const options *given);
int command_pack(const options *given);
int command_check(const options *given);
int command_cache(const options *given);

// Complains of the command line, and returns EXIT_USAGE.
int refuse(const char *problem, const char *culprit);

// What packs/tool.h describes. The command ends if the library is of another release.
const struct tool_services *tool_library(void);

bool options_select(const options *given, const char *name);

// The default device; or NULL, after saying why there is none.
const impel_device_info *selected_device(void);

// Zeroed memory. The command ends if there is none.
void *allocate(uint64_t count, uint64_t size);

// The same, but child processes share it. Release it with munmap.
void *allocate_shared(size_t bytes);

double seconds_now(void);

// Sorts them too. There is at least one.
double median_of(double *times, size_t count);

// A bijection under which neighbouring numbers look unrelated.
static inline uint64_t scramble(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

typedef struct generator {
    uint64_t state;
} generator;

static inline uint64_t draw(generator *source)
{
    source->state += 0x9e3779b97f4a7c15U;
    return scramble(source->state);
}

// 0 if `bound` is.
static inline uint64_t draw_below(generator *source, uint64_t bound)
{
    return bound == 0 ? 0 : draw(source) % bound;
}

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

#endif
