// Error messages and the log, which every layer shares.
#ifndef BASE_REPORT_H
#define BASE_REPORT_H

#include <impel/status.h>
#include <stdarg.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

// Sets this thread's error message, which impel_error returns, and returns `status`. The arguments
// may include impel_error() itself.
PRINTF_LIKE(2) impel_status fail(impel_status status, const char *format, ...);
__attribute__((format(printf, 2, 0))) impel_status fail_list(impel_status status,
                                                             const char *format, va_list arguments);

PRINTF_LIKE(2) void log_message(impel_log_topic topic, const char *format, ...);

// For messages, as in "cuda:0".
#define DEVICE_FORMAT "%s:%u"
#define DEVICE_NAME(info) (info)->backend, (info)->index

// Refuses a struct with anything in its `reserved` array, which a later release may give a meaning.
static inline impel_status check_reserved(const char *thing, void *const *reserved, size_t count)
{
    uintptr_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= (uintptr_t)reserved[i];
    return bits == 0
               ? IMPEL_OK
               : fail(IMPEL_ERROR_UNSUPPORTED,
                      "`reserved` is not zero in the %s; is it from a later version of Impel?",
                      thing);
}

#endif
