// Reads DNA sequences in the FASTA format.
#ifndef EXAMPLE_FASTA_H
#define EXAMPLE_FASTA_H

#include <stdint.h>

// The letters of all records in a row, with a '>' before each record. The caller frees them.
char *fasta_read(const char *path, uint64_t *length);

#endif
