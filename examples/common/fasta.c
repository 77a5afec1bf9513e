// Squeezes a FASTA file, in place, down to its sequences.
#include "fasta.h"

#include "lines.h"

#include <ctype.h>

char *fasta_read(const char *path, uint64_t *length)
{
    lines file = lines_read(path);
    char *end = file.text;
    for (const char *line = lines_next(&file); line; line = lines_next(&file)) {
        if (*line == ';')
            continue;
        if (end == file.text && *line != '>')
            lines_fail(&file, "%s",
                       *line == '@' ? "this looks like FASTQ, not FASTA"
                                    : "FASTA starts with a '>' and a name");
        // A '>' within a line is where a file without a last newline was joined to the next.
        for (char letter = 0; *line != '\0' && letter != '>'; line++) {
            letter = *line;
            if (isgraph((unsigned char)letter))
                *end++ = letter;
            else if (!isspace((unsigned char)letter))
                lines_fail(&file, "a sequence holds byte 0x%02hhx, which is no letter", letter);
        }
    }
    *length = (uint64_t)(end - file.text);
    return file.text;
}
