// One run of a run-time compiler, from source to code or to its log.
#include "rtc.h"

#include <stdio.h>
#include <string.h>

static impel_status check(const rtc_compiler *compiler, rtc_result result)
{
    if (result == RTC_SUCCESS)
        return IMPEL_OK;
    return core->fail(result == RTC_OUT_OF_MEMORY ? IMPEL_ERROR_OUT_OF_MEMORY : IMPEL_ERROR_SYSTEM,
                      "%s failed: %s", compiler->title, compiler->explain(result));
}

impel_status rtc_fetch(const rtc_compiler *compiler, const rtc_output *output, void *program,
                       void **data, size_t *bytes)
{
    IMPEL_TRY(check(compiler, output->size(program, bytes)));
    *data = core->allocate(*bytes + 1);
    if (!*data)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const impel_status status = *bytes ? check(compiler, output->get(program, *data)) : IMPEL_OK;
    if (status != IMPEL_OK) {
        core->release(*data);
        *data = NULL;
    }
    return status;
}

static void log_lines(const char *title, const char *text)
{
    while (*text) {
        const size_t length = strcspn(text, "\n");
        if (length)
            core->log(IMPEL_LOG_COMPILE, "%s: %.*s", title, (int)length, text);
        text += length + (text[length] != '\0');
    }
}

static impel_status report(const rtc_compiler *compiler, void *program, rtc_result result)
{
    const rtc_output log_output = {compiler->log_size, compiler->log};
    void *text = NULL;
    size_t bytes = 0;
    IMPEL_TRY(rtc_fetch(compiler, &log_output, program, &text, &bytes));
    char *const log = text;
    impel_status status = IMPEL_OK;
    if (result == RTC_SUCCESS)
        log_lines(compiler->title, log);
    else if (result == RTC_COMPILATION)
        status = core->fail(IMPEL_ERROR_COMPILE, "%s", log);
    else if (log[0] && result != RTC_OUT_OF_MEMORY)
        status = core->fail(IMPEL_ERROR_SYSTEM, "%s failed: %s", compiler->title, log);
    else
        status = check(compiler, result);
    core->release(log);
    return status;
}

static rtc_result run(const rtc_compiler *compiler, void *program, const char *options)
{
    char text[RTC_OPTION_BYTES];
    const char *list[RTC_MAX_OPTIONS];
    int count = 0;
    char *rest = NULL;
    (void)snprintf(text, sizeof text, "%s", options);
    for (char *option = strtok_r(text, " ", &rest); option && count < RTC_MAX_OPTIONS;
         option = strtok_r(NULL, " ", &rest))
        list[count++] = option;
    return compiler->compile(program, count, list);
}

impel_status rtc_compile(const rtc_compiler *compiler, rtc_fetcher *fetch, const rtc_output *output,
                         const char *options, const char *source, void **binary, size_t *bytes)
{
    void *program = NULL;
    IMPEL_TRY(compiler_check());
    IMPEL_TRY(check(compiler, compiler->create(&program, source, "impel", 0, NULL, NULL)));
    impel_status status = report(compiler, program, run(compiler, program, options));
    if (status == IMPEL_OK)
        status = fetch(compiler, output, program, binary, bytes);
    (void)compiler->destroy(&program);
    compiler_watch_exit();
    return status;
}
