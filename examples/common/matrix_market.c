// A strict reader: whatever it does not fully understand, it refuses.
#include "matrix_market.h"

#include "example.h"
#include "lines.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum field {
    FIELD_REAL,
    FIELD_INTEGER,
    FIELD_PATTERN,
} field;

typedef struct reader {
    lines file;
    char *line; // what is left of it
    field field;
    bool symmetric;
    bool has_lower; // triangles with an entry so far
    bool has_upper;
    uint64_t capacity;
    coordinates matrix;
} reader;

static bool next_line(reader *r)
{
    do
        r->line = lines_next(&r->file);
    while (r->line && r->line[0] == '%');
    return r->line != NULL;
}

static const char *next_word(reader *r, const char *what)
{
    const char *word = strtok_r(r->line, " \t", &r->line);
    if (!word)
        lines_fail(&r->file, "the %s is missing", what);
    // Such as a no-break space or a colour code, which would not show in a later message.
    for (const char *at = word; *at != '\0'; at++) {
        if (!isgraph((unsigned char)*at))
            lines_fail(&r->file, "the %s holds byte 0x%02hhx, which is not plain ASCII", what, *at);
    }
    return word;
}

static void end_line(reader *r)
{
    const char *word = strtok_r(r->line, " \t", &r->line);
    if (word && word[0] != '%')
        lines_fail(&r->file, "'%.40s' is one word too many", word);
}

// The place of the next word among `choices`, which are separated by a comma and a space.
static uint32_t read_choice(reader *r, const char *what, const char *choices)
{
    const char *word = next_word(r, what);
    const char *choice = choices;
    for (uint32_t place = 0; *choice != '\0'; place++) {
        const size_t length = strcspn(choice, ",");
        if (strlen(word) == length && strncasecmp(word, choice, length) == 0)
            return place;
        choice += length + strspn(choice + length, ", ");
    }
    lines_fail(&r->file, "the %s is '%.40s'; supported: %s", what, word, choices);
}

static bool is_whole(const char *word)
{
    word += *word == '+' || *word == '-';
    return *word != '\0' && word[strspn(word, "0123456789")] == '\0';
}

static uint32_t read_whole(reader *r, const char *what, uint32_t least, uint32_t most)
{
    const char *word = next_word(r, what);
    const int64_t value = strtoll(word, NULL, 10);
    if (!is_whole(word) || value < least || value > most)
        lines_fail(&r->file, "the %s is '%.40s', not a whole number from %u to %u", what, word,
                   least, most);
    return (uint32_t)value;
}

static double read_value(reader *r)
{
    if (r->field == FIELD_PATTERN)
        return 1;
    const char *word = next_word(r, "value");
    if (r->field == FIELD_INTEGER && !is_whole(word))
        lines_fail(&r->file, "the value is '%.40s', but the header says integer", word);
    char *end = NULL;
    const double value = strtod(word, &end);
    if (*end != '\0' || !isfinite(value))
        lines_fail(&r->file, "the value is '%.40s', not a finite number such as -1.5e3", word);
    return value;
}

static void read_header(reader *r)
{
    r->line = lines_next(&r->file);
    if (!r->line || strcasecmp(next_word(r, "header"), "%%MatrixMarket") != 0)
        lines_fail(&r->file, "a Matrix Market file starts with %%%%MatrixMarket");
    read_choice(r, "object", "matrix");
    read_choice(r, "format", "coordinate");
    r->field = (field)read_choice(r, "field", "real, integer, pattern");
    r->symmetric = read_choice(r, "symmetry", "general, symmetric") == 1;
    end_line(r);
}

// Returns how many entries the file says it has.
static uint32_t read_sizes(reader *r)
{
    if (!next_line(r))
        lines_fail(&r->file, "the file ends before the matrix's size");
    r->matrix.row_count = read_whole(r, "number of rows", 0, INT32_MAX);
    r->matrix.column_count = read_whole(r, "number of columns", 0, INT32_MAX);
    const uint32_t entry_count = read_whole(r, "number of entries", 0, INT32_MAX);
    end_line(r);
    if (r->symmetric && r->matrix.row_count != r->matrix.column_count)
        lines_fail(&r->file, "a symmetric matrix must be square");
    return entry_count;
}

// Memory follows the entries that are really there, not the number that the file claims.
static void append(reader *r, uint32_t row, uint32_t column, double value)
{
    coordinates *matrix = &r->matrix;
    if (matrix->count == r->capacity) {
        r->capacity = 2 * r->capacity + 1024;
        matrix->rows = resize(matrix->rows, r->capacity, sizeof *matrix->rows);
        matrix->columns = resize(matrix->columns, r->capacity, sizeof *matrix->columns);
        matrix->values = resize(matrix->values, r->capacity, sizeof *matrix->values);
    }
    matrix->rows[matrix->count] = row;
    matrix->columns[matrix->count] = column;
    matrix->values[matrix->count++] = value;
}

static void read_entry(reader *r)
{
    const uint32_t row = read_whole(r, "row", 1, r->matrix.row_count) - 1;
    const uint32_t column = read_whole(r, "column", 1, r->matrix.column_count) - 1;
    const double value = read_value(r);
    end_line(r);
    append(r, row, column, value);
    if (!r->symmetric || row == column)
        return;

    // Mirroring a matrix that is already stored whole would silently double it.
    r->has_lower |= row > column;
    r->has_upper |= row < column;
    if (r->has_lower && r->has_upper)
        lines_fail(&r->file, "a symmetric file holds one triangle, but this has entries in both");
    append(r, column, row, value);
}

coordinates matrix_market_read(const char *path)
{
    reader r = {.file = lines_read(path)};
    read_header(&r);
    const uint32_t entry_count = read_sizes(&r);
    for (uint32_t i = 0; i < entry_count; i++) {
        if (!next_line(&r))
            lines_fail(&r.file, "the file ends after %u of its %u entries", i, entry_count);
        read_entry(&r);
    }
    if (next_line(&r))
        lines_fail(&r.file, "there are more entries than the %u declared", entry_count);
    free(r.file.text);
    return r.matrix;
}

void coordinates_free(coordinates *matrix)
{
    free(matrix->rows);
    free(matrix->columns);
    free(matrix->values);
}
