// Runs every primitive on the given numbers of elements, for tools that watch kernels. Each array
// ends where the driver's allocation does, so that they see a read past it too.
//
// Usage: primitives COUNT...
#include "require.h"
#include "workload.h"

// The pool has blocks of each power of two.
static impel_range tail_of_new_block(uint64_t count, impel_range *block)
{
    uint64_t capacity = 1 << 16;
    while (capacity < count)
        capacity *= 2;
    MUST(impel_pool_trim(NULL));
    *block = impel_alloc(NULL, int32_t, capacity);
    MUST(impel_check(*block));
    return impel_slice(*block, capacity - count, count);
}

static void run_all(uint64_t count)
{
    impel_range blocks[2];
    const impel_range input = tail_of_new_block(count, &blocks[0]);
    const impel_range output = tail_of_new_block(WORKLOAD_ROOM(count), &blocks[1]);
    int32_t *numbers = calloc(output.count, sizeof *numbers);
    REQUIRE(numbers != NULL);
    workload_fill_input(numbers, count);
    MUST(impel_copy(NULL, impel_host(numbers, count), input));
    for (workload each = 0; each < WORKLOAD_COUNT; each++) {
        workload_fill_output(numbers, count);
        MUST(impel_copy(NULL, impel_host(numbers, output.count), output));
        MUST(workload_call(each, NULL, input, output));
        MUST(impel_copy(NULL, output, impel_host(numbers, output.count)));
        printf("%s of %lu\n", workload_name(each), count);
        fflush(stdout);
        REQUIRE(workload_is_right(each, numbers, count));
    }
    free(numbers);
    MUST(impel_free(NULL, blocks[0]));
    MUST(impel_free(NULL, blocks[1]));
}

int main(int argc, char **argv)
{
    REQUIRE(argc > 1);
    for (int i = 1; i < argc; i++)
        run_all(strtoul(argv[i], NULL, 10));
    return EXIT_SUCCESS;
}
