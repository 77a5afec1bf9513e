// Counts words: each starts where a letter follows something else.
#include <err.h>
#include <impel/impel.h>
#include <stdio.h>

IMPEL_FUNCTION(bool, is_letter, (char c), { return (c | 32) >= 'a' && (c | 32) <= 'z'; });

IMPEL_PREDICATE(starts_word, (char, left), (char, c), { return !is_letter(left) && is_letter(c); });

int main(void)
{
    const char text[] = "One binary, any GPU -- or none at all.";
    const uint64_t n = sizeof text - 1;
    const impel_range pairs = impel_zip(impel_host(text, n), impel_host(text + 1, n));
    int words = 0;
    if (impel_count_if(NULL, pairs, starts_word, impel_result(&words)))
        errx(1, "%s", impel_error());
    printf("%d words\n", words + is_letter(text[0]));
}
