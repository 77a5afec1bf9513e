// Each thread's error message, and the log. The library's version and the names of its statuses are
// here too.
#include "base/report.h"

#include "base/arithmetic.h"
#include "base/process.h"
#include "base/words.h"
#include <impel/type.h>
#include <stdio.h>
#include <stdlib.h>

#define MESSAGE_BYTES 4096

static _Thread_local char message[MESSAGE_BYTES];

static const char *const topic_names[] = {"select", "compile", "cache",   "wait",
                                          "memory", "call",    "progress"};
static _Atomic uint32_t log_topics = IMPEL_LOG_ALL; // until start_log has read IMPEL_LOG
static impel_log_callback log_callback;
static void *log_user;

const char *impel_version(void)
{
    return IMPEL__TEXT(IMPEL_VERSION_MAJOR) "." IMPEL__TEXT(IMPEL_VERSION_MINOR) "." IMPEL__TEXT(
        IMPEL_VERSION_PATCH);
}

const char *impel_status_name(impel_status status)
{
#define NAMED(name) [name] = #name
    static const char *const names[] = {
        NAMED(IMPEL_OK),
        NAMED(IMPEL_ERROR_ARGUMENT),
        NAMED(IMPEL_ERROR_TYPE),
        NAMED(IMPEL_ERROR_LENGTH),
        NAMED(IMPEL_ERROR_OVERLAP),
        NAMED(IMPEL_ERROR_WRONG_DEVICE),
        NAMED(IMPEL_ERROR_NO_BACKEND),
        NAMED(IMPEL_ERROR_UNSUPPORTED),
        NAMED(IMPEL_ERROR_COMPILE),
        NAMED(IMPEL_ERROR_OUT_OF_MEMORY),
        NAMED(IMPEL_ERROR_LIMIT),
        NAMED(IMPEL_ERROR_FAULT),
        NAMED(IMPEL_ERROR_DEVICE_LOST),
        NAMED(IMPEL_ERROR_SYSTEM),
        NAMED(IMPEL_ERROR_HOOK),
        NAMED(IMPEL_ERROR_FORKED),
    };
#undef NAMED
    if (status == IMPEL_DECLINED)
        return "IMPEL_DECLINED";
    return (size_t)status < COUNT_OF(names) ? names[status] : "unknown status";
}

const char *impel_error(void)
{
    return message;
}

impel_status fail_list(impel_status status, const char *format, va_list arguments)
{
    char text[MESSAGE_BYTES]; // a separate buffer, since the arguments may include the old message
    (void)vsnprintf(text, sizeof text, format, arguments);
    memcpy(message, text, strlen(text) + 1);
    return status;
}

impel_status fail(impel_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_list(status, format, arguments);
    va_end(arguments);
    return status;
}

impel_status impel_error_set(impel_status status, const char *text)
{
    return fail(status, "%s", text ? text : "");
}

static void read_environment(void)
{
    const char *const list = secure_getenv("IMPEL_LOG");
    uint32_t topics = list_has_word(list, "all") || list_has_word(list, "1") ? IMPEL_LOG_ALL : 0;
    for (uint32_t bit = 0; bit < COUNT_OF(topic_names); bit++)
        topics |= (uint32_t)list_has_word(list, topic_names[bit]) << bit;
    log_topics = topics;
}

static void start_log(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
}

void impel_log_set(impel_log_callback callback, void *user, uint32_t topics)
{
    start_log();
    lock(LOCK_LOG);
    log_callback = callback;
    log_user = user;
    if (callback)
        log_topics = topics;
    else
        read_environment();
    unlock(LOCK_LOG);
}

void log_message(impel_log_topic topic, const char *format, ...)
{
    if (log_topics & topic)
        start_log();
    if (!(log_topics & topic))
        return;
    char text[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    const size_t bit = (size_t)__builtin_ctz(topic);
    lock(LOCK_LOG);
    if (log_callback)
        log_callback(log_user, topic, text);
    else if (bit < COUNT_OF(topic_names))
        (void)fprintf(stderr, "impel: %s: %s\n", topic_names[bit], text);
    unlock(LOCK_LOG);
}
