// The parts of `impel pack` and `impel check`.
//
// Compilers may crash, and two of them may not share a process. So this process never opens one,
// nor any driver: children do, each for one target.
#ifndef TOOL_PACK_H
#define TOOL_PACK_H

#include "../common.h"
#include "packs/tool.h"

#include <limits.h>
#include <stdio.h>
#include <sys/types.h>

enum {
    MAX_TARGETS = 64
};

// A pack while it is put together.
typedef struct draft {
    pack_target *targets; // with room for MAX_TARGETS
    uint32_t target_count;
    pack_kernel *kernels; // whose offsets are into `binaries`
    uint32_t kernel_count;
    uint8_t *binaries;
    uint64_t binary_bytes;
} draft;

// draft.c. Those that return a bool say why they failed.
draft draft_begin(void);
void draft_end(draft *ended);
bool draft_read(draft *into, const char *path);
// Gives the index of the target, which is added unless it is there.
bool draft_add_target(draft *to, const pack_target *target, uint32_t *index);
// Does nothing if that kernel's target has one with its key.
void draft_add_kernel(draft *to, pack_kernel kernel, const void *stored);
bool draft_write(const draft *from, const char *path);
bool draft_write_embedding(const char *pack_path, const char *path);

// targets.c. Adds the targets of a list with commas, or else all for which a compiler is present.
bool targets_add_listed(draft *to, const char *list, bool with_ptx);
bool targets_add_present(draft *to);

// record.c. Runs the program, and leaves its notes for those targets in a new `folder`.
bool record_program(const draft *targets, char *const *command, bool at_every_size,
                    char folder[PATH_MAX]);
void record_remove(const char *folder);

// compile.c. Compiles the notes for target `number` in `jobs` processes. The kernels are added to
// `to`, unless that is NULL.
bool compile_notes(const char *folder, uint32_t number, const pack_target *target, uint64_t jobs,
                   draft *to);

// files.c. The contents are for free, and a zero byte follows them. NULL if they cannot be read.
void *read_file(const char *path, size_t *bytes);
bool write_file(const char *path, const void *data, size_t bytes);

// Closes a file, and says whether everything that was written to it has arrived.
bool close_written(FILE *file);

// Whether the child ended well. If it crashed, says that `what` did.
bool child_succeeds(pid_t child, const char *what);

#endif
