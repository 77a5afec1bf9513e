// For libFuzzer: any bytes as a file for the examples' readers. Each must refuse it with a message,
// or give what its header promises. This takes the place of examples/common/example.c.
#include "examples/common/example.h"
#include "examples/common/fasta.h"
#include "examples/common/matrix_market.h"

#include <ctype.h>
#include <fcntl.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static jmp_buf refused;
static void *blocks[4]; // the text, and a matrix's three arrays

static void require(bool holds)
{
    if (!holds)
        abort();
}

void fail(const char *format, ...)
{
    char message[512];
    va_list values;
    va_start(values, format);
    require(vsnprintf(message, sizeof message, format, values) > 0);
    va_end(values);
    longjmp(refused, 1);
}

static void **place_of(const void *block)
{
    size_t i = 0;
    while (blocks[i] != block)
        require(++i < sizeof blocks / sizeof *blocks);
    return &blocks[i];
}

void *resize(void *memory, uint64_t count, size_t size)
{
    void **place = place_of(memory);
    *place = reallocarray(memory, count, size);
    require(*place != NULL);
    return *place;
}

static void read_fasta(void)
{
    uint64_t length = 0;
    const char *letters = fasta_read("input", &length);
    require(length == 0 || letters[0] == '>');
    for (uint64_t i = 0; i < length; i++)
        require(isgraph((unsigned char)letters[i]));
}

static void read_matrix(void)
{
    const coordinates matrix = matrix_market_read("input");
    blocks[0] = NULL; // it has freed the text
    for (uint32_t i = 0; i < matrix.count; i++)
        require(matrix.rows[i] < matrix.row_count && matrix.columns[i] < matrix.column_count &&
                isfinite(matrix.values[i]));
}

// A reader that gives up leaves its memory to the end of the process.
static void try_reader(void (*reader)(void))
{
    if (setjmp(refused) == 0)
        reader();
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        free(blocks[i]);
        blocks[i] = NULL;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static int file;
    if (file == 0)
        file = open("input", O_RDWR | O_CREAT, 0600);
    require(pwrite(file, data, size, 0) == (ssize_t)size && ftruncate(file, (off_t)size) == 0);
    try_reader(read_fasta);
    try_reader(read_matrix);
    return 0;
}
