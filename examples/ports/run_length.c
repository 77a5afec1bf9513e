// Compresses a text into its runs: each is a letter and the number of times that it repeats.
#include <err.h>
#include <impel/impel.h>
#include <stdio.h>

int main(void)
{
    const char text[] = "wwwwwbbbwrrrrrrrrrrrrggbww";
    char letters[sizeof text];
    int lengths[sizeof text];
    const uint64_t n = sizeof text - 1;
    int runs = 0;
    if (impel_run_length_encode(NULL, impel_host(text, n), impel_host(letters, n),
                                impel_host(lengths, n), impel_result(&runs)))
        errx(1, "%s", impel_error());
    for (int i = 0; i < runs; i++)
        printf("%c %d\n", letters[i], lengths[i]);
}
