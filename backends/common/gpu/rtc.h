// Running NVRTC or hiprtc, which have the same interface.
#ifndef BACKENDS_COMMON_GPU_RTC_H
#define BACKENDS_COMMON_GPU_RTC_H

#include "backends/common/library.h"

typedef enum rtc_result {
    RTC_SUCCESS = 0,
    RTC_OUT_OF_MEMORY = 1,
    RTC_COMPILATION = 6,
} rtc_result;

// X(field, the name after the vendor's prefix, parameters)
// clang-format off
#define RTC_FUNCTIONS(X) \
    X(version, Version, (int *major, int *minor)) \
    X(create, CreateProgram, (void **program, const char *source, const char *name, \
                              int header_count, const char **headers, const char **names)) \
    X(compile, CompileProgram, (void *program, int option_count, const char *const *options)) \
    X(log_size, GetProgramLogSize, (void *program, size_t *bytes)) \
    X(log, GetProgramLog, (void *program, char *text)) \
    X(destroy, DestroyProgram, (void **program))

#define RTC_DECLARE_FUNCTION(field, name, parameters) rtc_result (*field) parameters;
// clang-format on

typedef struct rtc_compiler {
    RTC_FUNCTIONS(RTC_DECLARE_FUNCTION)
    const char *(*explain)(rtc_result result);
    const char *title;
} rtc_compiler;

// One of the forms in which a compiler gives its output.
typedef struct rtc_output {
    rtc_result (*size)(void *program, size_t *bytes);
    rtc_result (*get)(void *program, char *code);
} rtc_output;

enum {
    RTC_MAX_OPTIONS = 16,
    RTC_OPTION_BYTES = 192
};

// Takes an output of a compiled program. The bytes are from core->allocate, and a NUL follows them.
typedef impel_status rtc_fetcher(const rtc_compiler *compiler, const rtc_output *output,
                                 void *program, void **data, size_t *bytes);
rtc_fetcher rtc_fetch;

// Does the work of the compile slot. `options` has one space between options, and keeps within
// the limits above.
impel_status rtc_compile(const rtc_compiler *compiler, rtc_fetcher *fetch, const rtc_output *output,
                         const char *options, const char *source, void **binary, size_t *bytes);

#endif
