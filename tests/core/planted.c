// Commits the fault that its argument names, to show that a sanitizer fails a program for it.
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static volatile int number = INT_MAX;
static char *volatile block;

static void *write_number(void *unused)
{
    number = 0;
    return unused;
}

static void *lose_blocks(void *unused)
{
    for (int i = 0; i < 8; i++)
        block = malloc(8);
    return unused;
}

int main(int argc, char **argv)
{
    const char *fault = argc > 1 ? argv[1] : "";
    pthread_t threads[2] = {0};
    block = malloc(8);
    if (strcmp(fault, "overrun") == 0)
        block[number - INT_MAX + 8] = 1;
    if (strcmp(fault, "overflow") == 0)
        number = number + 1;
    if (strcmp(fault, "leak") == 0)
        lose_blocks(NULL);
    for (int i = 0; i < 2 && strcmp(fault, "race") == 0; i++)
        pthread_create(&threads[i], NULL, write_number, NULL);
    for (int i = 0; i < 2 && strcmp(fault, "race") == 0; i++)
        pthread_join(threads[i], NULL);
    return EXIT_SUCCESS;
}
