// Linked into a copy of the `impel` command, which then runs the cases ALGORITHM/policy/stream and
// ALGORITHM/policy/allocator. Each of those makes a stream for its call. This checks that the
// backend gets all of the call's work on that stream; the cases check the allocator's hooks.
#include "spy.h"

#include <stdio.h>
#include <stdlib.h>

static const void *default_stream;
static const void *newest_stream;
// Of the calls under way; hooks make calls too.
static _Thread_local const impel_policy *policies[8];
static _Thread_local uint32_t depth;
static uint64_t checked;
static uint64_t strays;

static void check(spied what, const void *queue)
{
    // A blocking call moves pageable memory and reads faults on a stream of the library's own.
    const bool is_exempt =
        what == SPIED_COPY && !policies[depth]->nosync && queue != default_stream;
    checked++;
    strays += queue != newest_stream && !is_exempt;
}

static impel_status record(spied what, const void *subject)
{
    if (what == SPIED_CALL) {
        policies[++depth] = subject;
    } else if (what == SPIED_CALL_END) {
        depth--;
    } else if (what == SPIED_NEW_STREAM) {
        default_stream = default_stream ? default_stream : subject;
        newest_stream = subject;
    } else if (what != SPIED_RECORD && subject && policies[depth] &&
               (policies[depth]->stream || policies[depth]->hooks)) {
        check(what, subject);
    }
    return IMPEL_OK;
}

static void judge(void)
{
    printf("%lu launches and copies, %lu on the wrong stream\n", checked, strays);
    fflush(stdout);
    if (checked == 0 || strays > 0)
        _Exit(EXIT_FAILURE);
}

__attribute__((constructor)) static void start_recording(void)
{
    if (spy_install(record) != IMPEL_OK || impel_stream_sync(NULL) != IMPEL_OK ||
        atexit(judge) != 0) {
        puts(impel_error());
        exit(EXIT_FAILURE);
    }
}
