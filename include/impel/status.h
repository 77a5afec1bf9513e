// Versions, status codes, error messages and logging.
#ifndef IMPEL_STATUS_H
#define IMPEL_STATUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The version of these headers. impel_version gives that of the library in use.
#define IMPEL_VERSION_MAJOR 1
#define IMPEL_VERSION_MINOR 1
#define IMPEL_VERSION_PATCH 0

#ifdef __cplusplus
#define IMPEL_BEGIN_DECLARATIONS extern "C" {
#define IMPEL_END_DECLARATIONS }
#else
#define IMPEL_BEGIN_DECLARATIONS
#define IMPEL_END_DECLARATIONS
#endif

// Marks a function that the library exports.
#define IMPEL_API __attribute__((visibility("default")))

// Marks an exported function whose result must not be ignored.
#define IMPEL_CALL IMPEL_API __attribute__((warn_unused_result))

IMPEL_BEGIN_DECLARATIONS

// The result of a call. After a failure, impel_error gives a message that names the cause. Later
// releases may add codes, so treat an unknown one as a failure.
typedef enum impel_status {
    IMPEL_OK = 0,
    IMPEL_ERROR_ARGUMENT = 1,      // a missing or meaningless argument
    IMPEL_ERROR_TYPE = 2,          // element or operator types do not fit together
    IMPEL_ERROR_LENGTH = 3,        // lengths do not match, or a range goes past its memory
    IMPEL_ERROR_OVERLAP = 4,       // ranges overlap in a way the algorithm does not allow
    IMPEL_ERROR_WRONG_DEVICE = 5,  // a buffer, stream or event belongs to another device
    IMPEL_ERROR_NO_BACKEND = 6,    // no requested backend is usable
    IMPEL_ERROR_UNSUPPORTED = 7,   // the device or the policy cannot do this
    IMPEL_ERROR_COMPILE = 8,       // an operator did not compile for the device
    IMPEL_ERROR_OUT_OF_MEMORY = 9, // host or device memory, or a workspace, ran out
    IMPEL_ERROR_LIMIT = 10,        // a documented limit was exceeded
    IMPEL_ERROR_FAULT = 11,        // queued work met a bad count or index, or a short output
    IMPEL_ERROR_DEVICE_LOST = 12,  // the device will do no more work
    IMPEL_ERROR_SYSTEM = 13,       // the driver or the operating system refused
    IMPEL_ERROR_HOOK = 14,         // one of the policy's hooks failed
    IMPEL_ERROR_FORKED = 15,       // a driver, stream, event or graph is from before fork()
    IMPEL_DECLINED = 100,          // only a backend returns this; callers never see it
} impel_status;

// Evaluates an expression that gives a status. Unless that is IMPEL_OK, returns it from the
// enclosing function.
#define IMPEL_TRY(...)                                    \
    do {                                                  \
        const impel_status impel__status = (__VA_ARGS__); \
        if (impel__status != IMPEL_OK)                    \
            return impel__status;                         \
    } while (0)

// Returns the version of the library in use, as "MAJOR.MINOR.PATCH".
IMPEL_API const char *impel_version(void);

// Returns the name of `status`, such as "IMPEL_ERROR_TYPE", or "unknown status".
IMPEL_API const char *impel_status_name(impel_status status);

// Returns a message that says why this thread's latest failing call failed.
//
// The message lasts until the thread calls Impel again. A successful call of impel_free or of a
// `_release` function leaves it in place, so you can clean up before you read it.
IMPEL_API const char *impel_error(void);

// Sets the message that impel_error returns on this thread to `text`, and returns `status`. This
// lets a library that is built on Impel report its own errors. A long message is truncated.
IMPEL_API impel_status impel_error_set(impel_status status, const char *text);

// The topics of log messages. They are bits, which impel_log_set takes in any combination.
typedef enum impel_log_topic {
    IMPEL_LOG_SELECT = 1 << 0,   // plugins found, devices chosen and passed over
    IMPEL_LOG_COMPILE = 1 << 1,  // every run of a compiler
    IMPEL_LOG_CACHE = 1 << 2,    // hits and unusable entries in the kernel cache and in packs
    IMPEL_LOG_WAIT = 1 << 3,     // every point where the host waits
    IMPEL_LOG_MEMORY = 1 << 4,   // memory taken from and returned to the driver
    IMPEL_LOG_CALL = 1 << 5,     // each algorithm call
    IMPEL_LOG_PROGRESS = 1 << 6, // how far a call on arrays larger than the device has got
    IMPEL_LOG_ALL = 0xffff,
} impel_log_topic;

// A function that receives log messages. It runs on whichever thread logs the message, and must not
// call Impel.
typedef void (*impel_log_callback)(void *user, impel_log_topic topic, const char *message);

// Sends the messages of `topics`, a set of impel_log_topic bits, to `callback`, which also gets
// `user`. A NULL callback restores the default: the topics that the environment variable
// `IMPEL_LOG` names are printed to standard error.
IMPEL_API void impel_log_set(impel_log_callback callback, void *user, uint32_t topics);

IMPEL_END_DECLARATIONS

#endif
