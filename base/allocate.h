// Host memory for the library's own use. A failure sets the thread's error message.
#ifndef BASE_ALLOCATE_H
#define BASE_ALLOCATE_H

#include <impel/status.h>

// Returns zeroed memory; or NULL, with the message for IMPEL_ERROR_OUT_OF_MEMORY set.
void *host_allocate(size_t bytes);
char *host_copy_text(const char *text);

// Memory that is not cleared, and is aligned for any element.
impel_status host_allocate_array(uint64_t bytes, void **memory);

void host_release(void *memory);

#endif
