// While `impel pack` or `impel check` runs the program, the backend "notes" has a device for each
// of the command's targets. It runs nothing. Instead it writes the source of each kernel that is
// planned for it to a file, called a note, which the command compiles later.
// The backend is in kernels/packs/, whose headers the core and the algorithms may not include.
#ifndef BASE_NOTES_H
#define BASE_NOTES_H

#include <impel/backend.h>

#define NOTES_BACKEND "notes"
bool notes_are_taken(void);
const impel_backend *notes_plugin(const impel_services *services);

// Whether to note the kernels that a call would need at every size, and not only at its own.
bool notes_want_every_size(void);

// Returns a hash of the kernels that this thread has planned for a notes device since it last
// called this function. Comparing two hashes tells whether two sizes need the same kernels.
uint64_t notes_take_trail(void);

// Notes that a call cannot run on a notes device, for the reason in impel_error.
void notes_add_refusal(const impel_device_info *device);

// What notes_compile needs in order to compile the source in a note.
typedef struct note_compiler {
    const impel_backend *slots;
    const char *target;
    const impel_device_info *info;
    bool is_present; // the target is `device` itself, rather than a kind of GPU
    void *device;
} note_compiler;
struct compiled_note;
impel_status notes_compile(const note_compiler *compiler, const char *noted,
                           struct compiled_note *compiled);

#endif
