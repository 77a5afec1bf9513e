// A module that holds its own copy of Impel, from libimpel.a. loader.c loads and unloads it.
#include "require.h"

#define COUNT 1000000

int sort_a_million(void);

// The pool's threads are still spinning when this returns.
int sort_a_million(void)
{
    int32_t *numbers = malloc(COUNT * sizeof *numbers);
    REQUIRE(numbers != NULL);
    for (int32_t i = 0; i < COUNT; i++)
        numbers[i] = COUNT - 1 - i;
    MUST(impel_sort(NULL, impel_host(numbers, COUNT), IMPEL_LESS));
    REQUIRE(numbers[0] == 0 && numbers[COUNT - 1] == COUNT - 1);
    free(numbers);
    return 0;
}
