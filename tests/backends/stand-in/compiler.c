// A hiprtc that forwards to NVRTC.
#include "stand_in.h"

#include "backends/cuda/compiler.h"
#include "tests/backends/stand-in/amdgcn.cl.h"

#include <hip/hiprtc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct program {
    char *source;
    char log[4096];
    void *code;
    size_t code_bytes;
} program;

static uint32_t target;
static _Thread_local char message[sizeof((program *)NULL)->log];

__attribute__((format(printf, 2, 3))) static impel_status keep_message(impel_status status,
                                                                       const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return status;
}

static void drop_message(impel_log_topic topic, const char *format, ...)
{
    (void)topic, (void)format;
}

static void *allocate(size_t bytes)
{
    return calloc(1, bytes);
}

void stand_in_lend_services(void)
{
    static const impel_services services = {
        .fail = keep_message, .log = drop_message, .allocate = allocate, .release = free};
    core = &services;
}

const char *stand_in_last_message(void)
{
    return message;
}

bool stand_in_open_compiler(int driver_version, uint32_t capability)
{
    target = capability;
    return cuda_compiler_open(driver_version, capability) == IMPEL_OK;
}

hiprtcResult hiprtcVersion(int *major, int *minor)
{
    *major = 9;
    *minor = 0;
    return HIPRTC_SUCCESS;
}

const char *hiprtcGetErrorString(hiprtcResult result)
{
    return result == HIPRTC_SUCCESS ? "no error" : message;
}

// The headers differ in how much of these two prototypes is const.
#pragma GCC visibility push(default)
hiprtcResult create_program(program **made, const char *source) __asm__("hiprtcCreateProgram");
hiprtcResult compile_program(program *built, int count,
                             const char *const *options) __asm__("hiprtcCompileProgram");
#pragma GCC visibility pop

hiprtcResult create_program(program **made, const char *source)
{
    // It needs no card, like the real one.
    enum {
        NEWEST_DRIVER = 99000,
        H100 = 90
    };
    stand_in_lend_services();
    if (target == 0 && !stand_in_open_compiler(NEWEST_DRIVER, H100))
        return HIPRTC_ERROR_PROGRAM_CREATION_FAILURE;
    *made = allocate(sizeof **made);
    if (*made && asprintf(&(*made)->source, "%s#define IMPEL_WAVE_WIDTH 32\n#line 1\n%s", amdgcn_cl,
                          source) >= 0)
        return HIPRTC_SUCCESS;
    free(*made);
    return HIPRTC_ERROR_OUT_OF_MEMORY;
}

hiprtcResult compile_program(program *built, int count, const char *const *options)
{
    if (count == 0 || strcmp(options[0], "--offload-arch=gfx1030") != 0)
        return HIPRTC_ERROR_INVALID_OPTION;
    if (cuda_compile((cuda_target){.capability = target}, built->source, &built->code,
                     &built->code_bytes) == IMPEL_OK)
        return HIPRTC_SUCCESS;
    memcpy(built->log, message, sizeof message);
    return HIPRTC_ERROR_COMPILATION;
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram prog, size_t *logSizeRet)
{
    *logSizeRet = strlen(((program *)prog)->log);
    return HIPRTC_SUCCESS;
}

// Like the real one, it writes no NUL.
hiprtcResult hiprtcGetProgramLog(hiprtcProgram prog, char *log)
{
    const program *built = (program *)prog;
    memcpy(log, built->log, strnlen(built->log, sizeof built->log));
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram prog, size_t *codeSizeRet)
{
    *codeSizeRet = ((program *)prog)->code_bytes;
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCode(hiprtcProgram prog, char *code)
{
    memcpy(code, ((program *)prog)->code, ((program *)prog)->code_bytes);
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram *prog)
{
    program *built = (program *)*prog;
    free(built->source);
    free(built->code);
    free(built);
    *prog = NULL;
    return HIPRTC_SUCCESS;
}
