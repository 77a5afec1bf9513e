// Reads and prints entries such as "scan/large:512:128:2:16:4096:0".
#include "kernels/tuning/text.h"

#include "base/arithmetic.h"
#include "base/words.h"
#include <stdlib.h>

#define ROW_NAME(NAME, name) #name,
static const char *const row_names[TUNED_COUNT] = {TUNED_ROWS(ROW_NAME)};
static const char *const size_names[INPUT_SIZES] = {"large", "small", "tiny"};

// Moves `*at` past a name. Returns the name's index in `names`, or `count` if it is not there.
static uint32_t next_name(char **at, const char *const *names, uint32_t count)
{
    const size_t length = strcspn(*at, "/:");
    uint32_t place = 0;
    while (place < count && (strncmp(*at, names[place], length) != 0 || names[place][length]))
        place++;
    *at += length;
    return place;
}

static uint32_t next_number(char **at)
{
    return **at ? (uint32_t)min_u64(strtoul(*at + 1, at, 10), UINT16_MAX) : 0;
}

static bool read_entry(char *at, shape_table *table)
{
    const uint32_t row = next_name(&at, row_names, TUNED_COUNT);
    const bool has_size = *at == '/';
    at += has_size;
    const uint32_t first = has_size ? next_name(&at, size_names, INPUT_SIZES) : 0;
    tuning shape;
    shape.group = next_number(&at);
    shape.item_bytes = next_number(&at);
    shape.resident = next_number(&at);
    shape.pack_bytes = next_number(&at);
    shape.ahead_kib = next_number(&at);
    shape.crossover_ki = next_number(&at);
    if (row == TUNED_COUNT || first == INPUT_SIZES || shape.group == 0 || shape.resident == 0)
        return false;
    for (uint32_t size = first; size < (has_size ? first + 1 : INPUT_SIZES); size++)
        table->rows[size][row] = shape;
    return true;
}

uint32_t shapes_read(const char *text, shape_table *table)
{
    uint32_t count = 0;
    for (char entry[WORD_BYTES]; next_word(&text, entry);)
        count += read_entry(entry, table);
    return count;
}

void shapes_print(const shape_table *table, text_buffer *to)
{
    for (uint32_t row = 0; row < TUNED_COUNT; row++) {
        for (uint32_t size = 0; size < INPUT_SIZES; size++) {
            const tuning *const shape = &table->rows[size][row];
            if (shape->group == 0)
                continue;
            text_print(to, "%s/%s:%u:%u:%u:%u:%u:%u,\n", row_names[row], size_names[size],
                       shape->group, shape->item_bytes, shape->resident, shape->pack_bytes,
                       shape->ahead_kib, shape->crossover_ki);
        }
    }
}
